//! Detects and strips framing: refusals, explanations and code fences around a model's transcription.

use super::ngrams::NGrams;
use super::visible::VisibleChars;

const REFUSALS: &[&str] = &[
    "i'm sorry",
    "i am sorry",
    "sorry, i",
    "sorry, but",
    "i apologize",
    "i cannot",
    "i can't",
    "i can not",
    "i couldn't",
    "i could not",
    "i'm unable",
    "i am unable",
    "i'm not able",
    "i am not able",
    "i don't see",
    "unable to transcribe",
    "unable to recognize",
    "no text",
    "no readable text",
    "no legible text",
    "too blurry",
    "抱歉",
    "对不起",
    "我无法",
    "我不能",
    "无法识别",
    "无法辨认",
    "未识别到",
    "未检测到文",
    "没有文字",
    "看不清",
];
const EXPLANATIONS: &[&str] = &[
    "here is ",
    "here's ",
    "here are ",
    "below is ",
    "the image ",
    "this image ",
    "the screenshot ",
    "this screenshot ",
    "the picture ",
    "the text in ",
    "the text reads",
    "this code ",
    "the code above",
    "the code defines",
    "the code shows",
    "this snippet",
    "transcription:",
    "extracted text",
    "explanation:",
    "let me know",
    "hope this helps",
    "please note",
    "以下是",
    "下面是",
    "内容如下",
    "结果如下",
    "文字如下",
    "代码如下",
    "识别结果",
    "图片中",
    "图中",
    "截图中",
    "这张图",
    "该图",
    "这段代码",
    "该代码",
    "上述代码",
    "如需",
    "希望对你",
    "希望对您",
];
const WRAPPING_TAGS: &[&str] = &["code", "pre", "text", "ocr", "output", "result", "answer", "transcription"];
/// The most characters in a refusal. A longer reply has done more than refuse.
const LONGEST_REFUSAL: usize = 600;

#[derive(Default)]
pub struct Framing {
    pub wrapped: bool,
    pub explained: bool,
    pub refused: bool,
}

/// Whether a prediction declines to transcribe. An empty `label` stands for one that is not known.
pub(crate) fn is_refusal(label: &str, prediction: &str) -> bool {
    if prediction.trim().is_empty() || prediction.chars().count() > LONGEST_REFUSAL {
        return false;
    }
    let folded = fold(prediction);
    // Nothing is left of a refusal once it has been stripped.
    REFUSALS.iter().any(|cue| contains_cue(&folded, cue))
        && strip(label, &VisibleChars::of(label), prediction).1.is_empty()
}

/// Returns the framing that was found, and the prediction without it. Nothing that the label also has counts as
/// framing.
pub fn strip(label: &str, label_chars: &VisibleChars, prediction: &str) -> (Framing, String) {
    let mut framing = Framing::default();
    let folded = fold(prediction);
    let label_folded: String = fold(label).split_whitespace().collect();
    let cues_not_in_label = |cues: &[&'static str]| -> Vec<&'static str> {
        let in_label = |cue: &str| label_folded.contains(&cue.replace(' ', ""));
        cues.iter().copied().filter(|cue| contains_cue(&folded, cue) && !in_label(cue)).collect()
    };
    let ngrams = std::cell::LazyCell::new(|| NGrams::of(&label_chars.chars, 4));
    let from_label = |text: &str| ngrams.percent_found(&VisibleChars::of(text).chars);

    let refusals = cues_not_in_label(REFUSALS);
    if !refusals.is_empty() && prediction.chars().count() <= LONGEST_REFUSAL && from_label(prediction) < 25 {
        // Saying that a blank image has no text is right, though it is not a transcription.
        framing.refused = label_chars.len() > 0;
        framing.explained = label_chars.len() == 0;
        return (framing, String::new());
    }

    let cues = [refusals, cues_not_in_label(EXPLANATIONS)].concat();
    let mut lines = Vec::new();
    for (line, folded) in prediction.split('\n').zip(folded.split('\n')) {
        if !cues.iter().any(|cue| contains_cue(folded, cue)) {
            lines.push(line);
            continue;
        }
        // The transcription may follow on the same line.
        let (remark, rest) = line.split_once([':', '：']).unwrap_or((line, ""));
        if from_label(rest) >= 50 && from_label(remark) < 50 {
            framing.explained = true;
            lines.push(rest.trim_start());
        } else if from_label(line) < 50 {
            framing.explained = true;
        } else {
            lines.push(line);
        }
    }
    framing.wrapped = unwrap(&mut lines, label);
    (framing, lines.join("\n"))
}

fn fold(text: &str) -> String {
    text.to_ascii_lowercase().replace('’', "'")
}

/// Whether the cue occurs, and not as the end of a longer word.
fn contains_cue(folded: &str, cue: &str) -> bool {
    let starts_word = |at: usize| !cue.is_ascii() || !folded[..at].ends_with(|c: char| c.is_ascii_alphanumeric());
    folded.contains(cue) && folded.match_indices(cue).any(|(at, _)| starts_word(at))
}

/// Removes the fences and tags that the label has no counterpart for, outermost first. Returns whether there were any.
fn unwrap(lines: &mut Vec<&str>, label: &str) -> bool {
    let mut wrappers: Vec<usize> = (0..lines.len()).filter(|&at| is_wrapping(lines[at])).collect();
    let surplus = wrappers.len().saturating_sub(label.split('\n').filter(|line| is_wrapping(line)).count());
    let opens = wrappers.first().is_some_and(|&first| lines[..first].iter().all(|line| line.trim().is_empty()));
    let leading = if opens { surplus.div_ceil(2) } else { surplus / 2 };
    wrappers.drain(leading..wrappers.len() - (surplus - leading));
    let mut numbers = 0..;
    lines.retain(|_| numbers.next().is_some_and(|at| wrappers.binary_search(&at).is_err()));

    // A short reply may be wrapped within its one line.
    let mut filled = lines.iter_mut().filter(|line| !line.trim().is_empty());
    if let (Some(line), None) = (filled.next(), filled.next())
        && !label.contains('`')
        && line.trim().starts_with('`')
        && line.trim().ends_with('`')
    {
        *line = line.trim().trim_matches('`');
        return true;
    }
    surplus > 0
}

fn is_wrapping(line: &str) -> bool {
    let line = line.trim();
    let language = line.trim_start_matches('`');
    let fence = line.starts_with("```") && language.trim().chars().all(|c| c.is_alphanumeric() || "+#-_".contains(c));
    let tag = line.strip_prefix('<').and_then(|rest| rest.strip_suffix('>'));
    fence || tag.is_some_and(|name| WRAPPING_TAGS.contains(&name.trim_start_matches('/')))
}
