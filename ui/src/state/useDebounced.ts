import { useEffect, useState } from "react";

const DEBOUNCE_MS = 300;

/** `value`, debounced: it follows only once it has stopped changing for `delayMs`. */
export function useDebounced<Value>(value: Value, delayMs = DEBOUNCE_MS): Value {
  const [debounced, setDebounced] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setDebounced(value), delayMs);
    return () => clearTimeout(timer);
  }, [value, delayMs]);
  return debounced;
}
