import { defineStrings, formatCount, plural } from "../../../i18n";

export const strings = defineStrings({
  en: {
    suspects: "Suspects",
    suspectsIntro:
      "Labels that the image or the runs speak against, or that hold invisible or look-alike characters, the likeliest mistakes first. Nothing changes until you accept it.",
    reviewSuspects: "Review suspects",
    suspectCount: (count: number) =>
      count === 0 ? "No label is in doubt." : `${plural(count, "label")} in doubt`,
    spotCheck: "Spot check",
    spotCheckIntro:
      "Fixing only what the runs dispute misses the mistakes they share. Check labels drawn at random to learn how many are still wrong: correct each if need be, then approve it, send it back or exclude it.",
    size: "Size",
    draw: "Draw a spot check",
    drawAgain: "Draw a new spot check",
    drawHint: "From the labels that no spot check has checked yet.",
    freshSeed: "random",
    noLabels: "There are no labels to draw from yet.",
    confirmTitle: "Replace the spot check?",
    confirm: (checked: number, drawn: number) =>
      `You have checked ${formatCount(checked)} of its ${plural(drawn, "label")}. A new draw starts the count and the estimate again. Your corrections and approvals stay.`,
    replace: "Replace it",
    start: "Start checking",
    resume: "Go on checking",
    progress: (checked: number, drawn: number) =>
      `${formatCount(checked)} of ${formatCount(drawn)} checked`,
    drawnWith: (seed: number) => `seed ${seed}`,
    seeWrong: (count: number) => `See the ${formatCount(count)} found wrong`,
    noEstimate: "The estimate appears once you have checked a label.",
    about: (count: number) =>
      `About ${plural(count, "label")} ${count === 1 ? "is" : "are"} still wrong`,
    upTo: (count: number) => `Up to ${plural(count, "label")} may still be wrong`,
    exactly: (count: number) =>
      count === 0
        ? "No label is still wrong"
        : `${plural(count, "label is", "labels are")} still wrong`,
    between: (low: number, high: number) =>
      `With 95% confidence, between ${formatCount(low)} and ${formatCount(high)}.`,
    allChecked: "Every label was checked, so this is a count and not an estimate.",
    rate: (wrong: number, checked: number, rate: string, low: string, high: string) =>
      `Of ${formatCount(checked)} checked, ${formatCount(wrong)} ${wrong === 1 ? "was" : "were"} wrong: ${rate} (95% interval ${low} to ${high}). Checking more narrows the range.`,
  },
  zh: {
    suspects: "可疑标注",
    suspectsIntro:
      "与图片或多个模型不符的标注，以及含有不可见或形近字符的标注，最可能出错的排在最前。未经你接受，不会有任何改动。",
    reviewSuspects: "审核可疑标注",
    suspectCount: (count) =>
      count === 0 ? "没有可疑的标注。" : `${formatCount(count)} 条标注存疑`,
    spotCheck: "抽查",
    spotCheckIntro:
      "只修正模型有异议之处，会漏掉它们共同的错误。检查随机抽取的标注，可以估计还有多少标注有误：如有需要先改正，再通过、退回返工或剔除。",
    size: "数量",
    draw: "抽取样本",
    drawAgain: "重新抽取",
    drawHint: "从尚未抽查过的标注中抽取。",
    freshSeed: "随机",
    noLabels: "还没有可供抽取的标注。",
    confirmTitle: "替换当前抽查？",
    confirm: (checked, drawn) =>
      `当前抽查的 ${formatCount(drawn)} 条标注中，你已检查 ${formatCount(checked)} 条。重新抽取后，进度和估计将从头开始；已做的修正和审核会保留。`,
    replace: "替换",
    start: "开始检查",
    resume: "继续检查",
    progress: (checked, drawn) => `已检查 ${formatCount(checked)} / ${formatCount(drawn)}`,
    drawnWith: (seed) => `种子 ${seed}`,
    seeWrong: (count) => `查看 ${formatCount(count)} 条有误的标注`,
    noEstimate: "检查一条标注后即可看到估计。",
    about: (count) => `约有 ${formatCount(count)} 条标注仍然有误`,
    upTo: (count) => `可能仍有至多 ${formatCount(count)} 条标注有误`,
    exactly: (count) => (count === 0 ? "已没有错误的标注" : `${formatCount(count)} 条标注仍然有误`),
    between: (low, high) =>
      `在 95% 的置信水平下，有 ${formatCount(low)} 到 ${formatCount(high)} 条。`,
    allChecked: "所有标注都已检查，因此这是确数而非估计。",
    rate: (wrong, checked, rate, low, high) =>
      `已检查的 ${formatCount(checked)} 条中有 ${formatCount(wrong)} 条有误，占 ${rate}（95% 区间为 ${low} 到 ${high}）。检查得越多，范围越窄。`,
  },
});
