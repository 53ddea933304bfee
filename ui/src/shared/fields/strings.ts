import type { BatchKind } from "../../api";
import { defineStrings } from "../../i18n";

export const strings = defineStrings({
  en: {
    kinds: {
      import: "imported",
      edit: "",
      undo: "undo",
      redo: "redo",
      job: "job",
    } satisfies Record<BatchKind, string>,
    empty: "(empty)",
    formerRegion: "Deleted region",
    yes: "Yes",
    no: "No",
  },
  zh: {
    kinds: { import: "导入", edit: "", undo: "撤销", redo: "重做", job: "任务" },
    empty: "（空）",
    formerRegion: "已删除的区域",
    yes: "是",
    no: "否",
  },
});
