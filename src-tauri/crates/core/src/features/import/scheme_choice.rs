//! The scheme that an import leaves the workspace with.

use indexmap::IndexMap;

use super::source::Source;
use crate::base::error::Result;
use crate::base::message::{Notices, localised};
use crate::model::scheme::SchemeFile;

/// The one asked for, else the workspace's, else the folder's own, else the built-in one that suits the set.
/// `in_use` is the scheme of a workspace that has samples, and `slices` are their categories and difficulties.
pub(super) fn scheme_for(
    source: &Source,
    asked: Option<SchemeFile>,
    in_use: Option<&SchemeFile>,
    slices: (Vec<String>, Vec<String>),
    notices: &mut Notices,
) -> Result<SchemeFile> {
    let counted = |kept: Vec<String>| kept.into_iter().map(|id| (id, 0)).collect::<IndexMap<_, usize>>();
    let (mut used, mut has_documents) = ([counted(slices.0), counted(slices.1)], true);
    for sample in source.samples.iter() {
        let (_, sample) = sample?;
        has_documents &= sample.kind.is_some_and(crate::Kind::is_of_documents);
        for (counts, id) in used.iter_mut().zip([sample.category, sample.difficulty]) {
            id.into_iter().for_each(|id| *counts.entry(id).or_default() += 1);
        }
    }
    let [categories, difficulties] = used.each_ref().map(|ids| ids.keys().map(String::as_str).collect::<Vec<_>>());
    let base = match (asked.or(in_use.cloned()), &source.scheme) {
        (Some(given), _) => given,
        (None, Some(file)) => SchemeFile::read(file)?,
        (None, None) if has_documents => SchemeFile::for_documents(),
        (None, None) => {
            let of_each_sample = used[0].iter().flat_map(|(id, &count)| std::iter::repeat_n(id.as_str(), count));
            SchemeFile::suited_to(&of_each_sample.collect::<Vec<_>>())
        }
    };
    if has_documents && !base.scheme.is_for_documents() {
        notices.add(
            localised!(
                "This scheme scores pages, tables and formulas as plain text; `document` does not",
                "此方案把页面、表格和公式当作纯文本计分，`document` 方案则不会"
            ),
            &base.scheme.id,
        );
    }
    let file = base.covering(&categories, &difficulties)?;
    let added = file.scheme.categories[base.scheme.categories.len()..]
        .iter()
        .map(|added| &added.id)
        .filter(|_| base.scheme.weighs_categories());
    for id in added.chain(file.scheme.difficulties[base.scheme.difficulties.len()..].iter().map(|added| &added.id)) {
        notices.add(
            localised!(
                "Categories and difficulties that the scheme lacked were added, with no weight",
                "方案中原本没有的类别和难度已加入，权重为 0"
            ),
            id,
        );
    }
    Ok(file)
}
