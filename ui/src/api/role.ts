// What this person may do. Core decides that, and the UI only leaves out what would be refused.

import { OPERATIONS } from "./bindings";
import type { TeamRole } from "./bindings";
import type { OperationName } from "./call";

const ROLES: readonly TeamRole[] = ["reviewer", "curator", "owner"];

/** It is set before anything is drawn, and holds for as long as the page is open. */
let ownRole: TeamRole = "owner";

export function setRole(role: TeamRole): void {
  ownRole = role;
}

/** True also for what needs no operation. */
export const mayCall = (operation: OperationName | undefined) =>
  operation === undefined || ROLES.indexOf(ownRole) >= ROLES.indexOf(OPERATIONS[operation].role);
