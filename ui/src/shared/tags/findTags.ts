import type { Tag } from "../../api";

const fold = (text: string) => text.toLowerCase().replaceAll("_", " ");

/** The tags whose id or name, in either language, has every word typed; those that begin so come first. */
export function findTags(tags: readonly Tag[], search: string): Tag[] {
  const typed = fold(search).trim();
  const namesOf = ({ id, name }: Tag) => [id, name.en, name.zh].map(fold);
  const begins = (tag: Tag) => Number(namesOf(tag).some((name) => name.startsWith(typed)));
  return tags
    .filter((tag) =>
      typed.split(/\s+/).every((word) => namesOf(tag).some((name) => name.includes(word))),
    )
    .sort((a, b) => begins(b) - begins(a));
}
