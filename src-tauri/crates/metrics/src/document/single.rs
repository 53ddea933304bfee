//! Scores a sample that is a single table, formula or text, so that nothing has to be matched.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::markdown::{Category, split};
use super::page::{Match, MatchKind, PageFigures, PageScore};
use super::{Flaw, cdm, normalise, table};
use crate::canonical::composed;
use crate::distance;

/// Converts a table in OTSL or Markdown to HTML. Anything else is returned as it is.
pub fn table_html(markup: &str) -> Result<Cow<'_, str>, Flaw> {
    if table::is_otsl(markup) {
        return table::otsl_to_html(markup.trim()).map(Cow::Owned);
    }
    if markup.contains("<table") {
        return Ok(markup.into());
    }
    let piped = split(&format!("{markup}\n")).into_iter().find(|element| element.category == Category::HtmlTable);
    Ok(piped.map_or(markup.into(), |table| table.content.into()))
}

fn with_lower_case_tags(markup: &str) -> Cow<'_, str> {
    static TAG: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?i-u)</?(table|thead|tbody|tfoot|tr|td|th)[\s>]").expect("a valid pattern"));
    TAG.replace_all(markup, |tag: &Captures| tag[0].to_ascii_lowercase())
}

/// Compares two texts, tables or formulas. Unlike on a page, canonically equal text is equal here, and a tag may be in
/// upper case, since there is no benchmark to reproduce.
fn compare(kind: MatchKind, gt: &str, pred: &str) -> Match {
    let mut flaw = None;
    let mut shown = |markup: &str| match kind {
        MatchKind::Table => match table_html(&with_lower_case_tags(markup)) {
            Ok(html) => html.into_owned(),
            Err(cause) => {
                flaw = Some(cause);
                String::new()
            }
        },
        _ => markup.to_owned(),
    };
    let (gt, pred) = (shown(gt), shown(pred));
    let [norm_gt, norm_pred] = [&gt, &pred].map(|markup| match kind {
        MatchKind::Text => distance::normalise(&composed(markup)).into_owned(),
        MatchKind::Formula => normalise::formula(&composed(markup)),
        MatchKind::Table => table::normalise(&composed(markup)),
    });
    let distance = distance::Distance::in_chars(&norm_gt, &norm_pred);
    let mut found = Match {
        kind,
        blocks: vec![String::new()],
        counted_under: Vec::new(),
        gt,
        pred,
        norm_gt,
        norm_pred,
        edits: distance.char_edits,
        length: distance.longer,
        teds: None,
        teds_s: None,
        cdm: None,
        flaw,
    };
    match kind {
        MatchKind::Text => {}
        MatchKind::Table => {
            let scores = table::teds(&found.norm_gt, &found.norm_pred);
            found.teds = Some(scores.teds);
            found.teds_s = Some(scores.teds_s);
            found.flaw = found.flaw.or(scores.flaw);
        }
        MatchKind::Formula => {
            let (cdm, flaw) = cdm::page_cdm(&composed(&found.gt), &composed(&found.pred));
            found.cdm = Some(cdm);
            found.flaw = flaw;
        }
    }
    found
}

impl Match {
    /// The edit distance as a fraction of the longer side.
    fn edit(&self) -> f64 {
        f64::from(self.edits) / f64::from(self.length.max(1))
    }

    /// The figures of a page that had only this match.
    pub fn figures(&self) -> PageFigures {
        let edit = |kind| (self.kind == kind).then(|| self.edit());
        PageFigures {
            text_edit: edit(MatchKind::Text),
            formula_edit: edit(MatchKind::Formula),
            formula_cdm: self.cdm,
            table_edit: edit(MatchKind::Table),
            table_teds: self.teds,
            table_teds_s: self.teds_s,
            read_order_edit: None,
        }
    }
}

/// Scores the sample as a page with one match, whose block has the empty id.
pub fn score_single(kind: MatchKind, gt: &str, pred: &str) -> PageScore {
    let only = compare(kind, gt, pred);
    PageScore { figures: only.figures(), matches: vec![only], ..PageScore::default() }
}

/// The similarity from 0 to 1: 1 − NED for texts, TEDS for tables and CDM for formulas.
pub fn similarity(kind: MatchKind, a: &str, b: &str) -> f64 {
    let found = compare(kind, a, b);
    found.teds.or(found.cdm).unwrap_or(1.0 - found.edit()).clamp(0.0, 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_letter_case_of_a_tag_does_not_count_and_that_of_a_cell_does() {
        let score = |pred| similarity(MatchKind::Table, "<table><tr><td>Item</td></tr></table>", pred);
        assert_eq!(score("<TABLE BORDER=1><TR><TD>Item</TD></TR></TABLE>"), 1.0);
        assert!(score("<TABLE><TR><TD>ITEM</TD></TR></TABLE>") < 1.0);
    }
}
