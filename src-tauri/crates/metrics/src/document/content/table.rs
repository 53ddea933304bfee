//! The content score of a table: whether each value is there, is right, and is in its row and column.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::LazyLock;

use regex::Regex;

use super::cell_text::CellText;
use super::latex_table;
use crate::align::{Op, align, changes};
use crate::distance::Distance;
use crate::document::Flaw;
use crate::document::table::{GridCell, grid, is_otsl};

/// What a fault in one cell costs, where a lost cell or a changed number costs 1.
const CASE_OR_SCRIPT: f64 = 0.2;
const REGROUPED: f64 = 0.25;
const MISPLACED: f64 = 0.5;
/// A heading over another column, or a name beside another row, makes all the values there wrong.
const MISLABELLED: f64 = 1.0;
const ADDED: f64 = 0.5;
/// Markdown has no spans, so a heading that covers several cells has to be moved, repeated or joined to another.
const MOVED_HEADING: f64 = 0.05;
/// A misspelt word costs this much, and more by its edit distance.
const MISSPELT: f64 = 0.2;
/// A few faults take most of a reader's trust, in a table of any size. This many take 63% of what they can.
const TRUST_COST: f64 = 4.0;
/// What is left of the score, for the fraction of cells that are right, when all trust is gone.
const WITHOUT_TRUST: f64 = 0.35;
/// How many cells a changed one is compared with.
const CANDIDATES: usize = 30;

struct Cell {
    row: usize,
    column: usize,
    /// Whether it spans others, or is in the rows of headings.
    is_heading: bool,
    /// Whether it is the heading of just one column.
    heads_a_column: bool,
    text: CellText,
    /// Its words, joined.
    key: String,
}

/// From 0 to 1, where 1 is for the same table in HTML, OTSL, Markdown or LaTeX. A prediction that is no table is read as
/// lines of text. It fails if a table is past a limit, or the ground truth is none.
pub fn table_score(gt: &str, pred: &str) -> Result<f64, Flaw> {
    let ours = cells_of(written_cells(gt)?.map_or_else(|| grid(gt).map(|grid| grid.cells), Ok)?);
    let as_lines = || cells_in_lines(pred.lines().map(|line| line.split('\t').map(str::to_owned).collect()));
    let theirs = cells_of(written_cells(pred)?.unwrap_or_else(as_lines));
    if ours.is_empty() || theirs.is_empty() {
        return Ok(f64::from(ours.len() == theirs.len()));
    }
    let cost = cost(&ours, &theirs);
    let right = (1.0 - cost / ours.len() as f64).max(0.0);
    Ok(right * (WITHOUT_TRUST + (1.0 - WITHOUT_TRUST) * (-cost / TRUST_COST).exp()))
}

/// None if the markup is in none of the notations.
fn written_cells(markup: &str) -> Result<Option<Vec<GridCell>>, Flaw> {
    static ROW_TAG: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?i)<(table|tr)[\s>]").expect("a valid pattern"));
    static SPLIT: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?i)</table>\s*<table[^<>]*>").expect("a valid pattern"));
    if is_otsl(markup) {
        return Ok(Some(grid(markup.trim())?.cells));
    }
    if let Some(tag) = ROW_TAG.captures(markup) {
        let opening = if tag[1].eq_ignore_ascii_case("tr") { "<table>" } else { "" };
        return Ok(Some(grid(&format!("{opening}{}", SPLIT.replace_all(markup, "")))?.cells));
    }
    let is_divider = |line: &str| line.contains('-') && line.chars().all(|c| "|-:+= \t".contains(c));
    let cells = |line: &str| {
        let line = line.trim().replace(r"\|", "\u{2223}");
        let inner = line.strip_prefix('|').unwrap_or(&line);
        inner.split('|').map(|cell| cell.replace('\u{2223}', "|")).collect()
    };
    let is_piped =
        markup.lines().any(|line| line.trim_start().starts_with('|') || (is_divider(line) && line.contains('|')));
    let mut lines = Vec::from_iter(markup.lines().filter(|line| line.contains('|')));
    if let Some(divider) = lines.iter().take(3).position(|line| line.chars().all(|c| "|-: \t".contains(c))) {
        lines.remove(divider);
    }
    let piped = || is_piped.then(|| cells_in_lines(lines.iter().map(|line| cells(line))));
    Ok(if markup.trim_start().starts_with('|') { piped() } else { latex_table::cells(markup).or_else(piped) })
}

