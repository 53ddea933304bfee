import { Loading } from "../components";

export function ChangesScreen() {
  return <Loading />;
}
