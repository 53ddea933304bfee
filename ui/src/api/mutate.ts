import { call } from "./call";
import type { OperationName, RequestOf, ResponseOf } from "./call";
import { refresh } from "./pulse";
import { trackWrite } from "./saves";

/** Jobs can be long and leave nothing half done, so undoing and closing do not wait for them. */
const JOBS: readonly OperationName[] = [
  "add_run",
  "remove_run",
  "judge_by_rules",
  "set_scheme",
  "set_comparison",
  "label_by_consensus",
  "replace",
  "propose",
  "relink",
  "freeze",
  "report",
  "settle_all",
  "merge",
  "cut_shares",
];

/** Changes the workspace, and resolves once the screen shows it. Rejects with a `CallError`. */
export async function write<Name extends OperationName>(
  name: Name,
  request: RequestOf<Name>,
): Promise<ResponseOf<Name>> {
  const sent = call(name, request);
  const response = await (JOBS.includes(name) ? sent : trackWrite(sent));
  await refresh();
  return response;
}
