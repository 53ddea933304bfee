//! Pairing the ground truth with a prediction.

/// A regular expression that is compiled at its first use. It is a format string, so its braces are doubled.
macro_rules! pattern {
    ($format:literal) => {
        std::sync::LazyLock::new(|| regex::Regex::new(&format!($format)).expect("the pattern is valid"))
    };
}

mod alignment;
mod costs;
mod formulas;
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
mod runs;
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
use super::markdown::{self, Category, Element, Fine};
use super::page::{Leftover, MatchKind, Truth};
use super::quirks::Quirk;

struct Context {
    elements: Vec<Element>,
    limits: Limits,
    /// A quirk to do without, to learn what it costs.
    spared: Option<Quirk>,
}

impl Context {
    fn keeps(&self, quirk: Quirk) -> bool {
        self.spared != Some(quirk)
    }
}

pub(super) struct Matching {
    /// Of scored text, then of formulas, then of tables.
    pub records: Vec<Record>,
    pub leftovers: Vec<Leftover>,
    /// The limit that the prediction passed.
    pub flaw: Option<Flaw>,
    /// Even if no row of it has a record.
    pub has_formula: bool,
    elements: Vec<Element>,
}

impl Matching {
    pub fn new(truth: &Truth, markdown: &str) -> Self {
        Self::sparing(truth, markdown, None)
    }

    fn sparing(truth: &Truth, markdown: &str, spared: Option<Quirk>) -> Self {
        let limits = Limits::default();
        let elements = if markdown.is_empty() { Vec::new() } else { limits.thin(markdown::split(markdown)) };
        let context = Context { elements, limits, spared };
        let entries = truth::entries(truth);
        let (tables, entries): (Vec<&Entry>, Vec<&Entry>) = entries.iter().partition(|e| e.class.is(MatchKind::Table));
        let mix = prediction::mix(&context.elements, &context.limits);
        let pieces: Vec<&Piece> = mix.iter().flat_map(Prediction::pieces).collect();

        let quick::Quick { mut records, absorbed } = quick::quick_match(&entries, &pieces, &context);
        records.iter_mut().for_each(Record::reconcile_types);
        repair::repair(&mut records, &mix, &context);
        records.retain(|record| record.class.kind().is_some());
        let first_formulas = records.extract_if(.., |record| record.class.is(MatchKind::Formula)).collect();
        let rows: Vec<&Entry> = entries.into_iter().filter(|entry| entry.class.is(MatchKind::Formula)).collect();
        records.extend(formulas::rematch(&rows, first_formulas, &mix, &context));
        records.extend(tables::match_tables(&tables, &context));

        let leftovers = leftovers(&records, &mix, absorbed.into_iter().collect(), &context.elements);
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
    mix: &[Prediction],
    mut absorbed: FxHashMap<usize, String>,
    elements: &[Element],
) -> Vec<Leftover> {
    let paired = records.iter().filter_map(|record| record.pred.as_ref()).flat_map(|pred| &pred.sources);
    let blank = mix.iter().filter(|prediction| prediction.whole.norm.length == 0).map(|blank| &blank.whole.source);
    let accounted: FxHashSet<&usize> = paired.chain(blank).collect();
    let leftover = |(at, element): (usize, &Element)| {
        let kind = match (element.category, element.fine) {
            // These also stay in the text or table that they come from.
            (Category::FormulaRescue, _)
            | (_, Some(Fine::EquationInline | Fine::ImageFormula | Fine::TextFormula | Fine::TableFormula)) => None,
            (Category::Text, _) => Some(MatchKind::Text),
            (Category::Formula, _) => Some(MatchKind::Formula),
            (Category::HtmlTable | Category::LatexTable, _) => Some(MatchKind::Table),
        };
        Some(Leftover { kind: kind?, content: element.content.clone(), absorbed_by: absorbed.remove(&at) })
    };
    elements.iter().enumerate().filter(|(at, _)| !accounted.contains(at)).filter_map(leftover).collect()
}
