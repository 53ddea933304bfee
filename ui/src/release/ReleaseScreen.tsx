import { Loading } from "../components";

export function ReleaseScreen() {
  return <Loading />;
}
