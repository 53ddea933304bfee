import { defineStrings } from "../../i18n";

export const strings = defineStrings({
  en: {
    severe: "severe",
    searchTags: "Find a tag",
    noSuchTag: "No tag matches",
  },
  zh: {
    severe: "严重",
    searchTags: "查找错误标签",
    noSuchTag: "没有匹配的错误标签",
  },
});
