//! Prose as against code: telling the two apart, and the diff by whole words that suits prose.

use crate::diff::Piece;

/// Whether a text has the signs or the indentation of code. Blank text has neither.
pub fn looks_like_code(text: &str) -> bool {
    let visible = text.chars().filter(|c| !c.is_whitespace()).count();
    let signs = text.chars().filter(|c| "{}()[]<>=_\\|/".contains(*c)).count();
    let lines = || text.lines().filter(|line| !line.trim().is_empty());
    let indented = lines().filter(|line| line.starts_with("  ") || line.starts_with('\t')).count();
    25 * signs > visible || (signs > 0 && 3 * indented > lines().count())
}

/// Whether a character can be inside a word. Scripts that have no spaces have no words here, so their diffs stay by
/// character.
fn is_in_word(c: char) -> bool {
    let is_unspaced = matches!(c, '\u{e00}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{3001}'..='\u{9fff}')
        || matches!(c, '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{323af}');
    // Accents, the joiners, and the vowel signs and viramas of the Indic scripts.
    let is_mark =
        matches!(c, '\u{300}'..='\u{36f}' | '\u{200c}'..='\u{200d}' | '\u{900}'..='\u{963}' | '\u{966}'..='\u{dff}');
    !is_unspaced && (c.is_alphanumeric() || is_mark)
}

fn is_inside_a_word(text: &str, at: usize) -> bool {
    text[..at].ends_with(is_in_word) && text[at..].starts_with(is_in_word)
}

/// Cuts the parts of words off both ends of an equal piece, so that a hunk beside it can take them.
fn with_ends_apart(piece: Piece) -> Vec<Piece> {
    if piece.left != piece.right {
        return vec![piece];
    }
    let after_head = piece.left.trim_start_matches(is_in_word);
    let middle = after_head.trim_end_matches(is_in_word);
    let parts = [&piece.left[..piece.left.len() - after_head.len()], middle, &after_head[middle.len()..]];
    let equal = |text: &str| Piece { left: text.into(), right: text.into(), ignored: false };
    parts.into_iter().filter(|text| !text.is_empty()).map(equal).collect()
}

/// The same diff, with each hunk grown until neither of its ends is inside a word.
pub fn by_word(pieces: Vec<Piece>) -> Vec<Piece> {
    let left: String = pieces.iter().map(|piece| &*piece.left).collect();
    let right: String = pieces.iter().map(|piece| &*piece.right).collect();
    let is_hunk = |piece: &Piece| piece.left != piece.right && !piece.ignored;
    let append = |last: &mut Piece, piece: Piece| {
        let has_hunk = is_hunk(last) || is_hunk(&piece);
        last.left += &piece.left;
        last.right += &piece.right;
        last.ignored = !has_hunk && last.left != last.right;
    };

    let mut words: Vec<Piece> = Vec::new();
    let (mut in_left, mut in_right) = (0, 0);
    for piece in pieces.into_iter().flat_map(with_ends_apart) {
        let continues_a_word = is_inside_a_word(&left, in_left) || is_inside_a_word(&right, in_right);
        in_left += piece.left.len();
        in_right += piece.right.len();
        match words.last_mut() {
            Some(last) if continues_a_word => append(last, piece),
            _ => words.push(piece),
        }
    }
    let mut joined: Vec<Piece> = Vec::new();
    for piece in words {
        match joined.last_mut() {
            Some(last) if last.left == last.right && piece.left == piece.right => append(last, piece),
            _ => joined.push(piece),
        }
    }
    joined
}

#[cfg(test)]
mod tests {
    use rand::seq::IndexedRandom;
    use rand::{Rng, SeedableRng};

    use super::*;
    use crate::diff::diff;

    fn shown(left: &str, right: &str) -> String {
        let piece = |piece: Piece| match piece.left == piece.right {
            true => piece.left,
            false => format!("[{}>{}]", piece.left, piece.right),
        };
        by_word(diff(left, right)).into_iter().map(piece).collect()
    }

    #[test]
    fn a_hunk_covers_whole_words() {
        assert_eq!(shown("we should go", "we shall go"), "we [should>shall] go");
        assert_eq!(shown("come to day, then", "come today, then"), "come [to day>today], then");
        assert_eq!(shown("كتاب جديد", "كتب جديد"), "[كتاب>كتب] جديد");
        assert_eq!(shown("नमस्ते दुनिया", "नमस्के दुनिया"), "[नमस्ते>नमस्के] दुनिया");
    }

    #[test]
    fn signs_and_chinese_characters_stay_by_themselves() {
        assert_eq!(shown("yes and no", "yes, and no"), "yes[>,] and no");
        assert_eq!(shown("库存不足了", "库存下足了"), "库存[不>下]足了");
    }

    #[test]
    fn the_pieces_still_make_up_both_texts() {
        let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        for _ in 0..300 {
            let [left, right]: [String; 2] = [(); 2].map(|()| {
                let length = rng.random_range(0..20);
                (0..length).map(|_| *["a", "b", "é", " ", ",", "\n", "\r\n", "字"].choose(&mut rng).unwrap()).collect()
            });
            let pieces = by_word(diff(&left, &right));
            assert_eq!(pieces.iter().map(|piece| &*piece.left).collect::<String>(), left);
            assert_eq!(pieces.iter().map(|piece| &*piece.right).collect::<String>(), right);
        }
    }

    #[test]
    fn code_is_told_by_its_signs_or_its_indentation() {
        assert!(looks_like_code("total = sum(prices)"));
        assert!(looks_like_code("def first_of_all_the_ones_there_are:\n    pass\n    return the answer"));
        assert!(!looks_like_code(
            "Dear Sir,\nI write (in haste) to say that the goods arrived on Monday, as you had promised."
        ));
        assert!(!looks_like_code("    春眠不觉晓，\n    处处闻啼鸟。"));
    }
}
