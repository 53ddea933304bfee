//! Lint: faults that show in a label alone, such as a model's preamble, a code fence or mixed indentation.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::text::{TAB_WIDTH, width};
use super::{Doubt, DoubtKind, characters, encoding};
use crate::comparison::Comparison;

static PREAMBLE: LazyLock<Regex> = LazyLock::new(|| {
    let english = concat!(
        r"(?:(?:sure|certainly|of course|okay|ok)[,.!] *)?",
        r"(?:(?:here(?: is|['’]s| are)|below is|the following is)\b.{0,60}\b(?:text|transcription|code|content|result|output)s?\b",
        r"|the (?:text|code|content) (?:in|from|of) (?:the|this) (?:image|picture|screenshot)",
        r"|the (?:image|picture|screenshot) (?:contains|shows|reads|says)",
        r"|(?:extracted|transcribed|recogni[sz]ed) text|ocr result)"
    );
    let chinese = concat!(
        r"(?:(?:好的|当然)[，,。！!] *)?",
        r"(?:(?:以下|下面)[是为].{0,20}(?:图|识别|提取|转录).{0,20}(?:文字|文本|内容|代码|结果)",
        r"|(?:以下|下面)[是为](?:文字|文本)|(?:图片?|截图)中的?(?:文字|文本|内容|代码)|(?:OCR ?)?识别(?:结果|出的文字))"
    );
    let ending = r"(?:[^\n:：]{0,60}[:：](?:\s*\n| *)|[^\n]{0,30}[.。]\s*\n)";
    Regex::new(&format!(r"(?i)\A\s*(?:{english}|{chinese}){ending}")).expect("the pattern is valid")
});

/// The findings that the comparison rules do not ignore, in no particular order. They may overlap.
pub fn find(label: &str, comparison: &Comparison) -> Vec<Doubt> {
    let mut findings = encoding::find(label);
    let is_undamaged = |found: &Doubt| !findings.iter().any(|damage| damage.overlaps(found));
    findings.extend(Vec::from_iter(characters::find(label).into_iter().filter(is_undamaged)));
    let preamble = PREAMBLE.find(label).filter(|found| found.end() < label.len()).map(|found| found.range());
    let mut body_start = 0;
    if let Some(span) = preamble {
        body_start = span.end;
        findings.push(Doubt::new(DoubtKind::Preamble, span, String::new(), 5.0));
    }
    for span in fence(label, body_start) {
        findings.push(Doubt::new(DoubtKind::Fence, span, String::new(), 5.0));
    }
    findings.extend(mixed_indentation(label));
    not_ignored(findings, label, comparison)
}

/// Leaves out the findings that the comparison rules ignore.
pub fn not_ignored(mut findings: Vec<Doubt>, label: &str, comparison: &Comparison) -> Vec<Doubt> {
    if !comparison.is_exact() && !findings.is_empty() {
        let counted = comparison.chars_as_written(label);
        findings.retain(|finding| {
            let from = counted.partition_point(|&(at, _)| at < finding.span.start);
            let written: String =
                counted[from..].iter().take_while(|(at, _)| *at < finding.span.end).map(|(_, c)| c).collect();
            let (written, proposed) = (written.as_str(), comparison.fold(&finding.alternative));
            !(written.is_empty() || written == proposed || finding.alternative.is_empty() && written.trim().is_empty())
        });
    }
    findings
}

/// The kinds of finding that so many labels have that they must be meant, such as a fence around all code.
pub fn conventions<'a>(labels: impl Iterator<Item = &'a str>) -> Vec<DoubtKind> {
    const FEWEST: usize = 10;
    let findings: Vec<Vec<Doubt>> = labels.map(|label| find(label, &Comparison::default())).collect();
    let is_meant = |kind: &DoubtKind| {
        let count = findings.iter().filter(|found| found.iter().any(|finding| finding.kind == *kind)).count();
        count >= FEWEST && count * 2 > findings.len()
    };
    [DoubtKind::Fence, DoubtKind::FullWidth, DoubtKind::MixedIndentation].into_iter().filter(is_meant).collect()
}

/// The byte ranges of a code fence around everything from `start` on, or of either half of one. Fences further in are
/// Markdown that the image shows.
fn fence(label: &str, start: usize) -> Vec<Range<usize>> {
    let body = label[start..].trim();
    let is_fence = |line: &str| {
        let language = line.trim().trim_start_matches('`');
        line.trim().starts_with("```") && !language.contains(['`', ' '])
    };
    let (Some((first, _)), Some((before_last, last))) = (body.split_once('\n'), body.rsplit_once('\n')) else {
        return Vec::new();
    };
    let (opens, closes) = (is_fence(first), last.trim() == "```");
    let inner = body.lines().filter(|line| is_fence(line)).count() - usize::from(opens) - usize::from(closes);
    let names_markdown = ["md", "markdown"].contains(&first.trim().trim_start_matches('`'));
    if inner > 0 && !(opens && closes && names_markdown) {
        return Vec::new();
    }
    let offset = label.len() - label[start..].trim_start().len();
    let opening = start..offset + first.len() + 1;
    let closing = (offset + before_last.trim_end_matches('\r').len()).max(if opens { opening.end } else { 0 })
        ..offset + body.len();
    [opens.then_some(opening), closes.then_some(closing)].into_iter().flatten().collect()
}

/// The lines that indent with tabs where most use spaces, or the reverse.
fn mixed_indentation(label: &str) -> Vec<Doubt> {
    let mut indents: Vec<(usize, &str)> = Vec::new();
    let mut start = 0;
    for line in label.split_inclusive('\n') {
        let rest = line.trim_start_matches([' ', '\t']);
        if rest.len() < line.len() && !rest.trim().is_empty() {
            indents.push((start, &line[..line.len() - rest.len()]));
        }
        start += line.len();
    }
    let tabbed = indents.iter().filter(|(_, indent)| indent.starts_with('\t')).count();
    let uses_tabs = tabbed * 2 > indents.len();
    let finding = |&(start, indent): &(usize, &str)| {
        // Spaces after tabs, or too few for a level, align text and are no level of their own.
        let is_odd = if uses_tabs {
            indent.contains(" \t") || indent.starts_with(' ') && indent.len() >= TAB_WIDTH
        } else {
            indent.contains('\t')
        };
        let tabs = if uses_tabs { width(indent) / TAB_WIDTH } else { 0 };
        let alternative = "\t".repeat(tabs) + &" ".repeat(width(indent) - tabs * TAB_WIDTH);
        is_odd.then(|| Doubt::new(DoubtKind::MixedIndentation, start..start + indent.len(), alternative, 2.0))
    };
    indents.iter().filter_map(finding).collect()
}
