import { defineStrings } from "../../i18n";

export const strings = defineStrings({
  en: {
    title: "Data engine",
    tools: {
      parse: "Two-stage parsing",
      check: "Self-check",
      pairs: "Damaged pairs",
      capture: "Camera captures",
      charts: "Charts",
      targets: "Training targets",
      rewards: "Rewards",
    },
    seed: "Seed",
    anotherSeed: "Next seed",
  },
  zh: {
    title: "数据引擎",
    tools: {
      parse: "两阶段解析",
      check: "渲染自检",
      pairs: "错误样本对",
      capture: "模拟拍摄",
      charts: "图表合成",
      targets: "训练目标",
      rewards: "奖励函数",
    },
    seed: "随机种子",
    anotherSeed: "下一个种子",
  },
});