fn cells_in_lines(rows: impl Iterator<Item = Vec<String>>) -> Vec<GridCell> {
    let in_row = |(row, cells): (usize, Vec<String>)| {
        let cell =
            move |(column, content)| GridCell { row, column, rows: 1, columns: 1, content, ..GridCell::default() };
        cells.into_iter().enumerate().map(cell)
    };
    rows.enumerate().flat_map(in_row).collect()
}

/// The cells that have text, in reading order.
fn cells_of(written: Vec<GridCell>) -> Vec<Cell> {
    let first_row = written.iter().filter(|cell| cell.row == 0);
    let heading_rows = first_row.map(|cell| cell.rows.max(1 + usize::from(cell.columns > 1))).max().unwrap_or(0);
    let cell = |GridCell { row, column, rows, columns, content, .. }| {
        let text = CellText::of(&content);
        let is_heading = rows * columns > 1 || (heading_rows > 1 && row < heading_rows);
        let heads_a_column = columns == 1 && row < heading_rows.max(1);
        Cell { row, column, is_heading, heads_a_column, key: text.words.concat(), text }
    };
    written.into_iter().map(cell).filter(|cell| !cell.key.is_empty()).collect()
}

fn cost(ours: &[Cell], theirs: &[Cell]) -> f64 {
    let [our_keys, their_keys] = [ours, theirs].map(|cells| Vec::from_iter(cells.iter().map(|cell| &cell.key)));
    let steps = align(&our_keys, &their_keys);
    let equal =
        steps.iter().filter(|step| step.op == Op::Equal).flat_map(|step| step.left.clone().zip(step.right.clone()));
    let pairs = Vec::from_iter(equal.map(|(our, their)| (&ours[our], &theirs[their])));
    let differences = changes(&steps);

    // The words of the prediction's cells that are left over, and how often each is still unused.
    let mut spare = HashMap::<&str, usize>::new();
    for word in differences.iter().flat_map(|change| &theirs[change.right.clone()]).flat_map(|cell| &cell.text.words) {
        *spare.entry(word).or_default() += 1;
    }
    let headings: HashSet<&String> = ours.iter().filter(|it| it.is_heading).flat_map(|it| &it.text.words).collect();
    let mut cost = cost_of_pairs(&pairs, ours, theirs);
    let mut left_over = Vec::<&Cell>::new();
    for change in differences {
        let (lost, mut added) = (&ours[change.left], Vec::from_iter(&theirs[change.right]));
        let is_regrouped = lost.iter().flat_map(|it| it.key.chars()).eq(added.iter().flat_map(|it| it.key.chars()));
        for cell in lost {
            let has_its_words = take_words(&mut spare, cell);
            cost += match is_regrouped || has_its_words {
                true if cell.is_heading => MOVED_HEADING,
                true if is_regrouped || !added.is_empty() => REGROUPED,
                true => MISPLACED,
                false => take_nearest(&mut added, cell),
            };
        }
        left_over.extend(added.into_iter().filter(|_| !is_regrouped));
    }
    // A sign alone is what joins two headings that were made one.
    let is_new = |word: &String| {
        !["-", "/", ":", ">"].contains(&&**word)
            && spare.get(&**word).is_some_and(|count| *count > 0)
            && !headings.contains(word)
    };
    cost + ADDED * left_over.iter().filter(|cell| cell.text.words.iter().any(is_new)).count() as f64
}

/// Takes a cell's words from the spare ones, if they are all there.
fn take_words(spare: &mut HashMap<&str, usize>, cell: &Cell) -> bool {
    let are_there = cell.text.words.iter().all(|word| spare.get(&**word).is_some_and(|count| *count > 0));
    for word in cell.text.words.iter().filter(|_| are_there) {
        spare.get_mut(&**word).into_iter().for_each(|count| *count = count.saturating_sub(1));
    }
    are_there
}

