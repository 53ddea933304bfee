import { Combine } from "lucide-react";
import type { Match } from "../../../../api";
import { Badge } from "../../../../components";
import { scrollIntoView } from "../../../../components/scrollIntoView";
import { useSchemeNames, useText } from "../../../../i18n";
import { CommandButton } from "../../../../shared/keymap/CommandButton";
import { previewOf } from "../../../../shared/outlines/regionNames";
import { LossFigure } from "../results/LossFigure";
import type { Page } from "../state";
import { strings } from "./strings";
import { mergeSelected } from "./useRegionCommands";

interface RegionListProps {
  page: Page;
  /** The focused run's worst match for each region. */
  matches: Map<string, Match>;
  doubted: string[];
}

export function RegionList({ page, matches, doubted }: RegionListProps) {
  const text = useText(strings);
  const names = useSchemeNames();
  const { regions, selected } = page;
  return (
    <section className="pane">
      <header className="pane-bar">
        <h3>{text.regions}</h3>
        <span className="muted spacer">{regions.length}</span>
        {selected.length > 1 && (
          <CommandButton command="merge" icon={Combine} onClick={() => mergeSelected(page)}>
            {text.merge(selected.length)}
          </CommandButton>
        )}
      </header>
      {regions.length === 0 && <p className="region-hint muted">{text.none}</p>}
      <div
        className="page-scroller"
        role="listbox"
        aria-label={text.regions}
        aria-multiselectable
        tabIndex={0}
        hidden={regions.length === 0}
      >
        {regions.map((region) => {
          const match = matches.get(region.id);
          return (
            <div
              key={region.id}
              ref={region === page.region ? scrollIntoView : undefined}
              role="option"
              className="region-row"
              data-kind={region.kind}
              aria-selected={selected.includes(region.id)}
              aria-current={region === page.region || undefined}
              onClick={(event) => page.choose(region.id, event.shiftKey)}
            >
              <span className="region-place muted">{region.place ?? "–"}</span>
              <span className="region-class truncate">{names.class(region.class)}</span>
              <span className="region-preview truncate muted">
                {previewOf(region.kind, region.content)}
              </span>
              {region.ignore && <Badge>{text.ignored}</Badge>}
              {doubted.includes(region.id) && <Badge tone="warn">{text.doubted}</Badge>}
              {match && <LossFigure match={match} />}
            </div>
          );
        })}
      </div>
    </section>
  );
}
