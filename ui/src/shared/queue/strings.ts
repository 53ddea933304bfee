import type { Queue } from "../../api";
import { defineStrings } from "../../i18n";

export const strings = defineStrings({
  en: {
    alsoHere: (names: string[]) => `${names.join(", ")} ${names.length > 1 ? "are" : "is"} here`,
    queue: "Queue",
    queues: {
      all: "All samples",
      suspects: "Suspects",
      spot_check: "Spot check",
      proposals: "Proposals",
      unlabelled: "Unlabelled",
      drafts: "Drafts",
      verdicts: "Doubtful verdicts",
      audit: "Blind audit",
      stale: "Stale verdicts",
      conflicts: "Conflicts",
    } satisfies Record<Queue, string>,
  },
  zh: {
    alsoHere: (names) => `${names.join("、")} 正在查看`,
    queue: "队列",
    queues: {
      all: "全部样本",
      suspects: "可疑标注",
      spot_check: "抽查",
      proposals: "修订建议",
      unlabelled: "未标注",
      drafts: "草稿",
      verdicts: "可疑的评审结果",
      audit: "盲评审计",
      stale: "已过期的评审结果",
      conflicts: "冲突",
    },
  },
});
