//! Findings about labels, ids and runs.

use indexmap::{IndexMap, IndexSet};

use super::FindingKind::*;
use super::{Finding, ResultFacts, SampleFacts};
use crate::base::error::Result;
use crate::base::message::localised;
use crate::model::log::{BatchKind, Field};
use crate::model::stored::Surplus;
use crate::model::{Catalog, RULES_MODEL, Run};

pub(super) fn findings(samples: &[SampleFacts], catalog: &Catalog) -> Result<Vec<Finding>> {
    let mut findings: Vec<Finding> = samples.iter().flat_map(of_sample).collect();
    let mut claims: IndexMap<&String, Vec<&SampleFacts>> = IndexMap::new();
    for sample in samples.iter().filter(|sample| !came_with_a_made_id(sample)) {
        claims.entry(sample.declared.id.as_ref().unwrap_or(&sample.id)).or_default().push(sample);
    }
    claims.retain(|_, samples| samples.len() > 1);
    for (id, samples) in claims {
        let count = samples.len();
        findings.push(Finding::new(
            DuplicateId,
            samples.iter().map(|sample| sample.id.clone()).collect(),
            id,
            localised!("{count} samples came with the id `{id}`", "{count} 个样本导入时的 id 都是 `{id}`"),
        ));
    }
    for (index, run) in catalog.shown_runs().enumerate() {
        findings.extend(
            of_run(samples, catalog, index, run)?
                .into_iter()
                .map(|finding| Finding { run: Some(run.name.clone()), ..finding }),
        );
    }
    findings.extend(of_groups(catalog));
    findings.extend(of_self_check(samples));
    Ok(findings)
}

/// Whether the id that the sample could not have was one that Errata made from its file's name. Nothing is then wrong
/// with the source. Format 3 did not record who gave an id, so the name has to fit too.
fn came_with_a_made_id(SampleFacts { declared, image, .. }: &SampleFacts) -> bool {
    let fits_the_name = |id: &String| format!("/{}.", image.path).contains(&format!("/{id}."));
    !declared.is_id_stated && declared.id.as_ref().is_some_and(fits_the_name)
}

fn of_self_check(samples: &[SampleFacts]) -> Option<Finding> {
    let doubted = samples.iter().filter(|sample| !sample.open_findings.is_empty());
    let (ids, keys): (Vec<String>, Vec<_>) = doubted.map(|sample| (sample.id.clone(), &sample.open_findings)).unzip();
    let count = ids.len();
    let total = samples.len();
    let message = localised!(
        "the self-check fails or doubts {count} of {total} samples",
        "{total} 个样本中有 {count} 个自检未通过或存疑"
    );
    (count > 0).then(|| Finding::new(SelfCheck, ids, keys, message))
}

fn of_sample(sample: &SampleFacts) -> Vec<Finding> {
    let declared = &sample.declared;
    let conditions = [
        (sample.is_blank.is_none(), NoLabel, localised!("there is no label yet", "尚无标注")),
        (sample.is_blank == Some(true), EmptyLabel, localised!("the label is empty", "标注为空")),
        (
            declared.is_listed_twice,
            DuplicateId,
            localised!("one file lists this image more than once", "同一文件多次列出了这张图片"),
        ),
        (
            declared.annotation_sha256.is_some(),
            HashMismatch,
            localised!(
                "the annotation does not have the SHA-256 that the manifest declares",
                "标注文件与 manifest 声明的 SHA-256 不符"
            ),
        ),
    ];
    let conditions = conditions.into_iter().filter(|(holds, ..)| *holds);
    conditions.map(|(_, kind, message)| Finding::new(kind, vec![sample.id.clone()], "label", message)).collect()
}

/// The findings about one run. `index` is its place among the runs shown.
fn of_run(samples: &[SampleFacts], catalog: &Catalog, index: usize, run: &Run) -> Result<Vec<Finding>> {
    let name = &run.name;
    let total = samples.len();
    let mut findings = Vec::new();
    let those = |holds: fn(&ResultFacts) -> bool| {
        let ids: Vec<String> =
            samples.iter().filter(|sample| holds(&sample.results[index])).map(|sample| sample.id.clone()).collect();
        (!ids.is_empty()).then_some((ids.len(), ids))
    };
    if let Some((count, ids)) = those(|result| !result.is_predicted) {
        let message = localised!(
            "{name} has no prediction for {count} of {total} samples",
            "{name} 缺少 {total} 个样本中 {count} 个的预测"
        );
        findings.push(Finding::new(MissingRecords, ids, (&run.id, "predictions"), message));
    }
    if let Some((count, ids)) = those(|result| result.is_predicted && result.lacks_verdict) {
        let message =
            localised!("{name} has no verdict on {count} of its predictions", "{name} 有 {count} 条预测没有评审");
        findings.push(Finding::new(MissingRecords, ids, (&run.id, "verdicts"), message));
    }
    if let Some(Surplus { count, example }) = catalog.log.read(&Field::Surplus.of(&run.id))? {
        let message = localised!(
            "{name} came with records for no sample: {count} in all, such as {example}",
            "{name} 有 {count} 条记录不对应任何样本，如 {example}"
        );
        findings.push(Finding::new(SurplusRecords, Vec::new(), (&run.id, count), message));
    }
    // A second opinion that someone asked for in Errata is intended, unlike mixed judges in an imported file.
    let is_asked_for = |key: &str| {
        let first = catalog.log.history(&Field::Judge(key.to_owned()).of(&run.id)).0.first();
        run.primary.as_deref() != Some(key) && first.is_some_and(|edit| edit.batch.kind == BatchKind::Job)
    };
    let judges = run.judges.keys().map(String::as_str);
    let judges: Vec<&str> = judges.filter(|&key| key != RULES_MODEL && !is_asked_for(key)).collect();
    if judges.len() > 1 {
        let listed = judges.join(", ");
        let primary = run.primary.as_deref().unwrap_or_default();
        let message = localised!(
            "{name} has verdicts from several judges ({listed}); only those of {primary} count",
            "{name} 含有多个评审（{listed}）的结果，只有 {primary} 的计入分数"
        );
        findings.push(Finding::new(MixedJudges, Vec::new(), (&run.id, &judges), message));
    }
    Ok(findings)
}

/// A finding for each prompt group whose runs have different judges.
fn of_groups(catalog: &Catalog) -> Vec<Finding> {
    let mut groups: IndexMap<&String, IndexSet<String>> = IndexMap::new();
    for run in catalog.shown_runs().filter(|run| !run.diagnostic) {
        groups
            .entry(&run.prompt_group)
            .or_default()
            .extend(run.primary.as_ref().and_then(|key| run.judges.get(key)).map(|judge| judge.key()));
    }
    let finding = |(group, judges): (&String, IndexSet<String>)| {
        let listed = Vec::from_iter(judges).join(", ");
        let message = localised!(
            "the runs of {group} have different judges ({listed}), so they cannot be ranked together",
            "{group} 中各模型的评审不同（{listed}），无法一起排名"
        );
        Finding::new(MixedJudges, Vec::new(), (group, &listed), message)
    };
    groups.into_iter().filter(|(_, judges)| judges.len() > 1).map(finding).collect()
}
