import { Search } from "lucide-react";
import { useEffect, useEffectEvent, useState } from "react";
import type { Ref } from "react";
import { isComposing } from "../commands/keys";

const SETTLE_MS = 200;

interface SearchBoxProps {
  label: string;
  /** The label, unless given. */
  placeholder?: string;
  value: string;
  onChange: (value: string) => void;
  ref?: Ref<HTMLInputElement>;
}

/** Reports its text once typing pauses, and never the spelling an input method is still composing. */
export function SearchBox({ label, placeholder = label, value, onChange, ref }: SearchBoxProps) {
  const [draft, setDraft] = useState<string | null>(null);
  const [composing, setComposing] = useState(false);
  const report = (text: string | null) => {
    if (text !== null && text !== value) onChange(text);
    setDraft(null);
  };
  const settle = useEffectEvent(report);
  useEffect(() => {
    if (draft === null || composing) return;
    const timer = setTimeout(() => settle(draft), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [draft, composing]);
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
        value={draft ?? value}
        onChange={(event) => setDraft(event.target.value)}
        onCompositionStart={() => setComposing(true)}
        onCompositionEnd={() => setComposing(false)}
        onKeyDown={(event) => {
          if (isComposing(event) || !["Enter", "Escape"].includes(event.key)) return;
          event.preventDefault();
          report(event.key === "Enter" ? draft : "");
          event.currentTarget.blur();
        }}
      />
    </span>
  );
}
