import { Dices } from "lucide-react";
import { IconButton, TextField } from "../../components";
import { useText } from "../../i18n";
import { LARGEST_SEED, wholeNumber } from "../../i18n/numbers";
import { strings } from "./strings";

export function SeedField({ seed, onChange }: { seed: number; onChange: (seed: number) => void }) {
  const text = useText(strings);
  return (
    <TextField
      name="seed"
      className="input training-number"
      label={text.seed}
      inputMode="numeric"
      value={String(seed)}
      onChange={(typed) => onChange(wholeNumber(typed || "0", 0, LARGEST_SEED) ?? seed)}
    >
      <IconButton
        icon={Dices}
        label={text.anotherSeed}
        onClick={() => onChange((seed + 1) % (LARGEST_SEED + 1))}
      />
    </TextField>
  );
}
