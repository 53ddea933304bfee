import type { ExportFormat, Purpose } from "../../api";
import { defineStrings } from "../../i18n";

type Described = Partial<Record<ExportFormat, [name: string, use: string]>>;

const en: Described = {
  v5: ["Benchmark folder", "Images, labels, runs and changes, as Benchmark v5 lays them out"],
  omnidocbench: ["OmniDocBench JSON", "The pages, changed only where they were edited"],
  layout: ["Layout lines", "Each page’s regions, as NaviDC-OCR reads them"],
  source: ["As it came in", "A copy of the source, with the labels corrected in its own files"],
  patch: ["Patch for the source", "The corrections, for git apply. It shows the earlier text"],
  errata: [
    "Errata list",
    "Each correction with its crop, in Markdown and HTML. It shows the earlier text",
  ],
  imagefolder: ["Hugging Face imagefolder", "Images beside a metadata file, for load_dataset"],
  parquet: ["Hugging Face Parquet", "A few files with the images inside, for the Hub"],
  messages: ["Messages JSONL", "Conversations for ms-swift and LLaMA-Factory"],
  erniekit: ["ERNIEKit", "For fine-tuning PaddleOCR-VL"],
  paddle_rec: ["PaddleOCR rec_gt.txt", "For training PaddleOCR’s text recogniser"],
  tesstrain: ["tesstrain pairs", "For training Tesseract"],
  paddle_label: ["PaddleOCR Label.txt", "For PPOCRLabel, and for training text detection"],
  label_studio: ["Label Studio", "Tasks with their predictions, and a matching config"],
  labelme: ["LabelMe", "A JSON file beside each image; X-AnyLabeling reads it too"],
};

const zh: Described = {
  v5: ["评测集文件夹", "完整的评测集，含模型结果、改判和变更清单"],
  omnidocbench: ["OmniDocBench JSON", "页面数据，只有编辑过的地方与源文件不同"],
  layout: ["版面行", "每页的区域，供 NaviDC-OCR 读取"],
  source: ["按原样返还", "源数据的副本，标注直接在其原有文件中改正"],
  patch: ["源数据补丁", "可用 git apply 应用的修改，其中含有先前的文本"],
  errata: ["勘误表", "每处修改及其裁图，Markdown 和 HTML 各一份，其中含有先前的文本"],
  imagefolder: ["Hugging Face imagefolder", "图片加元数据文件，可用 load_dataset 加载"],
  parquet: ["Hugging Face Parquet", "图片内嵌于少量文件中，便于上传 Hub"],
  messages: ["Messages JSONL", "供 ms-swift 和 LLaMA-Factory 使用的对话"],
  erniekit: ["ERNIEKit", "用于微调 PaddleOCR-VL"],
  paddle_rec: ["PaddleOCR rec_gt.txt", "用于训练 PaddleOCR 的文字识别模型"],
  tesstrain: ["tesstrain 图文对", "用于训练 Tesseract"],
  paddle_label: ["PaddleOCR Label.txt", "用于 PPOCRLabel，也可训练文字检测"],
  label_studio: ["Label Studio", "含预测的任务，以及配套的标注配置"],
  labelme: ["LabelMe", "每张图片一个 JSON 文件，X-AnyLabeling 也能读取"],
};

export const formatStrings = defineStrings({
  en: {
    formats: en,
    purposes: {
      benchmark: "Benchmarks",
      upstream: "Back to the source",
      training: "Training data",
      lines: "Single lines of text",
      annotation: "Annotation tools",
    } satisfies Record<Purpose, string>,
  },
  zh: {
    formats: zh,
    purposes: {
      benchmark: "评测集",
      upstream: "回馈给数据来源",
      training: "训练数据",
      lines: "单行文本",
      annotation: "标注工具",
    },
  },
});
