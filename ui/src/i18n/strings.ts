import type { Status } from "../api/bindings";
import { formatCount, plural } from "./format";
import { defineStrings } from "./language";

export const STATUSES: readonly Status[] = ["unreviewed", "approved", "rework", "rejected"];

/** Words that several screens share. */
export const common = defineStrings({
  en: {
    cancel: "Cancel",
    close: "Close",
    stop: "Stop",
    add: "Add",
    name: "Name",
    optional: "Optional",
    pickFolder: "Folder…",
    pickFile: "File…",
    retry: "Try again",
    loading: "Loading…",
    failed: "This could not be loaded",
    none: "None",
    category: "Category",
    difficulty: "Difficulty",
    status: "Status",
    run: "Run",
    samples: (count: number) => plural(count, "sample"),
    statuses: {
      unreviewed: "Unreviewed",
      approved: "Approved",
      rework: "Rework",
      rejected: "Rejected",
    },
    saveStatuses: { saved: "Saved", saving: "Saving…", failed: "Not saved" },
  },
  zh: {
    cancel: "取消",
    close: "关闭",
    stop: "停止",
    add: "添加",
    name: "名称",
    optional: "可选",
    pickFolder: "文件夹…",
    pickFile: "文件…",
    retry: "重试",
    loading: "正在加载…",
    failed: "加载失败",
    none: "无",
    category: "类别",
    difficulty: "难度",
    status: "状态",
    run: "运行",
    samples: (count) => `${formatCount(count)} 个样本`,
    statuses: { unreviewed: "未审核", approved: "已通过", rework: "需返工", rejected: "已剔除" },
    saveStatuses: { saved: "已保存", saving: "正在保存…", failed: "未保存" },
  },
});
