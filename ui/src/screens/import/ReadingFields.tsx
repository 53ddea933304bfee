import type { PlanRow } from "../../api";
import { Checkbox, Field, Select } from "../../components";
import { useText } from "../../i18n";
import { planStrings } from "./planStrings";
import type { Source } from "./source";

const RESOLUTIONS = ["100", "150", "200", "300", "400"];
const USUAL_RESOLUTION = "200";

interface FieldsProps {
  source: Source;
  /** Whether the workspace exists, and so may remember how this source was read. */
  again: boolean;
  onChoose: (part: Partial<Source>) => void;
}

export function EncodingField({ source, again, onChoose }: FieldsProps) {
  const text = useText(planStrings);
  const encodings = Object.entries(text.encodings).map(([value, label]) => ({ value, label }));
  return (
    <Field label={text.encoding}>
      <Select
        label={text.encoding}
        value={source.encoding || (again ? "" : "utf-8")}
        options={again ? [{ value: "", label: text.asBefore }, ...encodings] : encodings}
        onChange={(encoding) => onChoose({ encoding })}
      />
    </Field>
  );
}

/** The choices for PDFs, if the plan reads any. */
export function PdfFields({ plan, source, again, onChoose }: FieldsProps & { plan: PlanRow[] }) {
  const text = useText(planStrings);
  if (!plan.some(({ path, role }) => role === "images" && /\.pdf$/i.test(path))) return null;
  const resolutions = RESOLUTIONS.map((value) => ({ value, label: `${value} dpi` }));
  return (
    <div className="row pdf-fields">
      <Checkbox
        name="text-layer"
        label={text.textLayer}
        checked={source.text_layer ?? false}
        onChange={(text_layer) => onChoose({ text_layer })}
      />
      <span className="spacer" />
      <span className="muted">{text.resolution}</span>
      <Select
        small
        label={text.resolution}
        value={source.dpi || (again ? "" : USUAL_RESOLUTION)}
        options={again ? [{ value: "", label: text.asBefore }, ...resolutions] : resolutions}
        onChange={(dpi) => onChoose({ dpi })}
      />
    </div>
  );
}
