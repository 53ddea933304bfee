import { lazy, Suspense, useState } from "react";
import type { ReactNode } from "react";
import type { Localised } from "../../api";
import { Badge, Dialog, Empty, Loading, Segmented } from "../../components";
import { common, useLocalised, useText } from "../../i18n";
import { closeDialog, useOverview } from "../../state";
import { strings } from "./strings";

// The parser is large and seldom needed, so launching does not wait for it.
const Markdown = lazy(() => import("./Markdown"));

const SECTIONS = ["guide", "categories", "dimensions", "tags"] as const;
type Section = (typeof SECTIONS)[number];

interface VocabularyProps<Entry> {
  entries: Entry[];
  columns?: [heading: string, cell: (entry: Entry) => ReactNode][];
}

function Vocabulary<Entry extends { id: string; name: Localised }>({
  entries,
  columns = [],
}: VocabularyProps<Entry>) {
  const text = useText(strings);
  const words = useText(common);
  const localised = useLocalised();
  if (entries.length === 0) return <p className="muted">{words.none}</p>;
  return (
    <div className="card">
      <table className="table">
        <thead>
          <tr>
            <th>{words.name}</th>
            <th>{text.id}</th>
            {columns.map(([heading]) => (
              <th key={heading}>{heading}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {entries.map((entry) => (
            <tr key={entry.id}>
              <th scope="row">{localised(entry.name)}</th>
              <td className="mono muted">{entry.id}</td>
              {columns.map(([heading, cell]) => (
                <td key={heading}>{cell(entry)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function SectionBody({ section }: { section: Section }) {
  const text = useText(strings);
  const localised = useLocalised();
  const { scheme } = useOverview();
  switch (section) {
    case "guide":
      if (localised(scheme.guide).trim() === "") return <Empty title={text.noGuide} />;
      return (
        <Suspense fallback={<Loading />}>
          <Markdown source={localised(scheme.guide)} />
        </Suspense>
      );
    case "categories":
      return (
        <>
          <Vocabulary
            entries={scheme.categories}
            columns={[[text.weight, (category) => category.weight]]}
          />
          <h3>{text.difficulties}</h3>
          <Vocabulary entries={scheme.difficulties} />
        </>
      );
    case "dimensions":
      return (
        <Vocabulary
          entries={scheme.dimensions}
          columns={[
            [text.asks, (dimension) => localised(dimension.asks)],
            [text.weight, (dimension) => dimension.weight],
          ]}
        />
      );
    case "tags":
      return (
        <Vocabulary
          entries={scheme.tags}
          columns={[["", (tag) => tag.severe && <Badge tone="bad">{text.severe}</Badge>]]}
        />
      );
  }
}

export function GuideDialog() {
  const text = useText(strings);
  const localised = useLocalised();
  const { scheme } = useOverview();
  const [section, setSection] = useState<Section>("guide");
  return (
    <Dialog wide title={`${text.title} · ${localised(scheme.name)}`} onClose={closeDialog}>
      <div className="stack">
        <Segmented
          label={text.title}
          value={section}
          options={SECTIONS.map((value) => ({ value, label: text.sections[value] }))}
          onChange={setSection}
        />
        <SectionBody section={section} />
      </div>
    </Dialog>
  );
}
