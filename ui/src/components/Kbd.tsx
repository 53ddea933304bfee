import { keyCaps } from "../commands/keys";

/** One shortcut, written as in a command's `keys`. */
export function Kbd({ keys }: { keys: string }) {
  return (
    <span className="keys">
      {keyCaps(keys).map((cap) => (
        <kbd key={cap}>{cap}</kbd>
      ))}
    </span>
  );
}
