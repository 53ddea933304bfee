import { defineStrings } from "../../i18n";

export const strings = defineStrings({
  en: {
    addRun: "Add a run",
    judgeByRules: "Mark with the built-in judge",
    judgeByRulesHint:
      "Derives marks and tags from the differences to the label. It needs no server.",
    judged: (name: string) => `The built-in judge has marked ${name}`,
  },
  zh: {
    addRun: "添加模型",
    judgeByRules: "用内置评审打分",
    judgeByRulesHint: "根据预测与标注的差异给出评分和错误标签，无需服务器。",
    judged: (name) => `内置评审已为 ${name} 打分`,
  },
});
