import type { Dimension, Judge, Localised } from "../api/bindings";
import { useOverview } from "../state/overview";
import { currentText, useLocalised, useText } from "./language";
import { common } from "./strings";

const BUILT_IN_JUDGE = "errata_rules_v1";
/** The prompt versions of those whose ratings came in a table. */
const PERSON = "person";
const IMPORTED = "imported";

/** Whether a server can be asked for this judge's verdicts. */
export const canBeAsked = ({ prompt_version }: Judge) =>
  ![BUILT_IN_JUDGE, PERSON, IMPORTED].includes(prompt_version);

export function judgeName({ model, prompt_version, reasoning }: Judge): string {
  if (prompt_version === BUILT_IN_JUDGE) return currentText(common).builtInJudge;
  if (prompt_version === PERSON) return currentText(common).person(model);
  if (prompt_version === IMPORTED) return model;
  return [model, prompt_version, reasoning].filter(Boolean).join(" · ");
}

/** Functions that give the display name of an id in the scheme. An unknown id is shown as it is. */
export function useSchemeNames() {
  const { scheme } = useOverview();
  const localised = useLocalised();
  const { none } = useText(common);
  const nameIn = (entries: { id: string; name: Localised }[]) => (id: string | null) => {
    if (!id) return none;
    const entry = entries.find((candidate) => candidate.id === id);
    return entry ? localised(entry.name) : id;
  };
  const categoryName = nameIn(scheme.categories);
  return {
    /** People know categories by their ids, so both are shown. */
    category: (id: string | null) => {
      const name = categoryName(id);
      return id && id.toLowerCase() !== name.toLowerCase() ? `${id} ${name}` : name;
    },
    difficulty: nameIn(scheme.difficulties),
    class: nameIn(scheme.classes),
    tag: nameIn(scheme.tags),
  };
}

/** The built-in schemes abbreviate their dimensions in English, to fit a terminal. */
const ABBREVIATED: Partial<Record<string, string>> = {
  cov: "Content",
  sym: "Symbols",
  ind: "Indent",
  str: "Structure",
  ord: "Order",
  noi: "Noise",
};

/** A dimension's name in one word, for the head of a column. */
export function shortName({ short }: Dimension): string {
  const name = currentText(short);
  return ABBREVIATED[name] ?? name;
}

/** The built-in prompt group has a name in each language. Others are shown as people named them. */
export function promptGroupName(id: string): string {
  return id === "short_prompt" ? currentText(common).usualPrompt : id;
}
