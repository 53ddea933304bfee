import { defineStrings } from "../../i18n";

export const strings = defineStrings({
  en: {
    title: "Labelling guide",
    sections: {
      guide: "Guide",
      categories: "Categories",
      dimensions: "Dimensions",
      tags: "Error tags",
    },
    noGuide: "This scheme has no guide",
    difficulties: "Difficulties",
    id: "Id",
    weight: "Weight",
    asks: "Asks",
    severe: "severe",
  },
  zh: {
    title: "标注指南",
    sections: { guide: "指南", categories: "类别", dimensions: "评分维度", tags: "错误标签" },
    noGuide: "此方案没有指南",
    difficulties: "难度",
    id: "标识",
    weight: "权重",
    asks: "考察内容",
    severe: "严重",
  },
});
