//! Writes the verdict's reason: the worst faults first, in English and Simplified Chinese.

use super::Evidence;
use super::content::{Kind, Misreading};

const MOST_CLAUSES: usize = 4;
const LONGEST_QUOTE: usize = 12;

type Clause = (String, String);

pub fn explain(evidence: &Evidence) -> (String, String) {
    let mut clauses = [gross_faults(evidence), content_faults(evidence), layout_faults(evidence)].concat();
    if clauses.is_empty() {
        clauses.push(fixed("matches the label", "与标注一致"));
    }
    let (english, chinese): (Vec<_>, Vec<_>) = clauses.into_iter().take(MOST_CLAUSES).unzip();
    let mut english = english.join("; ");
    english[..1].make_ascii_uppercase();
    (english, chinese.join("；"))
}

fn fixed(english: &str, chinese: &str) -> Clause {
    (english.into(), chinese.into())
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn gross_faults(evidence: &Evidence) -> Vec<Clause> {
    let framing = &evidence.framing;
    let faults = [
        (framing.refused, "refuses to transcribe", "拒绝转写"),
        (evidence.is_empty() && !framing.refused, "nothing is transcribed", "没有转写任何内容"),
        (evidence.repeats(), "repeats itself", "输出反复重复"),
        (evidence.invents(), "mostly text that is not in the label", "大部分内容不在标注中"),
        (framing.explained, "adds an explanation", "附加了解释性文字"),
        (framing.wrapped, "wrapped in a fence or tag", "多了代码围栏或标签"),
    ];
    faults.into_iter().filter(|&(applies, ..)| applies).map(|(_, english, chinese)| fixed(english, chinese)).collect()
}

fn content_faults(evidence: &Evidence) -> Vec<Clause> {
    let content = &evidence.content;
    let unread = evidence.percent_unread();
    let mut clauses = Vec::new();
    if evidence.is_empty() {
        return clauses;
    }
    if evidence.changes_code() {
        let count = content.code_lines;
        let english = format!("{} of code dropped, added or rewritten", counted(count, "line"));
        clauses.push((english, format!("{count} 行代码被增删或改写")));
    } else if evidence.is_cut_short() {
        clauses.push((format!("stops early, {unread}% is missing"), format!("提前结束，缺失 {unread}%")));
    } else if unread >= 10 {
        clauses.push((format!("{unread}% missing or garbled"), format!("{unread}% 的内容缺失或无法辨认")));
    }
    let unread_is_told = !clauses.is_empty();
    if evidence.moved_lines > 0 {
        let count = evidence.moved_lines;
        clauses.push((format!("{} out of order", counted(count, "line")), format!("{count} 行顺序错误")));
    } else if evidence.is_out_of_order() {
        clauses.push(fixed("some text is out of order", "部分内容顺序错误"));
    }
    clauses.extend(misreadings(&content.misreadings));
    if let count @ 1.. = content.missing + content.replaced
        && !unread_is_told
    {
        let english = format!("{} missing or garbled", counted(count, "character"));
        clauses.push((english, format!("{count} 个字符缺失或无法辨认")));
    }
    if content.extra > 0 && !evidence.invents() && !evidence.repeats() && !evidence.changes_code() {
        clauses.push((counted(content.extra, "stray character"), format!("多出 {} 个字符", content.extra)));
    }
    clauses
}

/// A clause that counts the misreadings and quotes one of the worst.
fn misreadings(all: &[Misreading]) -> Option<Clause> {
    let example = all.iter().min_by_key(|one| {
        let (wanted, read) = (one.wanted.chars().count(), one.read.chars().count());
        (!one.breaking, wanted.min(read) == 0, wanted.max(read), one.kind != Kind::Symbol)
    })?;
    let (wanted, read) = (quoted(&example.wanted), quoted(&example.read));
    let (english, chinese) = match (example.wanted.as_str(), example.read.as_str()) {
        (" ", _) => fixed("a space dropped", "漏掉空格"),
        (_, " ") => fixed("a space added", "多出空格"),
        (_, "") => (format!("{wanted} dropped"), format!("漏掉 {wanted}")),
        ("", _) => (format!("{read} added"), format!("多出 {read}")),
        _ => (format!("{wanted} as {read}"), format!("{wanted} 识别为 {read}")),
    };
    let count = all.len();
    let (how_many, chinese_noun) = match all.iter().all(|one| one.kind == example.kind).then_some(example.kind) {
        Some(Kind::Symbol) => (format!("{} misread", counted(count, "symbol")), "符号"),
        Some(Kind::Word) => (format!("{} in words", counted(count, "misreading")), "文字"),
        Some(Kind::Number) => (format!("{} in numbers or paths", counted(count, "misreading")), "数字或路径"),
        None => (counted(count, "misreading"), ""),
    };
    Some((format!("{how_many} ({english})"), format!("{count} 处{chinese_noun}识别错误（{chinese}）")))
}

fn quoted(text: &str) -> String {
    let shown: String = text.chars().take(LONGEST_QUOTE).collect();
    let more = if shown.len() < text.len() { "…" } else { "" };
    if shown.contains('`') { format!("“{shown}{more}”") } else { format!("`{shown}{more}`") }
}

fn layout_faults(evidence: &Evidence) -> Vec<Clause> {
    let layout = &evidence.layout;
    let indentation = evidence.layout.indentation;
    let on_lines = |count: usize, english: &str, chinese: &str| {
        let english = format!("{english} on {count} of {}", counted(layout.lines, "line"));
        (count > 0).then(|| (english, format!("{} 行中有 {count} 行{chinese}", layout.lines)))
    };
    let nesting = if evidence.loses_indentation() {
        on_lines(indentation.lost, "indentation lost", "缩进丢失")
    } else {
        on_lines(indentation.misnested, "nesting wrong", "缩进层级错误")
            .or_else(|| on_lines(indentation.resized, "indentation of another width", "缩进宽度不同"))
    };
    let clauses = [
        nesting,
        on_lines((layout.joined + layout.split).min(layout.lines), "line breaks wrong", "换行错误"),
        on_lines(layout.columns_lost, "columns lost", "列对齐丢失"),
        on_lines(layout.respaced, "spacing differs", "空格不同"),
        evidence.has_many_blank_lines().then(|| fixed("many blank lines differ", "多处空行不同")),
    ];
    clauses.into_iter().flatten().collect()
}
