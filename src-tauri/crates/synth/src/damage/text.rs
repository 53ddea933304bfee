//! Damage to text: misread characters and omissions.

use std::ops::Range;

use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::{Change, quoted, spliced};

/// Groups of characters that are read for one another.
const ALIKE: &str = "0689 17 358 27 49 0O 1l 5S 8B 2Z ceo aou nhm il tf uv vy gq bh pq rn sz kx wv dq ji CG OQD EF MN PR \
                     UVY IT HK 己已巳 未末 土士 人入八 日曰目白 大太犬 天夭夫 千干于 王玉主 问间 午牛 力刀 今令 \
                     木本术 休体 候侯 析折拆 历厉 治冶 待侍持 第弟 为办 同问 的约 是足 在存 有右 中申 了子 不下";
/// For a Han character that is in no group.
const HAN: &str = "的是在有和中大为上个国我以要他时来用们生到作地于出就分对成会可";

/// The byte ranges of tags, entities and LaTeX commands, and of each other character.
pub(super) fn tokens(markup: &str) -> Vec<Range<usize>> {
    let (mut tokens, mut at) = (Vec::new(), 0);
    while let Some(first) = markup[at..].chars().next() {
        let rest = &markup[at + first.len_utf8()..];
        let run = |is_in: fn(char) -> bool| rest.find(|next| !is_in(next)).unwrap_or(rest.len());
        let closed = |end: usize, by: char| if end > 0 && rest[end..].starts_with(by) { end + 1 } else { 0 };
        let more = match first {
            '\\' => run(|next| next.is_ascii_alphabetic()).max(rest.chars().next().map_or(0, char::len_utf8)),
            '&' => closed(run(|next| next.is_ascii_alphanumeric() || next == '#'), ';'),
            '<' => closed(run(|next| next.is_ascii_alphanumeric() || " /=\"'".contains(next)), '>'),
            _ => 0,
        };
        tokens.push(at..at + first.len_utf8() + more);
        at += first.len_utf8() + more;
    }
    tokens
}

fn is_han(character: char) -> bool {
    ('\u{3400}'..='\u{9fff}').contains(&character)
}

fn misreading(right: char, markup: &str, rng: &mut ChaCha8Rng) -> Option<char> {
    let groups = ALIKE.split_whitespace().filter(|group| group.contains(right));
    let mut others: Vec<char> = groups.flat_map(str::chars).collect();
    if others.is_empty() {
        others = match right {
            'a'..='z' => ('a'..='z').collect(),
            'A'..='Z' => ('A'..='Z').collect(),
            _ if is_han(right) => HAN.chars().collect(),
            _ => markup.chars().filter(|other| other.is_alphanumeric()).collect(),
        };
    }
    others.retain(|other| *other != right);
    others.choose(rng).copied()
}

/// Replaces one to three letters or digits with others.
pub(super) fn misread(markup: &str, rng: &mut ChaCha8Rng) -> Change<String> {
    let spots: Vec<(usize, char)> = (tokens(markup).into_iter())
        .filter_map(|token| Some((token.start, markup[token].chars().next().filter(|it| it.is_alphanumeric())?)))
        .collect();
    let count = rng.random_range(1..=(1 + spots.len() / 40).min(3));
    let mut chosen: Vec<(usize, char)> = spots.choose_multiple(rng, count).copied().collect();
    chosen.sort_unstable();
    let (mut changed, mut said) = (markup.to_owned(), Vec::new());
    for (at, right) in chosen.into_iter().rev() {
        let wrong = misreading(right, markup, rng)?;
        let end = at + right.len_utf8();
        changed = spliced(&changed, at..end, &wrong.to_string());
        let is_near = |next: &char| next.is_alphanumeric();
        let reach = if is_han(right) { 2 } else { 12 };
        let before: usize = markup[..at].chars().rev().take_while(is_near).take(reach).map(char::len_utf8).sum();
        let (before, after) = (&markup[at - before..at], markup[end..].chars().take_while(is_near).take(reach));
        let after: String = after.collect();
        said.insert(0, format!("“{before}{wrong}{after}” should be “{before}{right}{after}”"));
    }
    (!said.is_empty()).then(|| (changed, said.join(", and ") + "."))
}

/// Removes a line, or some consecutive words or Han characters. Something is always left.
pub(super) fn omitted(markup: &str, rng: &mut ChaCha8Rng) -> Change<String> {
    let mut units: Vec<&str> = markup.split_inclusive('\n').collect();
    let mut longest = 1;
    if units.len() < 3 || rng.random_bool(0.5) {
        units = markup.split_inclusive(|last: char| last.is_whitespace() || is_han(last)).collect();
        if units.len() < 2 {
            units = tokens(markup).into_iter().map(|token| &markup[token]).collect();
        }
        longest = (units.len() / 4).clamp(1, 20);
    }
    if units.len() < 2 {
        return None;
    }
    let length = rng.random_range(longest.div_ceil(3)..=longest);
    let first = rng.random_range(0..=units.len() - length);
    let gone = units[first..first + length].concat();
    let kept = units[..first].concat() + &units[first + length..].concat();
    let is_fair = !gone.trim().is_empty() && !kept.trim().is_empty() && gone.matches('$').count().is_multiple_of(2);
    is_fair.then(|| (kept, format!("{} is missing.", quoted(&gone))))
}
