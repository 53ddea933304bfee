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
    folder: "Folder",
    folderHint: "A new or empty folder, or one that this tool wrote before.",
    overwrite: "Write there anyway, replacing earlier output and files of the same name",
    wrote: (samples: number, folder: string) =>
      `Wrote ${samples} ${samples === 1 ? "sample" : "samples"} to ${folder}.`,
    importThem: "Import them",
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
    folder: "文件夹",
    folderHint: "新的或空的文件夹，或此工具之前写入过的文件夹。",
    overwrite: "仍然写入，并替换之前的输出及同名文件",
    wrote: (samples, folder) => `已将 ${samples} 个样本写入 ${folder}。`,
    importThem: "导入这些样本",
  },
});
