import { Search } from "lucide-react";
import { useEffect, useEffectEvent, useState } from "react";
import type { Ref } from "react";
import { isComposing } from "../commands/keys";

const DEBOUNCE_MS = 200;

interface SearchBoxProps {
  label: string;
  /** The label, unless given. */
  placeholder?: string;
  value: string;
  onChange: (value: string) => void;
  ref?: Ref<HTMLInputElement>;
}

/**
 * A search field that reports its text once typing pauses, but not while an input method is
 * composing.
 */
export function SearchBox({ label, placeholder = label, value, onChange, ref }: SearchBoxProps) {
  const [typed, setTyped] = useState<string | null>(null);
  const [composing, setComposing] = useState(false);
  const report = (text: string | null) => {
    if (text !== null && text !== value) onChange(text);
    setTyped(null);
  };
  const reportLater = useEffectEvent(report);
  useEffect(() => {
    if (typed === null || composing) return;
    const timer = setTimeout(() => reportLater(typed), DEBOUNCE_MS);
    return () => clearTimeout(timer);
  }, [typed, composing]);
  return (
    <span className="search-box">
      <Search size={14} aria-hidden />
      <input
        ref={ref}
        className="input"
        role="searchbox"
        aria-label={label}
        placeholder={placeholder}
        spellCheck={false}
        value={typed ?? value}
        onChange={(event) => setTyped(event.target.value)}
        onCompositionStart={() => setComposing(true)}
        onCompositionEnd={() => setComposing(false)}
        onKeyDown={(event) => {
          if (isComposing(event) || !["Enter", "Escape"].includes(event.key)) return;
          event.preventDefault();
          report(event.key === "Enter" ? typed : "");
          event.currentTarget.blur();
        }}
      />
    </span>
  );
}
