import { ToggleGroup } from "radix-ui";
import type { Option } from "./Menu";

interface SegmentedProps<Value extends string> {
  label: string;
  value: Value;
  options: readonly Option<Value>[];
  onChange: (value: Value) => void;
}

/** A choice among a few options, all in view. */
export function Segmented<Value extends string>({
  label,
  value,
  options,
  onChange,
}: SegmentedProps<Value>) {
  // Radix treats an empty value as no choice, so it is given the options' indexes instead.
  const choose = (position: string) => {
    const option = position && options[Number(position)];
    if (option) onChange(option.value);
  };
  return (
    <ToggleGroup.Root
      type="single"
      className="segmented"
      aria-label={label}
      value={String(options.findIndex((option) => option.value === value))}
      onValueChange={choose}
    >
      {options.map((option, position) => (
        <ToggleGroup.Item key={option.value} value={String(position)}>
          {option.label}
        </ToggleGroup.Item>
      ))}
    </ToggleGroup.Root>
  );
}
