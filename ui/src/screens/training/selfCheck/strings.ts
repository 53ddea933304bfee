import { defineStrings, plural, formatCount } from "../../../i18n";

export const strings = defineStrings({
  en: {
    intro:
      "Each label is drawn as a picture, and a vision model compares that with the original: a page’s layout, then each of its regions. What fails or is in doubt joins the suspects. The model may propose a correction, and never changes a label.",
    counts: {
      passed: "Passed",
      failed: "Failed",
      doubtful: "Doubtful",
      dismissed: "Dismissed",
      stale: "Stale",
      unchecked: "Unchecked",
    },
    start: "Check labels…",
    review: "Review the suspects",
    measuring: "How much does the checker catch?",
    measuringIntro:
      "General models miss most errors. Measuring asks about approved labels, about half of them damaged on purpose, and stores nothing. A doubt counts as flagged.",
    measure: "Measure…",
    measuredBy: (model: string, answers: number) => `${model}, ${plural(answers, "answer")}`,
    unanswered: "Some questions got no answer, and are not counted. Jobs has the reasons.",
    elements: { all: "All", layout: "Layout", text: "Text", table: "Table", formula: "Formula" },
    caught: "Errors caught",
    falseAlarms: "False alarms",
    flagged: "Flagged",
    share: "Share",
    interval: "95% interval",
    named: "Right kind",
  },
  zh: {
    intro:
      "把每个标注渲染成图片，由视觉模型与原图对照：页面先查版面，再逐个检查区域。未通过或存疑的进入可疑标注队列。模型可以提出修正，但不会改动标注。",
    counts: {
      passed: "通过",
      failed: "未通过",
      doubtful: "存疑",
      dismissed: "已忽略",
      stale: "已过期",
      unchecked: "未检查",
    },
    start: "开始自检…",
    review: "审核可疑标注",
    measuring: "自检模型能发现多少错误？",
    measuringIntro:
      "通用模型会漏掉大多数错误。测量时抽取已通过的标注，对其中约一半人为制造错误，结果不保存。存疑也算作标出。",
    measure: "测量…",
    measuredBy: (model, answers) => `${model}，${formatCount(answers)} 条回答`,
    unanswered: "有些问题没有得到回答，未计入结果。原因见“任务”。",
    elements: { all: "全部", layout: "版面", text: "文本", table: "表格", formula: "公式" },
    caught: "发现的错误",
    falseAlarms: "误报",
    flagged: "标出",
    share: "比例",
    interval: "95% 区间",
    named: "类型正确",
  },
});
