import { defineStrings, formatCount, plural } from "../i18n";

export const strings = defineStrings({
  en: {
    title: "Export",
    intros: {
      v5: "Writes the corrected set as a v5 folder: images, labels, the runs with your overrides applied, and a list of changes.",
      omnidocbench:
        "Writes the pages as an OmniDocBench file that differs from its source only where it was edited, with the images, the runs and a list of changes.",
      layout:
        "Writes each page’s regions as NaviDC-OCR’s layout lines, with the images and a list of changes.",
    },
    format: "Format",
    formats: { omnidocbench: "OmniDocBench JSON", layout: "Layout lines", v5: "v5 folder" },
    chooseVersion: "Choose the version to export",
    versionHints: {
      current: "The set as it is now. For a release with checksums, freeze a version first.",
      original: "The set as first imported, with none of the corrections.",
      frozen:
        "A release: it adds checksums, a freeze summary and the source’s licence and README, and is the same bytes each time.",
    },
    bySlice: "Sort images into folders",
    bySliceHint: "Each goes in images/<difficulty>/<category>/, following your corrections.",
    folder: "Folder to write",
    folderHint: "It is written whole or not at all.",
    withoutStale: "Leave out stale verdicts",
    withoutStaleHint: "These were given before the label or prediction last changed.",
    preview: "What will be written",
    samples: "Samples",
    rejected: "Rejected, left out",
    runs: "Runs",
    verdicts: "Verdicts",
    overridden: "Overridden",
    stale: "Stale",
    changes: "Changes",
    otherFiles: (count: number) =>
      `This folder holds ${plural(count, "file")} that no export wrote.`,
    overwrite: "Write into it anyway, replacing files of the same name",
    export: "Export",
    done: (count: number, folder: string) => `Exported ${plural(count, "sample")} to ${folder}`,
  },
  zh: {
    title: "导出",
    intros: {
      v5: "将修正后的数据集写成 v5 文件夹：包含图片、标注、已应用改判的运行结果，以及变更清单。",
      omnidocbench:
        "将页面写成 OmniDocBench 文件，只有编辑过的地方与源文件不同；另含图片、运行结果和变更清单。",
      layout: "将每页的区域写成 NaviDC-OCR 的版面行；另含图片和变更清单。",
    },
    format: "格式",
    formats: { omnidocbench: "OmniDocBench JSON", layout: "版面行", v5: "v5 文件夹" },
    chooseVersion: "选择要导出的版本",
    versionHints: {
      current: "数据集当前的状态。如需带校验和的发布包，请先冻结一个版本。",
      original: "首次导入时的数据集，不含任何修正。",
      frozen: "发布包：另含校验和、冻结摘要以及源数据的许可和说明文件，每次导出的内容完全相同。",
    },
    bySlice: "将图片分文件夹存放",
    bySliceHint: "按修正后的难度和类别，存入 images/<难度>/<类别>/。",
    folder: "目标文件夹",
    folderHint: "要么完整写入，要么完全不写。",
    withoutStale: "不导出已过期的评审结果",
    withoutStaleHint: "这些结果是在标注或预测最近一次改动之前给出的。",
    preview: "将要写入的内容",
    samples: "样本",
    rejected: "已剔除，不导出",
    runs: "运行",
    verdicts: "评审结果",
    overridden: "已改判",
    stale: "已过期",
    changes: "变更",
    otherFiles: (count) => `此文件夹中有 ${formatCount(count)} 个并非由导出生成的文件。`,
    overwrite: "仍然写入，并替换同名文件",
    export: "导出",
    done: (count, folder) => `已将 ${formatCount(count)} 个样本导出到 ${folder}`,
  },
});
