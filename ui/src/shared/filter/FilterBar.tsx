import { ListFilter, X } from "lucide-react";
import { useRef, useState } from "react";
import type { ComponentProps, ReactNode } from "react";
import type { Filter, SearchIn } from "../../api";
import { useCommands } from "../../commands";
import {
  Button,
  classes,
  IconButton,
  Menu,
  MenuItem,
  MenuSeparator,
  SearchBox,
} from "../../components";
import { common, useText } from "../../i18n";
import { FacetItems, FacetSubmenu } from "./FacetMenu";
import { withoutEmptyConditions, useFacets } from "./facets";
import type { Facet } from "./facets";
import { ScoreRangeDialog } from "./ScoreRangeDialog";
import { strings } from "./strings";

function Chip({
  title,
  onRemove,
  children,
}: {
  title: string;
  onRemove: () => void;
  children: ReactNode;
}) {
  const text = useText(strings);
  return (
    <span className="chip">
      {children}
      <button
        type="button"
        className="chip-remove"
        aria-label={text.remove(title)}
        onClick={onRemove}
      >
        <X size={12} aria-hidden />
      </button>
    </span>
  );
}

function ChipText({ name, value, ...rest }: ComponentProps<"button"> & { value: string }) {
  return (
    <button {...rest} type="button" className="chip-text truncate" title={value}>
      <span className="muted">{name}</span> {value}
    </button>
  );
}

interface FilterBarProps {
  filter: Filter;
  onChange: (filter: Filter) => void;
  /** For a narrow column. */
  compact?: boolean;
}

export function FilterBar({ filter, onChange, compact }: FilterBarProps) {
  const text = useText(strings);
  const words = useText(common);
  const search = useRef<HTMLInputElement>(null);
  const [menuOpen, setMenuOpen] = useState(false);
  const { facets, attributes } = useFacets(filter, menuOpen);
  const [askingScore, setAskingScore] = useState(false);
  const change = (next: Filter) => onChange(withoutEmptyConditions(next));
  const scope = filter.search_in ?? "both";
  const filtering = Object.keys(withoutEmptyConditions(filter)).length > 0;
  const { group } = text;
  useCommands([
    {
      id: "filter.search",
      group,
      title: text.search[scope],
      keys: ["/"],
      run: () => search.current?.select(),
    },
    { id: "filter.add", group, title: text.addFilter, keys: ["f"], run: () => setMenuOpen(true) },
    { id: "filter.clear", group, title: text.clear, enabled: filtering, run: () => change({}) },
  ]);

  const scopeFacet: Facet = {
    key: "search_in",
    title: text.searchIn,
    values: ["labels", "predictions"],
    chosen: scope === "both" ? [] : [scope],
    several: false,
    name: (value) => text.scopes[value as SearchIn],
    choose: ([value]) => ({ ...filter, search_in: value as SearchIn | undefined }),
  };
  const submenu = (facet: Facet) => (
    <FacetSubmenu key={facet.key} facet={facet} onChange={change} />
  );
  const trigger = compact ? (
    <IconButton icon={ListFilter} label={text.filter} keys="f" />
  ) : (
    <Button icon={ListFilter} aria-label={text.filter}>
      {text.filter}
    </Button>
  );

  return (
    <div className={classes("filter-bar", compact && "filter-bar-compact")}>
      <SearchBox
        ref={search}
        label={text.search[scope]}
        placeholder={compact ? text.searchBriefly : undefined}
        value={filter.text ?? ""}
        onChange={(typed) => change({ ...filter, text: typed })}
      />
      <Menu trigger={trigger} open={menuOpen} onOpenChange={setMenuOpen}>
        {facets.map(submenu)}
        <MenuItem onSelect={() => setAskingScore(true)}>{text.scoreRange}…</MenuItem>
        {submenu(scopeFacet)}
        {attributes.length > 0 && <MenuSeparator />}
        {attributes.map(submenu)}
      </Menu>
      <div className="chips">
        {filter.ids && filter.ids.length > 0 && (
          <Chip
            title={words.samples(filter.ids.length)}
            onRemove={() => change({ ...filter, ids: undefined })}
          >
            <span className="chip-text truncate">{words.samples(filter.ids.length)}</span>
          </Chip>
        )}
        {[...facets, ...attributes, scopeFacet]
          .filter((facet) => facet.chosen.length > 0)
          .map((facet) => (
            <Chip key={facet.key} title={facet.title} onRemove={() => change(facet.choose([]))}>
              <Menu
                trigger={
                  <ChipText name={facet.title} value={facet.chosen.map(facet.name).join(", ")} />
                }
              >
                <FacetItems facet={facet} onChange={change} />
              </Menu>
            </Chip>
          ))}
        {typeof (filter.score_min ?? filter.score_max) === "number" && (
          <Chip
            title={text.score}
            onRemove={() => change({ ...filter, score_min: undefined, score_max: undefined })}
          >
            <ChipText
              name={text.score}
              value={`${filter.score_min ?? 0}–${filter.score_max ?? 100}`}
              onClick={() => setAskingScore(true)}
            />
          </Chip>
        )}
        {filtering && (
          <Button small variant="ghost" className="muted" onClick={() => change({})}>
            {text.clear}
          </Button>
        )}
      </div>
      {askingScore && (
        <ScoreRangeDialog filter={filter} onChange={change} onClose={() => setAskingScore(false)} />
      )}
    </div>
  );
}
