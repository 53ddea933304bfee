//! Matches a page's ground truth with the elements of a prediction, as the evaluator does.
//!
//! `quick` makes a first matching of texts and formulas, `repair` improves badly matched texts, `formulas` matches the
//! formulas again, and `tables` pairs the tables. A *norm* is the normal form in which a text is compared.

/// A regular expression that is compiled at its first use. It is a format string, so its braces are doubled.
macro_rules! pattern {
    ($format:literal) => {
        std::sync::LazyLock::new(|| regex::Regex::new(&format!($format)).expect("the pattern is valid"))
    };
}

mod alignment;
mod costs;
mod formulas;
mod fusion;
mod limits;
mod listed;
mod norm;
mod order;
mod prediction;
mod quick;
mod record;
mod repair;
mod rewrites;
mod rows;
mod set_order;
mod tables;
mod truth;

use rustc_hash::{FxHashMap, FxHashSet};

pub(super) use self::costs::quirk_costs;
pub(super) use self::order::order_edit;
pub(super) use self::record::Record;
pub use self::rows::{formula_rows, logic_rewrite};
pub(super) use self::truth::Class;

use self::limits::Limits;
use self::prediction::{Piece, Prediction};
use self::truth::Entry;
use super::Flaw;
use super::markdown::{self, Category, Element, Subtype};
use super::page::{Leftover, MatchKind, Truth};
use super::quirks::Quirk;

struct Context {
    elements: Vec<Element>,
    limits: Limits,
    /// A quirk that is switched off, to measure what it costs.
    disabled_quirk: Option<Quirk>,
}

impl Context {
    fn keeps(&self, quirk: Quirk) -> bool {
        self.disabled_quirk != Some(quirk)
    }
}

pub(super) struct Matching {
    /// The records of scored text, then those of formulas, then those of tables.
    pub records: Vec<Record>,
    pub leftovers: Vec<Leftover>,
    /// The limit that the prediction passed.
    pub flaw: Option<Flaw>,
    /// Whether the ground truth has a formula, even if none of its rows has a record.
    pub has_formula: bool,
    elements: Vec<Element>,
}

impl Matching {
    pub fn new(truth: &Truth, markdown: &str) -> Self {
        Self::without_quirk(truth, markdown, None)
    }

    fn without_quirk(truth: &Truth, markdown: &str, disabled_quirk: Option<Quirk>) -> Self {
        let limits = Limits::default();
        let elements = if markdown.is_empty() { Vec::new() } else { limits.trim_elements(markdown::split(markdown)) };
        let context = Context { elements, limits, disabled_quirk };
        let entries = truth::entries(truth);
        let (tables, entries): (Vec<&Entry>, Vec<&Entry>) = entries.iter().partition(|e| e.class.is(MatchKind::Table));
        let candidates = prediction::candidates(&context.elements, &context.limits);
        let pieces: Vec<&Piece> = candidates.iter().flat_map(Prediction::pieces).collect();

        let quick::Quick { mut records, absorbed } = quick::quick_match(&entries, &pieces, &context);
        records.iter_mut().for_each(Record::reconcile_types);
        repair::repair(&mut records, &candidates, &context);
        records.retain(|record| record.class.kind().is_some());
        let first_formulas = records.extract_if(.., |record| record.class.is(MatchKind::Formula)).collect();
        let rows: Vec<&Entry> = entries.into_iter().filter(|entry| entry.class.is(MatchKind::Formula)).collect();
        records.extend(formulas::rematch(&rows, first_formulas, &candidates, &context));
        records.extend(tables::match_tables(&tables, &context));

        let leftovers = leftovers(&records, &candidates, absorbed.into_iter().collect(), &context.elements);
        Self {
            records,
            leftovers,
            flaw: context.limits.flaw(),
            has_formula: !rows.is_empty(),
            elements: context.elements,
        }
    }

    /// The two sequences that the reading order compares.
    pub fn orders(&self) -> [Vec<f64>; 2] {
        order::sequences(self.records.iter(), |start, _| start)
    }
}

fn leftovers(
    records: &[Record],
    candidates: &[Prediction],
    mut absorbed: FxHashMap<usize, String>,
    elements: &[Element],
) -> Vec<Leftover> {
    let paired = records.iter().filter_map(|record| record.pred.as_ref()).flat_map(|pred| &pred.sources);
    let blank =
        candidates.iter().filter(|prediction| prediction.whole.norm.length == 0).map(|blank| &blank.whole.source);
    let accounted: FxHashSet<&usize> = paired.chain(blank).collect();
    let leftover = |(at, element): (usize, &Element)| {
        let kind = match (element.category, element.subtype) {
            // These also stay in the text or table that they come from.
            (Category::FormulaRescue, _)
            | (
                _,
                Some(Subtype::EquationInline | Subtype::ImageFormula | Subtype::TextFormula | Subtype::TableFormula),
            ) => None,
            (Category::Text, _) => Some(MatchKind::Text),
            (Category::Formula, _) => Some(MatchKind::Formula),
            (Category::HtmlTable | Category::LatexTable, _) => Some(MatchKind::Table),
        };
        Some(Leftover { kind: kind?, content: element.content.clone(), absorbed_by: absorbed.remove(&at) })
    };
    elements.iter().enumerate().filter(|(at, _)| !accounted.contains(at)).filter_map(leftover).collect()
}
