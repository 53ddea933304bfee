import { defineStrings } from "../../../../i18n";

export const strings = defineStrings({
  en: {
    tools: "Tools",
    newClass: "Class of the new region",
    unpaired: "unpaired",
    predicted: "Dashed: the run’s regions, each with its IoU.",
    selectHint: "Click a region to select it, or choose a tool to draw one.",
    noPredicted: "This run has no regions here.",
    hints: {
      select: "~ lost under a tenth · ! lost more · ✕ unmatched",
      box: "Drag from corner to corner.",
      polygon: "Click each corner, then the first again or Enter.",
      trace: "Drag around the region.",
      retrace: "Drag around the region to replace its outline.",
      split: "Drag a line across it, or move this one with the arrows and press Enter.",
    },
    handleHint:
      "Drag to reshape; with Ctrl a box’s corner moves alone.\nDouble-click to add or remove a corner.",
  },
  zh: {
    tools: "工具",
    newClass: "新区域的类别",
    unpaired: "未配对",
    predicted: "虚线为模型的区域，数字为其 IoU。",
    selectHint: "单击区域以选择，或选择工具绘制新区域。",
    noPredicted: "此模型在这里没有区域。",
    hints: {
      select: "~ 失分不足一成 · ! 失分更多 · ✕ 未匹配",
      box: "从一角拖到对角。",
      polygon: "依次单击各顶点，再单击起点或按 Enter。",
      trace: "沿区域边缘拖动一圈。",
      retrace: "沿区域边缘拖动一圈，以替换其轮廓。",
      split: "拖出一条穿过区域的线，或用方向键移动这条线后按 Enter。",
    },
    handleHint: "拖动以调整形状；按住 Ctrl 可单独移动矩形的一角。\n双击可添加或删除顶点。",
  },
});
