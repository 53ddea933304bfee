import { GitCompareArrows, SearchX } from "lucide-react";
import { useMemo } from "react";
import { useOperation } from "../../api";
import { Button, Empty, Failure, Loading, TOP } from "../../components";
import { useText } from "../../i18n";
import { createWorkspaceStore, ORIGINAL, showScreen, useNavigation } from "../../state";
import { ChangeList } from "./ChangeList";
import { ChangesToolbar } from "./ChangesToolbar";
import { entriesOf, NO_FILTER, filterEntries } from "./entries";
import type { ChangeFilter } from "./entries";
import { RunEffects } from "./RunEffects";
import { strings } from "./strings";

const useView = createWorkspaceStore({ changeFilter: NO_FILTER, cursor: TOP });
useNavigation.subscribe(({ compared }, before) => {
  if (compared !== before.compared) useView.setState({ cursor: TOP });
});

function setFilter(part: Partial<ChangeFilter>): void {
  useView.setState(({ changeFilter }) => ({
    changeFilter: { ...changeFilter, ...part },
    cursor: TOP,
  }));
}

export function ChangesScreen() {
  const text = useText(strings);
  const compared = useNavigation((navigation) => navigation.compared);
  const { changeFilter, cursor } = useView();
  const { data: difference, error, refetch } = useOperation("diff", compared);
  const entries = useMemo(() => (difference ? entriesOf(difference) : []), [difference]);
  const shown = useMemo(() => filterEntries(entries, changeFilter), [entries, changeFilter]);

  const body = () => {
    if (error) return <Failure error={error} onRetry={refetch} />;
    if (!difference) return <Loading />;
    return (
      <div className="with-aside">
        <section>
          {shown.length > 0 ? (
            <ChangeList
              entries={shown}
              from={compared.from}
              cursor={cursor}
              onMove={(moved) => useView.setState({ cursor: moved })}
            />
          ) : entries.length > 0 ? (
            <Empty icon={SearchX} title={text.noMatch}>
              <Button onClick={() => setFilter(NO_FILTER)}>{text.showAll}</Button>
            </Empty>
          ) : (
            <Empty
              icon={GitCompareArrows}
              title={text.none}
              hint={compared.from === compared.to ? text.sameHint : text.noneHint}
            />
          )}
        </section>
        <aside className="stack" aria-label={text.effect}>
          <Button variant="primary" onClick={() => showScreen("release")}>
            {text.nextStep}
          </Button>
          <header>
            <h2>{text.effect}</h2>
            <p className="muted" role="status">
              {text.summary(entries.length, difference.samples.length)}
              {shown.length < entries.length && ` · ${text.shown(shown.length)}`}
            </p>
          </header>
          <RunEffects effects={difference.runs} />
          {compared.from === ORIGINAL && difference.settings.length > 0 && (
            <p className="field-hint">{text.importedUnderToday}</p>
          )}
        </aside>
      </div>
    );
  };
  return (
    <>
      <ChangesToolbar
        compared={compared}
        entries={entries}
        changeFilter={changeFilter}
        onFilter={setFilter}
      />
      {body()}
    </>
  );
}
