//! Finds which quirks cost a page points, by scoring it again without each one.

use rustc_hash::FxHashMap;

use super::Matching;
use super::norm::ratio;
use super::order::{order_edit, sequences};
use super::record::{Record, distance};
use super::rewrites::avoiding;
use crate::document::markdown::{Category, Element, Subtype};
use crate::document::normalise::undelimit;
use crate::document::page::{Match, MatchKind, PageScore, QuirkCost, Truth};
use crate::document::quirks::Quirk;
use crate::document::{cdm, table};

/// The blocks that lost points, or None if the page lost none.
type AffectedBlocks = Option<Vec<String>>;

struct Page<'a> {
    truth: &'a Truth,
    markdown: &'a str,
    score: &'a PageScore,
    matching: Matching,
}

pub fn quirk_costs(truth: &Truth, markdown: &str, score: &PageScore) -> Vec<QuirkCost> {
    let page = Page { truth, markdown, score, matching: Matching::new(truth, markdown) };
    let cost = |&quirk: &Quirk| {
        let affected = page.affected_by(quirk)?;
        let blocks = truth.blocks.iter().map(|block| &block.id).filter(|id| affected.contains(id)).cloned().collect();
        Some(QuirkCost { quirk, blocks })
    };
    Quirk::ALL.iter().filter_map(cost).collect()
}

impl Page<'_> {
    fn affected_by(&self, quirk: Quirk) -> AffectedBlocks {
        use Quirk::*;
        match quirk {
            MathAlphabetsDiffer | SlashLetterDropped => self.rewritten(quirk, MatchKind::Text, true),
            FenceLanguageKept | DollarsPairUp | PipeSwallowsText => self.rewritten(quirk, MatchKind::Text, false),
            ColumnLettersDropped | FirstRowEaten => self.rewritten(quirk, MatchKind::Formula, true),
            CellSpacesDropped => self.rewritten(quirk, MatchKind::Table, true),
            PipeCellDropped | PipeEscapeIgnored => self.rewritten(quirk, MatchKind::Table, false),
            FirstTableUnplaced | IndicesShift | PredictionReused | RepairIndicesShift => self.without_quirk(quirk),
            TextOffsetsDrift => self.drift(),
            OmissionsMisorder => self.omissions(),
            JoiningSpacesCharged => self.matches(|found| {
                let unspaced = || distance(&found.norm_gt, &found.norm_pred.replace(' ', "")).0;
                found.kind == MatchKind::Formula && found.norm_pred.contains(' ') && unspaced() < found.edits as usize
            }),
            EscapedTagDecoded => self.rescored(
                quirk,
                |found| found.teds,
                |gt, pred| table::teds(&table::normalise(gt), &table::normalise(pred)).teds,
            ),
            OverNotRewritten | OperatorNameWhole | NeDiffersFromNeq | RawUnicodeLost => {
                self.rescored(quirk, |found| found.cdm, |gt, pred| cdm::page_cdm(gt, pred).0)
            }
            // These forgive errors, or act on both sides alike.
            ArrowsConflated | CellSymbolPrefix | InlineTagsCounted | BigCommandClipped | LoosePlacement => None,
        }
    }

    fn matches(&self, is_affected: impl Fn(&Match) -> bool) -> AffectedBlocks {
        non_empty(self.score.matches.iter().filter(|found| is_affected(found)).map(|found| &found.blocks))
    }

    /// Scores each pair again, rewritten so that the quirk does not act on it.
    fn rescored(
        &self,
        quirk: Quirk,
        figure: fn(&Match) -> Option<f64>,
        score: fn(&str, &str) -> f64,
    ) -> AffectedBlocks {
        self.matches(|found| {
            let Some(figure) = figure(found).filter(|&figure| figure < 1.0) else { return false };
            let (gt, pred) = (avoiding(quirk, &found.gt), avoiding(quirk, &found.pred));
            (gt != found.gt || pred != found.pred) && score(&gt, &pred) > figure + 1e-9
        })
    }

    /// Matches the page again, rewritten so that the quirk does not act on it.
    fn rewritten(&self, quirk: Quirk, kind: MatchKind, in_truth_too: bool) -> AffectedBlocks {
        if totals(&self.matching, kind).0 == 0 {
            return None;
        }
        let mut truth = self.truth.clone();
        let markdown = avoiding(quirk, self.markdown);
        let mut is_changed = markdown != self.markdown;
        if in_truth_too {
            for block in &mut truth.blocks {
                let content = avoiding(quirk, &block.content);
                is_changed |= content != block.content;
                block.content = content;
            }
        }
        if !is_changed {
            return None;
        }
        let without = Matching::new(&truth, &markdown);
        if kind == MatchKind::Table { self.teds_saved(&without) } else { self.edits_saved(&without, kind) }
    }

    /// The tables whose TEDS is higher without the quirk. Edit distance would mislead here: the markup of a pipe
    /// table's cell costs more edits than a lost cell does.
    fn teds_saved(&self, without: &Matching) -> AffectedBlocks {
        let ours = self.score.matches.iter().filter_map(|found| found.teds);
        let tables = without.records.iter().filter(|record| record.class.is(MatchKind::Table));
        let teds =
            |table: &Record| table.pred.as_ref().map_or(0.0, |pred| table::teds(&table.norm_gt, &pred.norm).teds);
        let gains: Vec<_> = tables.zip(ours).map(|(table, ours)| (&table.blocks, teds(table) - ours)).collect();
        let total: f64 = gains.iter().map(|(_, gain)| gain).sum();
        non_empty(gains.into_iter().filter(|(_, gain)| gain.min(total) > 1e-9).map(|(blocks, _)| blocks))
    }

    /// Matches the page again with the quirk switched off.
    fn without_quirk(&self, quirk: Quirk) -> AffectedBlocks {
        let without = Matching::without_quirk(self.truth, self.markdown, Some(quirk));
        let affected = [MatchKind::Text, MatchKind::Formula].map(|kind| self.edits_saved(&without, kind));
        let misplaced = self.order_saved(&without.records, |start, _| start);
        affected.into_iter().chain([misplaced]).flatten().reduce(|all, more| [all, more].concat())
    }

    fn edits_saved(&self, without: &Matching, kind: MatchKind) -> AffectedBlocks {
        let [ours, theirs] = [&self.matching, without].map(|matching| totals(matching, kind));
        if theirs.0 >= ours.0 || ratio(theirs.0, theirs.1) >= ratio(ours.0, ours.1) {
            return None;
        }
        let [ours, theirs] = [&self.matching, without].map(|matching| {
            let mut edits = FxHashMap::<&String, usize>::default();
            for record in matching.records.iter().filter(|record| record.class.is(kind)) {
                let count = record.distance().0;
                record.blocks.iter().for_each(|block| *edits.entry(block).or_default() += count);
            }
            edits
        });
        let affected = ours.into_iter().filter(|(block, edits)| theirs.get(block).is_some_and(|fewer| fewer < edits));
        Some(affected.map(|(block, _)| block.clone()).collect())
    }

    /// If these records have a better reading order, the blocks that they newly place or that they move.
    fn order_saved<K: Ord>(&self, records: &[Record], place: impl Fn(i64, usize) -> K) -> AffectedBlocks {
        if order_edit(&sequences(records.iter(), &place))? >= self.score.figures.read_order_edit? {
            return None;
        }
        let before = in_reading_order(&self.matching.records, |start, _| start);
        let (after, new): (Vec<_>, Vec<_>) =
            in_reading_order(records, place).into_iter().partition(|b| before.contains(b));
        let moved = after.iter().zip(&before).filter(|(after, before)| after != before).map(|(after, _)| after);
        Some(moved.chain(&new).map(|&block| block.clone()).collect())
    }

    fn drift(&self) -> AffectedBlocks {
        if self.score.figures.read_order_edit? <= 0.0 {
            return None;
        }
        let places = true_places(&self.matching.elements, self.markdown);
        self.order_saved(&self.matching.records, |start, source| (places[source], start))
    }

    fn omissions(&self) -> AffectedBlocks {
        let records = || self.matching.records.iter();
        let without = order_edit(&sequences(records().filter(|record| record.pred.is_some()), |start, _| start))?;
        let omitted = records().filter(|record| record.pred.is_none() && !record.orders.is_empty());
        let is_better = Some(without) < self.score.figures.read_order_edit;
        if is_better { non_empty(omitted.map(|record| &record.blocks)) } else { None }
    }
}

