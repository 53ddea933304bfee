//! For tests: the textbook edit distance, and seeded texts on which every faster algorithm is compared with it.

/// The Wagner–Fischer algorithm, one row at a time.
pub fn distance(ours: &[char], theirs: &[char]) -> usize {
    let mut row: Vec<usize> = (0..=theirs.len()).collect();
    for (i, a) in ours.iter().enumerate() {
        let mut diagonal = std::mem::replace(&mut row[0], i + 1);
        for (j, b) in theirs.iter().enumerate() {
            let best = (diagonal + usize::from(a != b)).min(row[j] + 1).min(row[j + 1] + 1);
            diagonal = std::mem::replace(&mut row[j + 1], best);
        }
    }
    row[theirs.len()]
}

/// Pairs of texts without white space, with their distance. One text is the other with a long stretch cut from its
/// start, its end or its middle, and with a few small errors. These are often at the very ends, so that skipping a
/// common prefix or suffix does not simplify the case.
pub fn cut_pairs(count: usize) -> impl Iterator<Item = (Vec<char>, Vec<char>, usize)> {
    let mut rng = fastrand::Rng::with_seed(1);
    let letters: Vec<char> = "ab置écdefghijklmnopqrstuvwxyz配".chars().collect();
    (0..count).map(move |_| {
        let letters = &letters[..rng.usize(2..=letters.len())];
        let whole: Vec<char> = (0..rng.usize(70..1100)).map(|_| letters[rng.usize(..letters.len())]).collect();
        let most = if rng.bool() { 140.min(whole.len()) } else { whole.len() };
        let kept = rng.usize(8..most);
        let head = [0, kept, rng.usize(..kept)][rng.usize(..3)];
        let mut cut = [&whole[..head], &whole[whole.len() - (kept - head)..]].concat();
        for _ in 0..rng.usize(0..6) {
            let at = [0, cut.len() - 1, rng.usize(..cut.len())][rng.usize(..3)];
            match rng.usize(..3) {
                0 => cut[at] = '错',
                1 => cut.insert(at, '错'),
                _ => _ = cut.remove(at),
            }
        }
        let expected = distance(&whole, &cut);
        if rng.bool() { (whole, cut, expected) } else { (cut, whole, expected) }
    })
}

#[test]
fn page_scores_rewards_and_alignments_equal_the_table() {
    use crate::align::{align, edit_count, first_copy};
    use crate::api::{self, reward};
    use crate::document::page::{Block, MatchKind, Truth};

    for (ours, theirs, expected) in cut_pairs(300) {
        let [label, prediction] = [&ours, &theirs].map(String::from_iter);
        let edit_ratio = expected as f64 / ours.len().max(theirs.len()) as f64;
        let is_near = |found: f64, wanted: f64| (found - wanted).abs() < 1e-9;
        assert!(is_near(reward(MatchKind::Text, &label, &prediction), 1.0 - edit_ratio), "{label} {prediction}");

        // A table of one cell has two elements, and renaming the cell costs its normalised edit distance.
        let [gt, pred] = [&label, &prediction].map(|text| format!("<table><tr><td>{text}</td></tr></table>"));
        assert!(is_near(reward(MatchKind::Table, &gt, &pred), 1.0 - edit_ratio / 2.0), "{label} {prediction}");

        let block = Block { category: "text_block".into(), order: Some(1.0), content: label, ..Block::default() };
        let page = api::page(&Truth { blocks: vec![block], ..Truth::default() }, &prediction);
        let [gt, pred] =
            [&page.matches[0].norm_gt, &page.matches[0].norm_pred].map(|text| Vec::from_iter(text.chars()));
        assert_eq!(page.matches[0].edits as usize, distance(&gt, &pred));

        // The built-in judge, the diff and the doubts all rest on this alignment.
        if first_copy(&ours, &theirs).is_none() {
            assert_eq!(edit_count(&align(&ours, &theirs)), expected);
        }
    }
}
