import { defineStrings, formatCount, plural } from "../../../i18n";

export const strings = defineStrings({
  en: {
    queue: "Queue",
    pane: "Review queue",
    nothing: {
      all: "There are no samples yet",
      suspects: "No label is in doubt",
      spot_check: "No label is waiting for a spot check",
      proposals: "No proposal is waiting",
      unlabelled: "Every sample has a label",
      drafts: "No model-made label is waiting",
      verdicts: "No verdict is in doubt",
      audit: "No drawn verdict is waiting",
      stale: "No verdict is stale",
      conflicts: "There are no conflicts",
    },
    advice: {
      unread: {
        hint: "The built-in reader checks each label against its image, and needs no runs.",
        step: "Read the images…",
      },
      suspects: {
        hint: "The runs and the reader can share a label’s mistake. A random spot check estimates how many are left.",
        step: "Draw a spot check",
      },
      proposals: {
        hint: "Revised labels from elsewhere wait here until you accept or reject them.",
        step: "Bring in revised labels",
      },
      spot_check: {
        hint: "Check labels drawn at random to estimate how many are still wrong.",
        step: "Draw a spot check",
      },
      verdicts: {
        hint: "A judge can be wrong in ways that no rule catches. A random audit measures that.",
        step: "Audit the judge",
      },
      checked: { hint: "Every label that was drawn has been checked.", step: "See the result" },
      unlabelled: {
        hint: "Voted and drafted labels count as model-made until someone approves them.",
        step: "Review model-made labels",
      },
    },
    spot: {
      progress: (checked: number, drawn: number, wrong: number) =>
        `${formatCount(checked)} of ${formatCount(drawn)} checked, ${formatCount(wrong)} wrong`,
      estimate: (wrong: number, labels: number) =>
        `About ${formatCount(wrong)} of ${formatCount(labels)} still wrong`,
      interval: (low: number, high: number) =>
        `95% interval: ${formatCount(low)} to ${formatCount(high)}`,
      howTo: "Read each label against its image, correct it if need be, and approve.",
    },
    noMatch: "No sample passes this filter",
    clearFilter: "Clear the filter",
    showAll: "Show all samples",
    done: (done: number, total: number) => `${formatCount(done)} of ${formatCount(total)} done`,
    ranking: "Ranking…",
    unexamined: (count: number) =>
      `${plural(count, "more sample")} will be ranked when you refresh.`,
    left: {
      all: "No longer in this queue",
      suspects: "No doubt left",
      spot_check: "Checked",
      proposals: "No proposal left",
      unlabelled: "Labelled",
      drafts: "No longer in this queue",
      verdicts: "No doubt left",
      audit: "Answered",
      stale: "No longer in this queue",
      conflicts: "No longer in this queue",
    },
    refresh: "Refresh",
    end: "That was the last sample of the queue.",
    allDone: "Every other sample of the queue is done.",
  },
  zh: {
    queue: "队列",
    pane: "审核队列",
    nothing: {
      all: "还没有样本",
      suspects: "没有可疑的标注",
      spot_check: "没有待抽查的标注",
      proposals: "没有待处理的修订建议",
      unlabelled: "所有样本都已标注",
      drafts: "没有待审核的模型生成标注",
      verdicts: "没有可疑的评审结果",
      audit: "没有待盲评的评审结果",
      stale: "没有已过期的评审结果",
      conflicts: "没有冲突",
    },
    advice: {
      unread: {
        hint: "内置识别器会对照图片检查每条标注，不需要任何模型。",
        step: "识别图片…",
      },
      suspects: {
        hint: "模型可能与标注犯同样的错。随机抽查可以估计还剩多少错误。",
        step: "开始抽查",
      },
      proposals: { hint: "来自别处的修订标注会在这里等待采纳或拒绝。", step: "导入修订的标注" },
      spot_check: { hint: "检查随机抽取的标注，以估计还有多少标注有误。", step: "开始抽查" },
      verdicts: { hint: "有些评审错误是规则发现不了的，随机审计可以衡量它们。", step: "审计评审" },
      checked: { hint: "抽到的标注都已检查完毕。", step: "查看结果" },
      unlabelled: {
        hint: "投票得出或起草的标注在通过前都记为模型生成。",
        step: "审核模型生成的标注",
      },
    },
    spot: {
      progress: (checked, drawn, wrong) =>
        `已查 ${formatCount(checked)} / ${formatCount(drawn)}，${formatCount(wrong)} 个有误`,
      estimate: (wrong, labels) => `${formatCount(labels)} 个中约 ${formatCount(wrong)} 个仍有误`,
      interval: (low, high) => `95% 区间：${formatCount(low)} 至 ${formatCount(high)}`,
      howTo: "对照图片检查每个标注，必要时改正，然后通过。",
    },
    noMatch: "没有符合筛选条件的样本",
    clearFilter: "清除筛选",
    showAll: "显示全部样本",
    done: (done, total) => `已完成 ${formatCount(done)} / ${formatCount(total)}`,
    ranking: "正在排序…",
    unexamined: (count) => `刷新后将加入另外 ${formatCount(count)} 个样本的排序。`,
    left: {
      all: "已不在此队列中",
      suspects: "已无疑点",
      spot_check: "已检查",
      proposals: "建议已处理",
      unlabelled: "已标注",
      drafts: "已不在此队列中",
      verdicts: "已无疑点",
      audit: "已回答",
      stale: "已不在此队列中",
      conflicts: "已不在此队列中",
    },
    refresh: "刷新",
    end: "已是队列中的最后一个样本。",
    allDone: "队列中的其他样本都已完成。",
  },
});
