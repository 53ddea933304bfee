import { useOperation } from "../../api";
import type { Filter, Flag } from "../../api";
import { common, judgeName, STATUSES, useSchemeNames, useText } from "../../i18n";
import { useOverview } from "../../state";
import { strings } from "./strings";

/** One thing to filter by. The menu and the chips are both drawn from these. */
export interface Facet {
  key: string;
  title: string;
  values: readonly string[];
  chosen: readonly string[];
  several: boolean;
  name: (value: string) => string;
  /** The filter with these values chosen instead. */
  choose: (values: string[]) => Filter;
}

type ListKey = "categories" | "difficulties" | "statuses" | "tags" | "flags" | "common_to";

/** Drops the conditions that ask for nothing, so that equal filters are equal objects. */
export function withoutEmptyConditions(filter: Filter): Filter {
  const asksSomething = (value: unknown) =>
    typeof value === "object" && value !== null
      ? Object.keys(value).length > 0
      : value !== undefined && value !== null && value !== "";
  return Object.fromEntries(Object.entries(filter).filter(([, value]) => asksSomething(value)));
}

const ids = (entries: { id: string }[]) => entries.map((entry) => entry.id);
const asList = (value: string | null | undefined) => (typeof value === "string" ? [value] : []);

/**
 * The facets of the filter bar. Listing attributes reads the whole set, so it waits until they are
 * `offered` in the menu.
 */
export function useFacets(
  filter: Filter,
  offered: boolean,
): { facets: Facet[]; attributes: Facet[] } {
  const text = useText(strings);
  const words = useText(common);
  const names = useSchemeNames();
  const { scheme, runs } = useOverview();
  const known =
    useOperation("attributes", null, { enabled: offered || !!filter.attributes }).data ?? [];
  const runNames = runs.filter((run) => !run.hidden).map((run) => run.name);
  const judges = runs.find((run) => run.name === filter.run)?.judges ?? [];

  const list = <Value extends string>(
    key: ListKey,
    title: string,
    values: readonly Value[],
    name: (value: Value) => string,
  ): Facet => ({
    key,
    title,
    values,
    chosen: filter[key] ?? [],
    several: true,
    name: (value) => name(value as Value),
    choose: (chosen) => ({ ...filter, [key]: chosen }),
  });

  const facets: Facet[] = [
    list("statuses", words.status, STATUSES, (status) => words.statuses[status]),
    list("categories", words.category, [...ids(scheme.categories), ""], names.category),
    list("difficulties", words.difficulty, [...ids(scheme.difficulties), ""], names.difficulty),
    {
      key: "run",
      title: words.run,
      values: runNames,
      chosen: asList(filter.run),
      several: false,
      name: String,
      // A judge's key means something only within its run.
      choose: ([run]) => ({ ...filter, run, judge: undefined }),
    },
    {
      key: "judge",
      title: text.judge,
      values: judges.length > 1 ? judges.map((judge) => judge.key) : [],
      chosen: asList(filter.judge),
      several: false,
      name: (key) => {
        const found = judges.find((judge) => judge.key === key);
        return found ? judgeName(found.judge) : key;
      },
      choose: ([judge]) => ({ ...filter, judge }),
    },
    list("flags", text.flag, Object.keys(text.flags) as Flag[], (flag) => text.flags[flag]),
    list("tags", text.tag, ids(scheme.tags), names.tag),
    list("common_to", text.commonTo, runNames.length > 1 ? runNames : [], String),
  ];

  const set = filter.attributes ?? {};
  const attributeNames = new Set([...known.map(({ name }) => name), ...Object.keys(set)]);
  const attributes = [...attributeNames].map((title): Facet => {
    const others = Object.fromEntries(Object.entries(set).filter(([name]) => name !== title));
    return {
      key: `attribute:${title}`,
      title,
      values: [...(known.find(({ name }) => name === title)?.values ?? []), ""],
      chosen: asList(set[title]),
      several: false,
      name: (value) => value || words.none,
      choose: ([value]) => ({
        ...filter,
        attributes: value === undefined ? others : { ...others, [title]: value },
      }),
    };
  });
  return { facets, attributes };
}
