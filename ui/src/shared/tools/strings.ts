import { defineStrings } from "../../i18n";

export const strings = defineStrings({
  en: {
    pickTool: "Choose a tool",
    edit: "Go to the first field",
    within: "Within",
    folder: "Folder",
    folderHint: "A new or empty folder, or one that this tool wrote before.",
    overwrite: "Write there anyway, replacing earlier output and files of the same name",
    wrote: (samples: number, folder: string) =>
      `Wrote ${samples} ${samples === 1 ? "sample" : "samples"} to ${folder}.`,
    importThem: "Import them",
  },
  zh: {
    pickTool: "选择工具",
    edit: "转到第一个输入框",
    within: "范围",
    folder: "文件夹",
    folderHint: "新的或空的文件夹，或此工具之前写入过的文件夹。",
    overwrite: "仍然写入，并替换之前的输出及同名文件",
    wrote: (samples, folder) => `已将 ${samples} 个样本写入 ${folder}。`,
    importThem: "导入这些样本",
  },
});
