import { defineStrings } from "../../../i18n";

export const strings = defineStrings({
  en: {
    intro:
      "The reward that a trainer gets for a rollout, from 0 to 1. A malformed answer scores low, and never stops the training.",
    task: "Task",
    tasks: { text: "Text: 1 − NED", table: "Table: TEDS", formula: "Formula: CDM" },
    gt: "Reference",
    pred: "The model’s answer",
    reward: "Reward",
    command: "A trainer keeps this command open, and writes it a line for each rollout:",
  },
  zh: {
    intro: "训练框架为每次采样得到的奖励，范围 0 到 1。格式错误的回答只会得低分，不会中断训练。",
    task: "任务",
    tasks: { text: "文本：1 − NED", table: "表格：TEDS", formula: "公式：CDM" },
    gt: "参考答案",
    pred: "模型的回答",
    reward: "奖励",
    command: "训练框架保持此命令运行，每次采样向它写入一行：",
  },
});
