import type { SampleView } from "../../../api";
import { useText } from "../../../i18n";
import { NoteField } from "../../../shared/editor";
import { Attributes } from "./Attributes";
import { History } from "./History";
import { strings } from "./strings";

export function DetailsPane({ sample }: { sample: SampleView }) {
  const text = useText(strings);
  return (
    <aside key={sample.id} className="details-pane" aria-label={text.details}>
      <NoteField sample={sample} label={text.note} />
      <h3>{text.attributes}</h3>
      <Attributes sample={sample} />
      <h3>{text.history}</h3>
      <History sample={sample} />
    </aside>
  );
}
