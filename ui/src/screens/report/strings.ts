import { isServed } from "../../platform";
import { defineStrings } from "../../i18n";

export const strings = defineStrings({
  en: {
    open: isServed ? "Download the report" : "Open the report",
    title: "Write reports",
    intro:
      "A page for the leaderboard and one for each run, as HTML and Markdown, with the figures as JSON and CSV.",
    folder: "Folder",
    folderHint: "A new or empty folder, or that of an earlier report.",
    language: "Language",
    private: "The set is private",
    privateHint:
      "Leaves out its images, labels and predictions, and the judge’s reasons. The workspace remembers this.",
    withTexts: "Add every label and prediction",
    withTextsHint:
      "Whoever gets the report then has the answers. Otherwise only a few worst cases show theirs.",
    overwrite: "Write there anyway, replacing an earlier report and files of the same name",
    write: "Write",
    done: (page: string) => `Wrote the reports. They begin at ${page}`,
  },
  zh: {
    open: isServed ? "下载报告" : "打开报告",
    title: "生成报告",
    intro: "为排行榜和每个模型各生成一页 HTML 与 Markdown 报告，并附 JSON 与 CSV 数据。",
    folder: "文件夹",
    folderHint: "新的或空的文件夹，也可以是之前报告所在的文件夹。",
    language: "语言",
    private: "数据集不公开",
    privateHint: "报告中不含图片、标注、预测和评审理由。工作区会记住此选择。",
    withTexts: "附带全部标注和预测",
    withTextsHint: "收到报告的人将得到全部答案。否则只有少数最差样本会显示文本。",
    overwrite: "仍然写入，并替换之前的报告及同名文件",
    write: "生成",
    done: (page) => `报告已生成，首页为 ${page}`,
  },
});
