//! What an import did to a sample that the workspace had already, and how its report says so.

use crate::base::message::{Localised, localised};

/// In the order of the report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum SampleOutcome {
    Removed,
    DroppedButWorkedOn,
    DroppedButListed,
    DroppedButUnsure,
    Returned,
    StaysRemoved,
    Withdrawn,
    WithdrawnButKept,
    RecordKept,
    Proposed,
    PageKept,
    Conflict,
    Replaced,
}

impl SampleOutcome {
    pub fn message(self) -> Localised {
        match self {
            Self::Removed => localised!(
                "Samples that the source has dropped were removed. They come back when it lists them again",
                "来源已删去的样本已移除。来源再次列出时，它们会恢复"
            ),
            Self::DroppedButWorkedOn => localised!(
                "Samples that the source has dropped were kept, since a person worked on them. Exclude any that should go",
                "来源已删去、但有人处理过的样本已保留。不再需要的请剔除"
            ),
            Self::DroppedButListed => localised!(
                "Samples that the source has dropped were kept, since another source lists them",
                "来源已删去、但其他来源仍列出的样本已保留"
            ),
            Self::DroppedButUnsure => localised!(
                "Samples that the source does not list were kept, since lines were skipped or it now holds another part of the set",
                "来源未列出的样本已保留，因为有行被跳过，或来源现在是数据集的另一部分"
            ),
            Self::Returned => {
                localised!(
                    "Samples that had been removed are back, with their work",
                    "此前移除的样本已恢复，其工作成果仍在"
                )
            }
            Self::StaysRemoved => localised!(
                "Samples of this export that have been removed since were not brought back",
                "此导出中后来已被移除的样本未予恢复"
            ),
            Self::Withdrawn => localised!(
                "Samples in which values that the source has withdrawn were taken back",
                "来源已撤回的值已被清除的样本"
            ),
            Self::WithdrawnButKept => localised!(
                "Samples in which a value or region that the source has withdrawn was kept, since a person worked on it",
                "来源已撤回某个值或区域、但因有人处理过而保留的样本"
            ),
            Self::RecordKept => localised!(
                "Samples that a run's files no longer have keep their earlier prediction and verdict. To drop those, remove the run and add it again",
                "模型文件中不再包含的样本，其原有的预测和评审已保留。如需去掉，请移除该模型后重新添加"
            ),
            Self::Proposed => localised!(
                "Labels that differ from those of another source wait in the proposals queue. To replace those instead, tick “Replace labels that another source gave”",
                "与其他来源不同的标注已放入修订建议队列。如需直接取代，请勾选“取代其他来源给出的标注”"
            )
            .on_command_line(localised!(
                "Labels that differ from those of another source wait in the proposals queue. To replace those instead, say so (`--replace-labels`)",
                "与其他来源不同的标注已放入修订建议队列。如需直接取代，请指明（`--replace-labels`）"
            )),
            Self::PageKept => localised!(
                "Pages that differ from those of another source were left as they are. To replace those, tick “Replace labels that another source gave”",
                "与其他来源不同的页面保持原样。如需取代，请勾选“取代其他来源给出的标注”"
            )
            .on_command_line(localised!(
                "Pages that differ from those of another source were left as they are. To replace those, say so (`--replace-labels`)",
                "与其他来源不同的页面保持原样。如需取代，请指明（`--replace-labels`）"
            )),
            Self::Conflict => localised!(
                "Samples where the file and an edit disagree. The edit stays in use, and the conflicts queue shows both",
                "文件与编辑不一致的样本。编辑仍然生效，可在冲突队列中查看两者"
            ),
            Self::Replaced => {
                localised!(
                    "Samples in which these files replace values imported earlier",
                    "这些文件取代了此前导入的值的样本"
                )
            }
        }
    }
}
