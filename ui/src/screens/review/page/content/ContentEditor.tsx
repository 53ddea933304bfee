import { useDeferredValue } from "react";
import type { GridCell, MatchKind, SampleView } from "../../../../api";
import { useText } from "../../../../i18n";
import {
  fieldKey,
  LabelEditor,
  storedText,
  useDraft,
  type TextField,
} from "../../../../shared/editor";
import { followCaret } from "../../../../shared/places/caret";
import { LineStrip } from "../../../../shared/places/LineStrip";
import { Formula } from "../../../../shared/rendered/Formula";
import { strings } from "./strings";
import { TableEditor } from "./table/TableEditor";

function useContentDraft(sample: SampleView, region?: string) {
  const field: TextField = { sample: sample.id, name: "label", region };
  const [draft, { text }] = useDraft(field, storedText(sample, field), sample);
  return { draft, content: text ?? "", key: fieldKey(field) };
}

/** A region's content, or else the sample's label, as typed so far. */
export function useContent(sample: SampleView, region?: string): string {
  return useContentDraft(sample, region).content;
}

function FormulaPreview({ latex }: { latex: string }) {
  const text = useText(strings);
  const shown = useDeferredValue(latex);
  return (
    <section className="formula-preview" aria-label={text.preview}>
      {shown.trim() ? <Formula latex={shown} /> : <p className="muted">{text.previewHint}</p>}
    </section>
  );
}

interface ContentEditorProps {
  sample: SampleView;
  region?: string;
  kind: MatchKind;
  doubtedCell?: GridCell;
}

/** Edits a region's content, or else the sample's label. It saves itself. */
export function ContentEditor({ sample, region, kind, doubtedCell }: ContentEditorProps) {
  const { draft, content, key } = useContentDraft(sample, region);
  const editor = { sample: sample.id, region, draft };
  return (
    <div key={key} className="content-editor" data-kind={kind}>
      {kind === "formula" && <FormulaPreview latex={content} />}
      {kind === "table" ? (
        <TableEditor {...editor} markup={content} doubtedCell={doubtedCell} />
      ) : (
        <LabelEditor {...editor} extension={followCaret({ sample: sample.id, region })} />
      )}
      <LineStrip sample={sample} region={region} text={content} />
    </div>
  );
}
