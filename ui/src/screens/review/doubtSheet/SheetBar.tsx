import { CaseSensitive, RefreshCw } from "lucide-react";
import { useState } from "react";
import type { DoubtSummary, Query } from "../../../api";
import { useCommands } from "../../../commands";
import { Button, IconButton } from "../../../components";
import { formatCount, useText } from "../../../i18n";
import { FilterBar } from "../../../shared/filter";
import { requery } from "../../../shared/queue/openQueue";
import { adopt } from "./answers";
import { CharactersDialog } from "./CharactersDialog";
import { ACTIONS } from "./keys";
import { useSheet } from "./store";
import { strings } from "./strings";

function Figures({ summary, unexamined }: { summary: DoubtSummary; unexamined: number }) {
  const text = useText(strings);
  const isFiltered = useSheet(({ basis }) => Object.keys(basis.filter).length > 0);
  const { likely, possible, corrected, dismissed, errors_left } = summary;
  return (
    <p className="sheet-figures" role="status">
      {isFiltered && <span>{text.inSelection}</span>}
      <span>{text.listed(likely, possible)}</span>
      <span title={text.decidedHint(corrected, dismissed)}>
        {text.decided(corrected + dismissed)}
      </span>
      <b title={text.leftHint}>{text.left(Math.round(errors_left))}</b>
      {unexamined > 0 && <span className="warn">{text.unexamined(unexamined)}</span>}
    </p>
  );
}

function Conventions({ offered }: { offered: DoubtSummary["conventions"] }) {
  const text = useText(strings);
  return (
    <div className="sheet-conventions">
      <span className="muted truncate">{text.rankedLast}</span>
      {offered.map(({ convention, doubts }) => (
        <Button key={convention} small title={text.ruleHint} onClick={() => adopt(convention)}>
          {text.ignore(text.conventions[convention])}
          <span className="muted">{formatCount(doubts)}</span>
        </Button>
      ))}
    </div>
  );
}

/** The conventions to adopt. They lie below the list, so that their coming and going moves no row. */
export function SheetFooter() {
  const offered = useSheet(({ summary }) => summary?.conventions);
  return offered?.length ? <Conventions offered={offered} /> : null;
}

export function SheetBar({ query }: { query: Query }) {
  const text = useText(strings);
  const summary = useSheet((sheet) => sheet.summary);
  const unexamined = useSheet((sheet) => sheet.unexamined);
  const [showsCharacters, showCharacters] = useState(false);
  const filter = query.filter ?? {};
  const run = () => showCharacters(true);
  useCommands([
    { id: "sheet.characters", group: text.title, title: text.characters, keys: ["c"], run },
  ]);
  return (
    <header className="sheet-bar">
      <FilterBar filter={filter} onChange={(changed) => requery({ ...query, filter: changed })} />
      {summary && <Figures summary={summary} unexamined={unexamined} />}
      <IconButton icon={CaseSensitive} label={text.characters} keys="c" onClick={run} />
      <IconButton
        icon={RefreshCw}
        label={text.actions.rankAgain}
        keys="Shift+q"
        onClick={ACTIONS.rankAgain.run}
      />
      {showsCharacters && (
        <CharactersDialog filter={filter} onClose={() => showCharacters(false)} />
      )}
    </header>
  );
}
