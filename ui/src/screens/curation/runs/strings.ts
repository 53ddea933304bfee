import { defineStrings, formatCount, plural } from "../../../i18n";

export const strings = defineStrings({
  en: {
    needsTwo: "Agreement needs two runs",
    needsTwoHint: "Add the predictions of at least two models to see how alike they read.",
    matrix: "Run against run",
    matrixIntro: (samples: number) =>
      `How alike each two runs read, as the mean of 1 − NED over ${plural(samples, "sample")}. Runs that are nearly the same add little to a vote.`,
    less: "less alike",
    more: "more alike",
    noOverlap: "These runs have no sample in common",
    contenders: "Votes against runs",
    contendersIntro:
      "The distance from the labels that people gave, which the votes never see. Lower is better.",
    noHumanLabels:
      "There is nothing to compare with until a person has written or approved a label.",
    reader: "Run or vote",
    vote: "Vote",
    bestRun: "Best run",
    againstBest: "Against the best run",
    covered: "Samples read",
    better: (change: string) => `${change} better`,
    worse: (change: string) => `${change} worse`,
    same: "the same",
    needsOne: "There are no runs yet",
    needsOneHint: "Add a model's predictions to see which characters it confuses.",
    confusionsIntro:
      "The characters that each run most often reads as others: the label's first, then the run's. One that every run shares may be a habit of the labels. Choose one to review its samples.",
    shown: "How many to show",
    top: (count: number) => `Top ${count}`,
    pair: "Label → read",
    times: "Times",
    samples: "Samples",
    nothing: "nothing",
    noConfusions: "No character is confused.",
    describe: (label: string, read: string, count: number, samples: number) =>
      `${!read ? `${label} dropped` : !label ? `${read} added` : `${label} read as ${read}`}, ${plural(count, "time")} in ${plural(samples, "sample")}`,
  },
  zh: {
    needsTwo: "一致性至少需要两个模型",
    needsTwoHint: "添加至少两个模型的预测，即可比较它们的识别结果。",
    matrix: "模型两两对比",
    matrixIntro: (samples) =>
      `每两个模型的相似程度，即 ${formatCount(samples)} 个样本上 1 − NED 的平均值。几乎相同的模型对投票帮助不大。`,
    less: "差异大",
    more: "更相似",
    noOverlap: "这两个模型没有共同的样本",
    contenders: "投票与单个模型对比",
    contendersIntro: "各模型和两种投票与人工标注的距离，越低越好。投票时不会参考这些标注。",
    noHumanLabels: "有了人工编写或通过的标注之后才能比较。",
    reader: "模型或投票",
    vote: "投票",
    bestRun: "最佳模型",
    againstBest: "与最佳模型相比",
    covered: "覆盖样本",
    better: (change) => `好 ${change}`,
    worse: (change) => `差 ${change}`,
    same: "持平",
    needsOne: "还没有模型",
    needsOneHint: "添加一个模型的预测，即可查看它容易混淆的字符。",
    confusionsIntro:
      "各模型最常读错的字符：前为标注，后为识别结果。所有模型共有的混淆，也可能是标注自身的习惯。选择一项即可审核相应的样本。",
    shown: "显示数量",
    top: (count) => `前 ${count} 项`,
    pair: "标注 → 识别",
    times: "次数",
    samples: "样本",
    nothing: "无",
    noConfusions: "没有混淆的字符。",
    describe: (label, read, count, samples) =>
      `${!read ? `漏掉 ${label}` : !label ? `多出 ${read}` : `${label} 被读成 ${read}`}，在 ${formatCount(samples)} 个样本中共 ${formatCount(count)} 次`,
  },
});
