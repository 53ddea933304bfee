import type { Change, JsonValue, RegionView } from "../../api";
import { common, formatTime, STATUSES, useLocalised, useSchemeNames, useText } from "../../i18n";
import { useLocale } from "../../state";
import { ClippedText } from "../diff/ClippedText";
import { isOutline, OutlineValue } from "../outlines/OutlineValue";
import { useRegionName } from "../outlines/regionNames";
import { strings } from "./strings";

/** A value of a field, in the words that the rest of the screen uses for it. */
export function FieldValue({ field, value }: { field: string; value: JsonValue }) {
  const text = useText(strings);
  const words = useText(common);
  const names = useSchemeNames();
  if (value === null || (Array.isArray(value) && value.length === 0))
    return <span className="muted">{words.none}</span>;
  if (value === "") return <span className="muted">{text.empty}</span>;
  if (typeof value === "boolean") return value ? text.yes : text.no;
  if (field === "outline" && isOutline(value)) return <OutlineValue outline={value} />;
  if (field === "rotation" && typeof value === "number") return `${value}°`;
  if (Array.isArray(value))
    return value
      .map((tag) => (typeof tag === "string" ? names.tag(tag) : JSON.stringify(tag)))
      .join(" · ");
  if (typeof value !== "string") return JSON.stringify(value);
  if (field === "category" || field === "difficulty" || field === "class")
    return names[field](value);
  const status = field === "status" && STATUSES.find((it) => it === value);
  if (status) return words.statuses[status];
  return (
    <span className={isLongText(field) ? "field-text mono" : "field-text"}>
      <ClippedText text={value} />
    </span>
  );
}

export const isLongText = (field: string) => ["label", "content", "prediction"].includes(field);

type FieldName = Pick<Change, "run" | "region" | "title">;

/**
 * Returns a function that names a field with its run and its region. A region that is not in
 * `regions` is named as deleted.
 */
export function useFieldTitle(regions: RegionView[] | undefined) {
  const text = useText(strings);
  const localised = useLocalised();
  const nameOf = useRegionName();
  return ({ run, region, title }: FieldName) => {
    const found = regions?.find(({ id }) => id === region);
    const where = region && regions && (found ? nameOf(found) : text.formerRegion);
    return [run, where, localised(title)].filter(Boolean).join(" · ");
  };
}

export function Byline({ change: { author, time, kind } }: { change: Change }) {
  const line = [author, useText(strings).kinds[kind], formatTime(time, useLocale())]
    .filter(Boolean)
    .join(" · ");
  return (
    <span className="muted truncate" title={line}>
      {line}
    </span>
  );
}