/// Takes the likest of the `added` cells for a changed one, and gives what the change costs.
fn take_nearest(added: &mut Vec<&Cell>, cell: &Cell) -> f64 {
    let distances = added.iter().take(CANDIDATES).map(|other| Distance::in_chars(&cell.key, &other.key).ned());
    let Some((index, distance)) = distances.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)) else { return 1.0 };
    let other = added.remove(index);
    let is_a_number =
        |cell: &Cell| 2 * cell.key.chars().filter(|c| c.is_alphabetic()).count() < cell.key.chars().count();
    let figures = |cell: &Cell| {
        let counts = |c: &char| c.is_ascii_digit() || (is_a_number(cell) && "-.<>↑".contains(*c));
        String::from_iter(cell.key.chars().filter(counts))
    };
    if figures(cell) != figures(other) { 1.0 } else { (MISSPELT + 2.0 * distance).min(1.0) }
}

/// A cell's row, or its column.
type Line = fn(&Cell) -> usize;

/// For each line of our table, the line of theirs that shares the most cells with it. Each of theirs is used once.
fn partners<'a>(pairs: impl Iterator<Item = &'a (&'a Cell, &'a Cell)>, line: Line) -> HashMap<usize, usize> {
    let mut shared = BTreeMap::<(usize, usize), usize>::new();
    pairs.for_each(|(our, their)| *shared.entry((line(our), line(their))).or_default() += 1);
    let mut shared = Vec::from_iter(shared);
    shared.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    let mut partners = HashMap::new();
    let mut taken = HashSet::new();
    for ((our, their), _) in shared {
        if !partners.contains_key(&our) && taken.insert(their) {
            partners.insert(our, their);
        }
    }
    partners
}

/// How many of these labels the prediction has, and not in the line of their values.
fn mislabelled<'a>(
    labels: impl Iterator<Item = &'a Cell>,
    theirs: &[Cell],
    line: Line,
    partners: &HashMap<usize, usize>,
) -> usize {
    let anywhere: HashSet<&String> = theirs.iter().map(|cell| &cell.key).collect();
    let by_line: HashSet<_> =
        theirs.iter().flat_map(|cell| cell.text.words.iter().map(move |word| (line(cell), word))).collect();
    let is_elsewhere = |label: &&Cell| {
        let lacks_it = |partner: &usize| !label.text.words.iter().all(|word| by_line.contains(&(*partner, word)));
        anywhere.contains(&label.key) && partners.get(&line(label)).is_some_and(lacks_it)
    };
    labels.filter(is_elsewhere).count()
}

/// What the cells with the right words cost: for their scripts, for lying apart from their rows and columns, and for
/// having another heading or row name.
fn cost_of_pairs(pairs: &[(&Cell, &Cell)], ours: &[Cell], theirs: &[Cell]) -> f64 {
    let body = || pairs.iter().filter(|(our, _)| !our.is_heading);
    let [row, column]: [Line; 2] = [|cell| cell.row, |cell| cell.column];
    let [rows, columns] = [row, column].map(|line| partners(body(), line));
    let is_in_place = |our: &Cell, their: &Cell| {
        rows.get(&our.row) == Some(&their.row) && columns.get(&our.column) == Some(&their.column)
    };
    let misplaced = body().filter(|(our, their)| !is_in_place(our, their)).count();
    let restyled = pairs.iter().filter(|(our, their)| our.text.exact != their.text.exact).count();
    let row_names = ours.iter().filter(|cell| cell.column == 0 && !cell.is_heading && !cell.heads_a_column);
    let mislabelled = mislabelled(ours.iter().filter(|cell| cell.heads_a_column), theirs, column, &columns)
        + mislabelled(row_names, theirs, row, &rows);
    MISPLACED * misplaced as f64 + CASE_OR_SCRIPT * restyled as f64 + MISLABELLED * mislabelled as f64
}
