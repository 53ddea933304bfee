import { defineStrings } from "../../i18n";

export const strings = defineStrings({
  en: {
    title: "Back up the workspace",
    intro:
      "Writes a checked copy with every label, run and edit. Images stay where they are, and the copy finds them there.",
    destination: "Folder or new file",
    hint: "In a folder, the copy is named by the date and time. No file is ever replaced.",
    besideWorkspace: "Beside the workspace",
    action: "Back up",
    done: (path: string) => `Wrote and checked ${path}`,
    restore: {
      title: "Restore a backup",
      intro:
        "Puts a checked copy of the backup in the workspace’s place. What it replaces is kept beside it, under another name.",
      workspace: "Workspace to replace",
      backup: "Backup",
      action: "Restore",
      done: "Restored.",
      kept: (path: string) => `Restored. What it replaced is kept as ${path}`,
    },
    notSaved: "Errata saves nothing more to this file.",
  },
  zh: {
    title: "备份工作区",
    intro: "生成一份经过校验的副本，包含全部标注、模型和修改。图片保留在原处，副本仍能找到它们。",
    destination: "文件夹或新文件",
    hint: "选择文件夹时，副本以日期和时间命名。不会覆盖任何文件。",
    besideWorkspace: "工作区所在的文件夹",
    action: "备份",
    done: (path) => `已写入并校验 ${path}`,
    restore: {
      title: "恢复备份",
      intro: "用经过校验的备份副本替换工作区。被替换的文件会改名后保留在旁边。",
      workspace: "要替换的工作区",
      backup: "备份",
      action: "恢复",
      done: "已恢复。",
      kept: (path) => `已恢复。被替换的文件保留为 ${path}`,
    },
    notSaved: "Errata 不会再向此文件保存任何内容。",
  },
});