fn non_empty<'a>(blocks: impl Iterator<Item = &'a Vec<String>>) -> AffectedBlocks {
    Some(Vec::from_iter(blocks.flatten().cloned())).filter(|blocks| !blocks.is_empty())
}

fn totals(matching: &Matching, kind: MatchKind) -> (usize, usize) {
    let distances = matching.records.iter().filter(|record| record.class.is(kind)).map(Record::distance);
    distances.fold((0, 0), |(edits, length), more| (edits + more.0, length + more.1))
}

fn in_reading_order<K: Ord>(records: &[Record], place: impl Fn(i64, usize) -> K) -> Vec<&String> {
    let position = |record: &Record| record.pred.as_ref()?.position.map(|(start, source)| place(start, source));
    let mut placed: Vec<&Record> = records.iter().filter(|record| position(record).is_some()).collect();
    placed.sort_by_key(|record| position(record));
    placed.into_iter().flat_map(|record| &record.blocks).collect()
}

/// Where each element really is in the Markdown, found by its first characters. Elements of one type are in their true
/// order, so one that is not found stays with the one before it.
fn true_places(elements: &[Element], markdown: &str) -> Vec<usize> {
    let squeezed: String = markdown.split_whitespace().collect();
    let mut cursors = FxHashMap::default();
    let place = |element: &Element| {
        let cursor: &mut usize = cursors.entry((element.category, element.subtype)).or_default();
        let (openers, content): (&[&str], &str) = match (element.category, element.subtype) {
            (_, Some(Subtype::PipeTable)) => (&["|-", "|:"], ""),
            (Category::HtmlTable, _) => (&["<table"], ""),
            (Category::Formula, None) => (&["$$", r"\["], undelimit(&element.content)),
            (Category::Formula | Category::FormulaRescue, _) => (&[""], undelimit(&element.content)),
            _ => (&[""], element.content.lines().next().unwrap_or_default()),
        };
        let head: String = content.chars().filter(|c| !c.is_whitespace()).take(24).collect();
        let rest = &squeezed[*cursor..squeezed.floor_char_boundary(*cursor + 50_000)];
        let found = openers.iter().filter_map(|opener| rest.find(&format!("{opener}{head}"))).min();
        let start = *cursor + found.unwrap_or(0);
        if found.is_some() {
            let rule = || squeezed[start..].bytes().take_while(|byte| b"|-:".contains(byte)).count();
            let length = if element.subtype == Some(Subtype::PipeTable) { rule() } else { head.len().max(1) };
            *cursor = squeezed.ceil_char_boundary(start + length);
        }
        start
    };
    elements.iter().map(place).collect()
}
