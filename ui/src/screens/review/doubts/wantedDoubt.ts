// The doubt that a sample was opened on from the sheet. It is shown there even if it is weak.

import { createWorkspaceStore } from "../../../state";

const useStore = createWorkspaceStore<{ sample?: string; key?: string }>({});

export const wantDoubt = (sample: string, key: string) => useStore.setState({ sample, key });

/** The key of that doubt, if it is about this sample. */
export const useWantedDoubt = (sample: string) =>
  useStore((wanted) => (wanted.sample === sample ? wanted.key : undefined));
