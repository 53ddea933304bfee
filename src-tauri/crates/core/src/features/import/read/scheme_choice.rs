//! Choosing the scheme that the workspace has after an import.

use indexmap::IndexMap;

use super::SourceSet;
use crate::base::error::Result;
use crate::base::message::{Notices, localised};
use crate::features::import::WorkspaceBefore;
use crate::model::Kind;
use crate::model::scheme::SchemeFile;

/// The scheme that was asked for, else the workspace's, else the folder's own, else the built-in one that suits the
/// set. It is extended with any category or difficulty that it lacks.
pub(super) fn scheme_for(
    set: &SourceSet,
    asked: Option<SchemeFile>,
    before: &WorkspaceBefore,
    notices: &mut Notices,
) -> Result<SchemeFile> {
    // Those in use, each with the number of the source's samples that have it.
    let uncounted = |ids: &[String]| ids.iter().map(|id| (id.clone(), 0)).collect::<IndexMap<String, usize>>();
    let mut categories = uncounted(&before.slices.0);
    let mut difficulties = uncounted(&before.slices.1);
    let mut is_all_documents = true;
    for sample in set.samples.iter() {
        let (_, sample) = sample?;
        is_all_documents &= sample.kind.is_some_and(Kind::is_of_documents);
        if let Some(id) = sample.category {
            *categories.entry(id).or_default() += 1;
        }
        if let Some(id) = sample.difficulty {
            *difficulties.entry(id).or_default() += 1;
        }
    }
    let base = match (asked, &set.scheme_file) {
        (Some(asked), _) => asked,
        _ if before.has_samples => before.catalog.file.clone(),
        (None, Some(file)) => SchemeFile::read(file)?,
        (None, None) if is_all_documents => SchemeFile::for_documents(),
        (None, None) => {
            let of_each_sample = categories.iter().flat_map(|(id, &count)| std::iter::repeat_n(id.as_str(), count));
            SchemeFile::suited_to(&of_each_sample.collect::<Vec<_>>())
        }
    };
    if is_all_documents && !base.scheme.is_for_documents() {
        let message = localised!(
            "This scheme scores pages, tables and formulas as plain text; `document` does not",
            "此方案把页面、表格和公式当作纯文本计分，`document` 方案则不会"
        );
        notices.add(message, &base.scheme.id);
    }

    let [categories, difficulties] =
        [&categories, &difficulties].map(|counts| Vec::from_iter(counts.keys().map(String::as_str)));
    let extended = base.covering(&categories, &difficulties)?;
    let mut added = Vec::new();
    if base.scheme.weighs_categories() {
        added.extend(extended.scheme.categories[base.scheme.categories.len()..].iter().map(|new| &new.id));
    }
    added.extend(extended.scheme.difficulties[base.scheme.difficulties.len()..].iter().map(|new| &new.id));
    for id in added {
        let message = localised!(
            "Categories and difficulties that the scheme lacked were added, with no weight",
            "方案中原本没有的类别和难度已加入，权重为 0"
        );
        notices.add(message, id);
    }
    Ok(extended)
}
