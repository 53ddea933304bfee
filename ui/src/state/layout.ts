import { useCallback, useMemo, useState } from "react";
import { setPreferences, useSession } from "./session";
import { toastError } from "./toasts";

function parse<Value>(stored: string | undefined, fallback: Value): Value {
  if (stored === undefined) return fallback;
  try {
    return JSON.parse(stored) as Value;
  } catch {
    return fallback;
  }
}

/** Like `useState`, but remembered between launches. The value must survive JSON. */
export function useLayout<Value>(key: string, initial: Value): [Value, (value: Value) => void] {
  const [fallback] = useState(initial);
  const stored = useSession((session) => session.preferences.layout[key]);
  const value = useMemo(() => parse(stored, fallback), [stored, fallback]);
  const set = useCallback(
    (next: Value) => {
      const { layout } = useSession.getState().preferences;
      const text = JSON.stringify(next);
      if (layout[key] === text) return;
      setPreferences({ layout: { ...layout, [key]: text } }).catch(toastError);
    },
    [key],
  );
  return [value, set];
}
