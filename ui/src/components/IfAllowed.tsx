import type { ReactNode } from "react";
import type { OperationName } from "../api/call";
import { mayCall } from "../api/role";

/** Shows its children only to someone who may call the operation that they lead to. */
export function IfAllowed({ to, children }: { to: OperationName; children: ReactNode }) {
  return mayCall(to) ? children : null;
}
