import { Dices } from "lucide-react";
import { common, useText } from "../i18n";
import { LARGEST_SEED, wholeNumber } from "../i18n/numbers";
import { Button } from "./Button";
import { TextField } from "./Field";

/** The size and the seed of a random draw, as they are typed. */
export interface TypedDraw {
  size: string;
  seed: string;
}

const sizeOf = ({ size }: TypedDraw, most: number) => wholeNumber(size, 1, most);
/** Undefined when the seed is blank, and null when it is invalid. */
const seedOf = ({ seed }: TypedDraw) =>
  seed.trim() === "" ? undefined : wholeNumber(seed, 0, LARGEST_SEED);

/** Parses the size and the seed. Null unless both are valid. */
export function readDraw(typed: TypedDraw, most: number) {
  const size = sizeOf(typed, most);
  const seed = seedOf(typed);
  return size === null || seed === null ? null : { size, seed };
}

interface DrawFieldsProps {
  typed: TypedDraw;
  onChange: (change: Partial<TypedDraw>) => void;
  /** How many there are to draw from. */
  most: number;
  sizeLabel: string;
  /** What a blank seed means. */
  blankSeed: string;
  action: string;
  /** Shown unless a field is wrong. */
  hint: string;
  busy: boolean;
}

export function DrawFields({
  typed,
  onChange,
  most,
  sizeLabel,
  blankSeed,
  action,
  hint,
  busy,
}: DrawFieldsProps) {
  const text = useText(common);
  const badSize = sizeOf(typed, most) === null && text.badSize(most);
  const badSeed = seedOf(typed) === null && text.badSeed(LARGEST_SEED);
  const problem = badSize || badSeed;
  return (
    <>
      <TextField
        name="size"
        label={sizeLabel}
        inputMode="numeric"
        aria-invalid={Boolean(badSize)}
        value={typed.size}
        onChange={(size) => onChange({ size })}
      />
      <TextField
        name="seed"
        label={text.seed}
        inputMode="numeric"
        aria-invalid={Boolean(badSeed)}
        placeholder={blankSeed}
        value={typed.seed}
        onChange={(seed) => onChange({ seed })}
      />
      <Button type="submit" icon={Dices} disabled={Boolean(problem) || busy}>
        {action}
      </Button>
      <p className="field-hint" role="status">
        {problem ? <span className="bad">{problem}</span> : hint}
      </p>
    </>
  );
}
