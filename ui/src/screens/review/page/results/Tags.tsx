import type { RunPage } from "../../../../api";
import { useSchemeNames, useText } from "../../../../i18n";
import { useRegionName } from "../../../../shared/outlines/regionNames";
import { TagList } from "../../../../shared/tags/TagList";
import { useOverview } from "../../../../state";
import { toggleTag } from "../../actions";
import { AnchoredPopover } from "../../runs/AnchoredPopover";
import { toggleRegionTag } from "../actions";
import { setPageFocus, type Page } from "../state";
import { strings } from "./strings";

export function Tags({ tags = [] }: { tags?: string[] }) {
  const line = tags.map(useSchemeNames().tag).join(" · ");
  return (
    <span className="page-tags truncate muted" title={line}>
      {line}
    </span>
  );
}

/** The error tags on the focused run's page or on its reading of the selected region, while open. */
export function TagPicker({ page, run, result }: { page: Page; run: string; result?: RunPage }) {
  const text = useText(strings);
  const nameOf = useRegionName();
  const { tags } = useOverview().scheme;
  const { id, picker } = page;
  if (picker !== "pageTags" && picker !== "regionTags") return null;
  const region = picker === "regionTags" ? page.region : undefined;
  const chosen = region ? result?.region_tags[region.id] : page.sample.runs[run]?.error_tags;
  const label = text.tagsOn(run, region ? nameOf(region) : text.wholeSample);
  return (
    <AnchoredPopover
      to={region ? ".run-matches[aria-current] > header" : ".run-row[aria-current]"}
      label={label}
      onClose={() => setPageFocus(id, { picker: null })}
    >
      <b className="run-picker-line">{label}</b>
      <TagList
        tags={tags}
        chosen={chosen ?? []}
        onToggle={(tag) =>
          region ? toggleRegionTag(id, run, region.id, tag) : toggleTag(id, run, tag)
        }
      />
    </AnchoredPopover>
  );
}
