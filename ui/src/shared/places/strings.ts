import { defineStrings, formatCount } from "../../i18n";

export const strings = defineStrings({
  en: {
    guessed: "The outline is a guess until the image has been read",
    unlabelled: (count: number) =>
      count === 0
        ? "The label has all the text that was read"
        : `Text that the label lacks: ${formatCount(count)} ${count === 1 ? "place" : "places"}`,
    notRead: "This image has not been read yet",
  },
  zh: {
    guessed: "图片识别之前，轮廓只是估计的位置",
    unlabelled: (count) =>
      count === 0 ? "识别到的文字都已在标注中" : `标注中缺少的文字：${formatCount(count)} 处`,
    notRead: "此图片尚未识别",
  },
});
