import type { FindingKind } from "../../api";
import { defineStrings } from "../../i18n";

export const kindStrings = defineStrings<Record<FindingKind, { name: string; advice: string }>>({
  en: {
    missing_image: {
      name: "Missing images",
      advice:
        "If the files have moved, or you have not chosen their folder, relink the folder that holds them.",
    },
    unreadable_image: {
      name: "Unreadable images",
      advice: "Replace the file, or exclude the sample.",
    },
    changed_image: {
      name: "Changed images",
      advice: "Accept the new file, or relink a folder that has the old one.",
    },
    hash_mismatch: {
      name: "Hashes that do not match",
      advice: "The source’s manifest declares other content than was imported.",
    },
    no_label: {
      name: "Samples without a label",
      advice: "Write the label, or exclude the sample.",
    },
    empty_label: {
      name: "Empty labels",
      advice: "Write the label, or waive this if the image has no text.",
    },
    duplicate_id: {
      name: "Duplicate ids",
      advice: "The source gave one id to several samples, or listed one twice.",
    },
    duplicate_image: {
      name: "Duplicate images",
      advice: "The same image counts more than once. Exclude all but one.",
    },
    train_overlap: {
      name: "Images in the training folder",
      advice: "A model trained there has seen the answer. Exclude these samples.",
    },
    missing_records: {
      name: "Runs with missing records",
      advice: "Add the missing records to the run, or hide the run.",
    },
    surplus_records: {
      name: "Runs with surplus records",
      advice: "The run may have been made on another version of the set.",
    },
    mixed_judges: {
      name: "Mixed judges",
      advice: "Scores from different judges cannot be compared. See the Runs screen.",
    },
    different_labels: {
      name: "One image, different labels",
      advice: "Read them against the image, and correct any that is wrong.",
    },
    near_duplicate_image: {
      name: "Near-duplicate images",
      advice:
        "Different files that look alike and have the same label. Exclude any that add nothing.",
    },
    near_train_overlap: {
      name: "Images close to training images",
      advice: "They may be resized or recompressed copies.",
    },
    self_check: {
      name: "Open self-check findings",
      advice: "A model doubts these labels. Correct them, or dismiss its findings.",
    },
  },
  zh: {
    missing_image: {
      name: "图片缺失",
      advice: "如果文件已被移动，或你尚未选择其文件夹，请重新链接它们所在的文件夹。",
    },
    unreadable_image: { name: "图片无法读取", advice: "请更换文件，或剔除该样本。" },
    changed_image: { name: "图片已变化", advice: "请接受新文件，或重新链接含有原图的文件夹。" },
    hash_mismatch: { name: "哈希不符", advice: "源数据的 manifest 所声明的内容与实际导入的不同。" },
    no_label: { name: "没有标注的样本", advice: "请补写标注，或剔除该样本。" },
    empty_label: { name: "标注为空", advice: "请补写标注；如果图片中确实没有文字，可以豁免。" },
    duplicate_id: {
      name: "id 重复",
      advice: "源数据中有多个样本共用一个 id，或同一样本被列出多次。",
    },
    duplicate_image: { name: "图片重复", advice: "同一张图片被重复计分。请保留一个，剔除其余。" },
    train_overlap: {
      name: "与训练集重叠的图片",
      advice: "用该文件夹训练的模型已见过答案。请剔除这些样本。",
    },
    missing_records: { name: "缺少记录的模型", advice: "请为该模型补充记录，或将其隐藏。" },
    surplus_records: { name: "含多余记录的模型", advice: "该模型可能基于数据集的另一个版本。" },
    mixed_judges: { name: "评审不一致", advice: "不同评审给出的分数无法比较。请查看「模型」页。" },
    different_labels: { name: "同一图片的标注不同", advice: "请对照图片检查，改正有误的标注。" },
    near_duplicate_image: {
      name: "近似重复的图片",
      advice: "文件不同，但看起来相同，标注也相同。多余的可以剔除。",
    },
    near_train_overlap: {
      name: "与训练图片近似的图片",
      advice: "它们可能是缩放或重新压缩后的副本。",
    },
    self_check: {
      name: "未处理的自检结果",
      advice: "模型对这些标注存疑。请修正标注，或忽略相应的自检结果。",
    },
  },
});
