import { ArrowRight } from "lucide-react";
import { useRef, useState } from "react";
import type { DiffRequest } from "../../api";
import { useCommands } from "../../commands";
import { SearchBox, Select } from "../../components";
import { formatCount, useText } from "../../i18n";
import { useTimeline, VersionSelect } from "../../shared/versions/VersionSelect";
import { openChanges } from "../../state";
import { KINDS } from "./entries";
import type { Entry, Kind, ChangeFilter } from "./entries";
import { strings } from "./strings";

interface ToolbarProps {
  compared: DiffRequest;
  entries: Entry[];
  changeFilter: ChangeFilter;
  onFilter: (part: Partial<ChangeFilter>) => void;
}

export function ChangesToolbar({ compared, entries, changeFilter, onFilter }: ToolbarProps) {
  const text = useText(strings);
  const timeline = useTimeline();
  const search = useRef<HTMLInputElement>(null);
  const [menu, setMenu] = useState<"kind" | "author" | null>(null);
  const group = text.title;
  useCommands([
    {
      id: "changes.search",
      group,
      title: text.search,
      keys: ["/"],
      run: () => search.current?.select(),
    },
    { id: "changes.kind", group, title: text.byKind, keys: ["f"], run: () => setMenu("kind") },
    {
      id: "changes.author",
      group,
      title: text.byAuthor,
      keys: ["a"],
      run: () => setMenu("author"),
    },
  ]);
  // The earlier version always comes first, so that reverting always goes back in time.
  const compare = (from: string, to: string) =>
    openChanges(
      timeline.indexOf(from) > timeline.indexOf(to) ? { from: to, to: from } : { from, to },
    );
  const kinds = KINDS.map((kind) => ({
    kind,
    count: entries.filter((entry) => entry.kind === kind).length,
  })).filter(({ kind, count }) => count > 0 || kind === changeFilter.kind);
  const authors = new Set(entries.flatMap((entry) => entry.change?.authors ?? []));

  return (
    <div className="toolbar changes-toolbar">
      <VersionSelect
        label={text.from}
        value={compared.from}
        command={{ id: "changes.from", group, title: text.chooseFrom, keys: ["v"] }}
        onChange={(from) => compare(from, compared.to)}
      />
      <ArrowRight size={14} className="muted" aria-hidden />
      <VersionSelect
        label={text.to}
        value={compared.to}
        command={{ id: "changes.to", group, title: text.chooseTo, keys: ["Shift+v"] }}
        onChange={(to) => compare(compared.from, to)}
      />
      <span className="spacer" />
      <SearchBox
        ref={search}
        label={text.search}
        value={changeFilter.text}
        onChange={(typed) => onFilter({ text: typed })}
      />
      <Select<Kind | "">
        label={text.byKind}
        value={changeFilter.kind}
        options={[
          { value: "", label: text.allKinds },
          ...kinds.map(({ kind, count }) => ({
            value: kind,
            label: `${text.kinds[kind]} · ${formatCount(count)}`,
          })),
        ]}
        open={menu === "kind"}
        onOpenChange={(open) => setMenu(open ? "kind" : null)}
        onChange={(kind) => onFilter({ kind })}
      />
      <Select
        label={text.byAuthor}
        value={changeFilter.author}
        options={[
          { value: "", label: text.anyone },
          ...[...authors].sort().map((author) => ({ value: author, label: author })),
        ]}
        open={menu === "author"}
        onOpenChange={(open) => setMenu(open ? "author" : null)}
        onChange={(author) => onFilter({ author })}
      />
    </div>
  );
}
