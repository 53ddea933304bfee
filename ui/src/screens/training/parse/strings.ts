import { defineStrings, formatCount, plural } from "../../../i18n";

export const strings = defineStrings({
  en: {
    intro:
      "A served NaviDC-OCR, or a model with its prompts, finds a page’s layout and then reads each region by itself. Two runs or more vote on a draft for you to correct.",
    steps: {
      pages: {
        title: "Bring pages",
        hint: "Import a folder of images, and say that they show whole pages.",
        action: "Import…",
      },
      parse: {
        title: "Parse them",
        hint: "One run for each model. Try one page first, to see its regions and Markdown.",
        action: "Parse…",
      },
      draft: {
        title: "Draft by consensus",
        hint: "It needs unlabelled pages and two runs. A draft is model-made until you approve it.",
        action: "Draft pages",
      },
    },
    unlabelled: (count: number) => `${formatCount(count)} unlabelled`,
    runs: (count: number) => plural(count, "run"),
    preview: (sample: string) => `What the runs would draft for ${sample}`,
  },
  zh: {
    intro:
      "已部署的 NaviDC-OCR（或使用相同提示词的模型）先分析页面版面，再逐个识别区域。两个或更多模型可以投票生成草稿，供你校对。",
    steps: {
      pages: {
        title: "导入页面",
        hint: "导入一个图片文件夹，并将图片内容选为“整页文档”。",
        action: "导入…",
      },
      parse: {
        title: "解析页面",
        hint: "可先试一页，查看其区域和 Markdown。",
        action: "解析…",
      },
      draft: {
        title: "投票生成草稿",
        hint: "需要未标注的页面和两个模型。草稿在人工通过前标记为“模型生成”。",
        action: "生成草稿",
      },
    },
    unlabelled: (count) => `${formatCount(count)} 个未标注`,
    runs: (count) => `${formatCount(count)} 个模型`,
    preview: (sample) => `各模型将为 ${sample} 生成的草稿`,
  },
});
