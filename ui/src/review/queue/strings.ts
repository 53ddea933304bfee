import type { Queue } from "../../api";
import { defineStrings, formatCount } from "../../i18n";

export const strings = defineStrings({
  en: {
    queue: "Queue",
    queues: {
      all: "All samples",
      stale: "Stale verdicts",
      conflicts: "Conflicts",
    } satisfies Record<Queue, string>,
    nothing: {
      all: "There are no samples yet",
      stale: "No verdict is stale",
      conflicts: "There are no conflicts",
    },
    noMatch: "No sample passes this filter",
    showAll: "Show all samples",
    done: (done: number, total: number) => `${formatCount(done)} of ${formatCount(total)} done`,
    left: "No longer in this queue",
    refresh: "Refresh",
    end: "That was the last sample of the queue.",
    allDone: "Every other sample of the queue is done.",
  },
  zh: {
    queue: "队列",
    queues: { all: "全部样本", stale: "已过期的评审结果", conflicts: "冲突" },
    nothing: { all: "还没有样本", stale: "没有已过期的评审结果", conflicts: "没有冲突" },
    noMatch: "没有符合筛选条件的样本",
    showAll: "显示全部样本",
    done: (done, total) => `已完成 ${formatCount(done)} / ${formatCount(total)}`,
    left: "已不在此队列中",
    refresh: "刷新",
    end: "已是队列中的最后一个样本。",
    allDone: "队列中的其他样本都已完成。",
  },
});
