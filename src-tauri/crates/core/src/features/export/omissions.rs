//! Notices about what a workspace has and an export does not carry, so that nobody loses it unawares by importing an export.

use super::Selection;
use crate::base::message::{Notices, localised};
use crate::model::Catalog;
use crate::model::log::{Field, NULL};

/// Notes that the set is private, and that its random draws stay behind.
///
/// The draws are noted only if `is_whole_set`: that format has the verdicts and statuses, so it could pass for a full copy.
pub(super) fn note_privacy_and_draws(catalog: &Catalog, workspace: &str, is_whole_set: bool, notices: &mut Notices) {
    for (slot, _) in catalog.log.histories().filter(|(_, history)| history.value() != NULL) {
        let message = match slot.field {
            Field::Private => localised!(
                "The set is private. An export has all its images and texts, and a workspace imported from it is private too",
                "该数据集已设为私有。导出包含其全部图片和文本，由导出内容导入的工作区同样是私有的"
            ),
            Field::Audit(_) | Field::SpotCheck if is_whole_set => localised!(
                "Random draws for an audit or a spot check stay in this workspace. One imported from the export has no estimates from them",
                "审计和抽检的随机抽样只保留在本工作区。由导出内容导入的工作区没有据此得出的估计"
            ),
            _ => continue,
        };
        notices.add(message, catalog.run_by_id(&slot.run).map_or(workspace, |run| &run.name));
    }
}

/// Notes each run that is left out because it is hidden, or was removed after the freeze.
pub(super) fn note_hidden_runs(selection: &Selection, now: &Catalog, notices: &mut Notices) {
    for run in selection.hidden_runs() {
        let message = if now.has_removed(&run.id) {
            localised!("Runs that were removed after the freeze were left out", "冻结后已移除的模型未导出")
        } else {
            localised!(
                "Hidden runs were left out. Show a run to export it",
                "已隐藏的模型未导出。如需导出，请先将其显示"
            )
        };
        notices.add(message, &run.name);
    }
}
