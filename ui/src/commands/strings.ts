import { defineStrings, plural } from "../i18n";

export const strings = defineStrings({
  en: {
    dropped: (count: number) =>
      `${plural(count, "key")} that you typed ahead of the screen had no effect.`,
  },
  zh: { dropped: (count) => `先于界面按下的 ${count} 个键未生效。` },
});
