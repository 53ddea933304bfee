//! What the commands that import print.

use errata_core::import::{ImportReport, PlanRow};

use crate::cli::text::{counted, row, table};

pub fn import_text(verb: &str, report: &ImportReport) -> String {
    let mut counts = format!("{} new, {} labelled", report.new_samples, report.labelled);
    let shown_unless_zero = [
        (report.removed_samples, "removed"),
        (report.withdrawn, "with values withdrawn"),
        (report.proposed, "with a proposal"),
    ];
    for (count, what) in shown_unless_zero {
        if count > 0 {
            counts += &format!(", {count} {what}");
        }
    }
    let samples = counted(report.samples, "sample");
    let text = format!("{verb} {samples} ({counts}) under the scheme {}.\n{}", report.scheme, runs_text(report));
    text.trim_end().into()
}

pub fn runs_text(report: &ImportReport) -> String {
    let mut parts = Vec::new();
    if !report.runs.is_empty() {
        let rows = report.runs.iter().map(|run| {
            let mut cells = row(&run.name, [run.predictions, run.verdicts, run.unmatched].map(|n| n.to_string()));
            if run.is_new {
                cells.push("new".into());
            }
            cells
        });
        parts.push(table(&["run", ">predictions", ">verdicts", ">unmatched", ""], rows));
    }
    if report.changes == 0 {
        parts.push("The workspace had all of it already.".into());
    }
    parts.join("\n")
}

pub fn plan_text(plan: &[PlanRow]) -> String {
    let rows = plan.iter().map(|part| {
        let role = format!("{:?}", part.role).to_lowercase();
        let count = part.count.map(|count| count.to_string()).unwrap_or_default();
        row(&part.path, [role, count, part.example.clone().unwrap_or_default(), part.evidence.en.clone()])
    });
    table(&["path", "role", ">images", "example", "why"], rows)
}
