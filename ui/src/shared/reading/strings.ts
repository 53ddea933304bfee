import { defineStrings, formatCount, plural } from "../../i18n";

export const strings = defineStrings({
  en: {
    reader: "The built-in reader",
    intro:
      "It reads each image once, on this computer. Every word of a label then has its place on the image, and the pixels have a say in every doubt.",
    read: "Read the images",
    fetchAndRead: "Fetch the models and read",
    counts: (read: number, images: number) =>
      read === images
        ? "Every image has been read."
        : `${formatCount(read)} of ${plural(images, "image")} read`,
    willFetch:
      "The reader needs two models, about 31 MB together. They are fetched once, from PaddlePaddle’s repository on Hugging Face.",
    modelsIn: (folder: string) => `The models are in ${folder}`,
    useFolder: "Use a folder of models…",
    folder: "Folder of models",
    folderHint: "For a computer with no network. It holds a detector and a recogniser, as ONNX.",
    doneReading: (read: number, failed: number) =>
      `Read ${plural(read, "image")}.${failed > 0 ? ` ${formatCount(failed)} could not be read.` : ""}`,
    reviewSuspects: "Review suspects",
    details: "Details",
    draftTitle: "Draft labels",
    draftIntro: (count: number) =>
      `Gives ${plural(count, "unlabelled image")} a label to correct. Drafts count as model-made until someone approves or edits them, and one undo takes them all back.`,
    source: "Draft from",
    draft: "Draft",
    fetchAndDraft: "Fetch the models and draft",
    doneDrafting: (drafted: number, left: number) =>
      `Drafted ${plural(drafted, "label")}.${left > 0 ? ` ${formatCount(left)} left unlabelled.` : ""}`,
    reviewDrafts: "Review drafts",
    offerDrafts: (count: number) =>
      `${plural(count, "image")} ${count === 1 ? "has" : "have"} no label. The built-in reader or a run can draft them.`,
    offerReading: (count: number) =>
      `${plural(count, "image")} ${count === 1 ? "has" : "have"} not been read. Reading puts each word on the image, and finds wrong labels with no runs.`,
  },
  zh: {
    reader: "内置识别器",
    intro:
      "它在本机把每张图片识别一次。之后标注中的每个词都能在图片上定位，每个疑点也都会参考图片本身。",
    read: "识别图片",
    fetchAndRead: "下载模型并识别",
    counts: (read, images) =>
      read === images
        ? "所有图片都已识别。"
        : `已识别 ${formatCount(read)} / ${formatCount(images)} 张图片`,
    willFetch:
      "识别器需要两个模型，共约 31 MB，只需从 Hugging Face 上 PaddlePaddle 的仓库下载一次。如需使用镜像，请设置环境变量 HF_ENDPOINT。",
    modelsIn: (folder) => `模型位于 ${folder}`,
    useFolder: "使用已有的模型文件夹…",
    folder: "模型文件夹",
    folderHint: "适用于无法联网的电脑。文件夹中应有 ONNX 格式的检测模型和识别模型各一个。",
    doneReading: (read, failed) =>
      `已识别 ${formatCount(read)} 张图片。${failed > 0 ? `${formatCount(failed)} 张未能识别。` : ""}`,
    reviewSuspects: "审核可疑标注",
    details: "详情",
    draftTitle: "起草标注",
    draftIntro: (count) =>
      `为 ${formatCount(count)} 张未标注的图片生成可供修改的标注。草稿在通过或修改前都记为模型生成，撤销一次即可全部收回。`,
    source: "草稿来源",
    draft: "起草",
    fetchAndDraft: "下载模型并起草",
    doneDrafting: (drafted, left) =>
      `已起草 ${formatCount(drafted)} 条标注。${left > 0 ? `${formatCount(left)} 个样本仍未标注。` : ""}`,
    reviewDrafts: "审核草稿",
    offerDrafts: (count) =>
      `${formatCount(count)} 张图片还没有标注，可由内置识别器或某个模型起草。`,
    offerReading: (count) =>
      `${formatCount(count)} 张图片尚未识别。识别后每个词都能在图片上定位，没有模型也能发现错误标注。`,
  },
});
