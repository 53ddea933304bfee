import { defineStrings } from "../../i18n";

export const strings = defineStrings({
  en: {
    title: "Settings",
    author: "Your name",
    authorHint: "Recorded with each edit. Undo takes back only the edits made under this name.",
    language: "Language",
    system: "System",
    theme: "Theme",
    light: "Light",
    dark: "Dark",
  },
  zh: {
    title: "设置",
    author: "你的名字",
    authorHint: "会随每次修改一同记录。撤销只作用于以此名字所做的修改。",
    language: "语言",
    system: "跟随系统",
    theme: "主题",
    light: "浅色",
    dark: "深色",
  },
});
