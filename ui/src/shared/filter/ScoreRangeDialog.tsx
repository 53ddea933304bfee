import { useState } from "react";
import type { Filter } from "../../api";
import { FormDialog, TextField } from "../../components";
import { useText } from "../../i18n";
import { strings } from "./strings";

interface ScoreRangeProps {
  filter: Filter;
  onChange: (filter: Filter) => void;
  onClose: () => void;
}

const SCORE = { type: "number", min: 0, max: 100, step: "any" };
const bound = (typed: string) => (typed === "" ? undefined : Number(typed));

export function ScoreRangeDialog({ filter, onChange, onClose }: ScoreRangeProps) {
  const text = useText(strings);
  const [low, setLow] = useState(String(filter.score_min ?? ""));
  const [high, setHigh] = useState(String(filter.score_max ?? ""));
  const apply = () => {
    const from = bound(low);
    const to = bound(high);
    const isReversed = from !== undefined && to !== undefined && from > to;
    onChange({ ...filter, score_min: isReversed ? to : from, score_max: isReversed ? from : to });
    onClose();
  };
  return (
    <FormDialog title={text.scoreRange} action={text.apply} onSubmit={apply} onClose={onClose}>
      <div className="field-row">
        <TextField {...SCORE} label={text.lowest} placeholder="0" value={low} onChange={setLow} />
        <TextField
          {...SCORE}
          label={text.highest}
          placeholder="100"
          value={high}
          onChange={setHigh}
        />
      </div>
      {!filter.run && <p className="muted">{text.anyRunScores}</p>}
    </FormDialog>
  );
}
