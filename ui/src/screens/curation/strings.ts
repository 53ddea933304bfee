import { defineStrings } from "../../i18n";

export const strings = defineStrings({
  en: {
    title: "Labels",
    tools: {
      suspects: "Suspects and spot check",
      replace: "Find and replace",
      proposals: "Proposals",
      consensus: "Labels by vote",
      agreement: "Agreement",
      confusions: "Confusions",
    },
    methods: { spans: "Span by span", whole: "Whole prediction" },
    move: { down: "Move down", up: "Move up", left: "Move left", right: "Move right" },
    undo: "Undo",
    reviewThem: "Review them",
    addRun: "Add a run",
    open: (sample: string) => `Review ${sample}`,
  },
  zh: {
    title: "标注",
    tools: {
      suspects: "可疑标注与抽查",
      replace: "查找和替换",
      proposals: "修订建议",
      consensus: "投票生成标注",
      agreement: "一致性",
      confusions: "字符混淆",
    },
    methods: { spans: "逐片段", whole: "整条预测" },
    move: { down: "下移", up: "上移", left: "左移", right: "右移" },
    undo: "撤销",
    reviewThem: "审核这些样本",
    addRun: "添加模型",
    open: (sample) => `审核 ${sample}`,
  },
});
