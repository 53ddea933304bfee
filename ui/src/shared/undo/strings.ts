import { defineStrings } from "../../i18n";

export const strings = defineStrings({
  en: {
    show: "Show",
    undo: { title: "Undo", nothing: "Nothing to undo", done: (what: string) => `Undid ${what}` },
    redo: { title: "Redo", nothing: "Nothing to redo", done: (what: string) => `Redid ${what}` },
    askTitle: "Undo an import or a job?",
    ask: (what: string) => `The next step to undo is ${what}.`,
    askHint: "Redo brings it back, until you change something else.",
  },
  zh: {
    show: "查看",
    undo: { title: "撤销", nothing: "没有可撤销的操作", done: (what) => `已撤销：${what}` },
    redo: { title: "重做", nothing: "没有可重做的操作", done: (what) => `已重做：${what}` },
    askTitle: "要撤销导入或任务吗？",
    ask: (what) => `下一步将撤销：${what}。`,
    askHint: "在你做出其他修改之前，可以通过重做恢复。",
  },
});
