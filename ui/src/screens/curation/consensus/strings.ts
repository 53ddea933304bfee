import { defineStrings, formatCount, plural } from "../../../i18n";

export const strings = defineStrings({
  en: {
    intro:
      "The runs vote on each image that has no label, and a vote on which they agree enough becomes its label. Runs can share a mistake, so such labels are marked model-made until a person approves them, in exports too.",
    allLabelled: "Every image has a label",
    allLabelledHint: "A vote needs unlabelled images and at least two runs.",
    needsRuns: "A vote needs two runs",
    needsRunsHint: "Add the predictions of at least two models for the unlabelled images.",
    method: "Vote",
    methodHints: {
      spans:
        "Each stretch of text goes to the reading with the most trusted votes. A page is voted region by region.",
      whole: "The prediction closest to all the others is taken as it is.",
    },
    threshold: "Least confidence",
    passing: (passing: number, of: number) =>
      `${formatCount(passing)} of ${plural(of, "unlabelled image")} ${passing === 1 ? "passes" : "pass"}`,
    unvoted: (count: number) => `${formatCount(count)} with too few predictions to vote`,
    bin: (range: string, count: number) => `${range}: ${plural(count, "image")}`,
    noneWithin: "No unlabelled image within the filter has two predictions to vote with.",
    apply: "Label the images that pass",
    label: (count: number) => `Label ${plural(count, "image")}`,
    done: (count: number) => `Gave ${plural(count, "image")} a model-made label.`,
    borderline: "Those that only just pass",
    borderlineHint: "If these are not good enough, raise the threshold.",
    nonePass: "The runs agree that much on no image. Lower the threshold to see the first to pass.",
    emptyVote: "The vote is for an empty label.",
    noImage: "The image cannot be shown.",
    modelMade: (count: number) => `Review ${plural(count, "model-made label")}`,
    rest: (count: number) => `Review ${plural(count, "unlabelled image")}`,
  },
  zh: {
    intro:
      "各模型对每张没有标注的图片投票，一致度足够高的结果即成为标注。多个模型可能犯同样的错误，因此这类标注在人工通过之前都标记为“模型生成”，导出时也是如此。",
    allLabelled: "每张图片都已有标注",
    allLabelledHint: "导入没有标注的图片和至少两个模型，即可投票生成标注。",
    needsRuns: "投票至少需要两个模型",
    needsRunsHint: "请为未标注的图片添加至少两个模型的预测。",
    method: "投票方式",
    methodHints: {
      spans: "每个文本片段采用可信票数最多的读法。页面按区域逐个投票。",
      whole: "原样采用与其他预测最接近的那一条。",
    },
    threshold: "最低一致度",
    passing: (passing, of) => `${formatCount(of)} 张未标注图片中有 ${formatCount(passing)} 张达标`,
    unvoted: (count) => `${formatCount(count)} 张因预测太少而无法投票`,
    bin: (range, count) => `${range}：${formatCount(count)} 张图片`,
    noneWithin: "筛选范围内没有具备两条预测、可供投票的未标注图片。",
    apply: "为达标的图片生成标注",
    label: (count) => `标注 ${formatCount(count)} 张图片`,
    done: (count) => `已为 ${formatCount(count)} 张图片生成标注，并标记为“模型生成”。`,
    borderline: "达标者中一致度最低的",
    borderlineHint: "如果这些还不够好，请调高阈值。",
    nonePass: "没有投票达到这个一致度。调低阈值即可看到最先达标的样本。",
    emptyVote: "投票结果为空标注。",
    noImage: "无法显示图片。",
    modelMade: (count) => `审核 ${formatCount(count)} 条模型生成的标注`,
    rest: (count) => `审核 ${formatCount(count)} 张未标注的图片`,
  },
});
