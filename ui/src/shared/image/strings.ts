import { defineStrings } from "../../i18n";

export const strings = defineStrings({
  en: {
    image: "Image",
    missing: "The image is missing",
    broken: "The image cannot be read",
    too_large: "The image is too large to show",
    not_chosen: "The image lies in a folder that you have not chosen",
    allow: "Allow this folder",
    hint: "Wheel zooms · drag or Shift+wheel moves",
  },
  zh: {
    image: "图片",
    missing: "找不到图片",
    broken: "图片无法读取",
    too_large: "图片过大，无法显示",
    not_chosen: "图片位于你未选择的文件夹中",
    allow: "允许读取此文件夹",
    hint: "滚轮缩放 · 拖动或 Shift+滚轮平移",
  },
});
