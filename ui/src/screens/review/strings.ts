import { defineStrings, formatCount, plural } from "../../i18n";

export const strings = defineStrings({
  en: {
    runsWithheld: "The runs are hidden on this sample until its blind audit has been answered.",
    leaderboard: "Leaderboard",
    sinceImport: "Each score has its change since the import",
    overall: "Overall ≈",
    overallHint: "The mean of text, TEDS and CDM, of which CDM is approximate",
    updating: "Updating scores…",
    stale: (count: number) => plural(count, "stale verdict"),
    conflicts: (count: number) => plural(count, "conflict"),
  },
  zh: {
    runsWithheld: "此样本的盲评完成之前，各模型的结果不会显示。",
    leaderboard: "排行榜",
    sinceImport: "得分后附有导入以来的变化",
    overall: "总分 ≈",
    overallHint: "文本、TEDS 与 CDM 的平均值，其中 CDM 为近似值",
    updating: "正在更新得分…",
    stale: (count) => `${formatCount(count)} 条评审结果已过期`,
    conflicts: (count) => `${formatCount(count)} 个冲突`,
  },
});
