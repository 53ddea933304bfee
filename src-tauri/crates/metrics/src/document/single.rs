//! One table, formula or text by itself, with nothing to match.

use std::borrow::Cow;

use super::markdown::{Category, split};
use super::page::{Match, MatchKind, PageFigures, PageScore};
use super::{Flaw, cdm, normalise, table};
use crate::canonical::composed;
use crate::distance;

/// A table as HTML, whether it is written so, in OTSL or with pipes.
pub fn table_html(markup: &str) -> Result<Cow<'_, str>, Flaw> {
    if table::is_otsl(markup) {
        return table::otsl_to_html(markup.trim()).map(Cow::Owned);
    }
    let piped = || split(&format!("{markup}\n")).into_iter().find(|element| element.category == Category::HtmlTable);
    Ok((!markup.contains("<table")).then(piped).flatten().map_or(markup.into(), |table| table.content.into()))
}

/// No benchmark scores these by themselves, so canonically equal text is equal here, as it is not on a page.
fn compare(kind: MatchKind, gt: &str, pred: &str) -> Match {
    let (mut flaw, mut scores) = (None, [None; 3]);
    let mut shown = |markup: &str| match kind {
        MatchKind::Table => table_html(markup).map_err(|found| flaw = Some(found)).unwrap_or_default().into_owned(),
        _ => markup.to_owned(),
    };
    let (gt, pred) = (shown(gt), shown(pred));
    let [norm_gt, norm_pred] = [&gt, &pred].map(|markup| match kind {
        MatchKind::Text => distance::normalise(&composed(markup)).into_owned(),
        MatchKind::Formula => normalise::formula(&composed(markup)),
        MatchKind::Table => table::normalise(&composed(markup)),
    });
    if kind == MatchKind::Table {
        let found = table::teds(&norm_gt, &norm_pred);
        (scores, flaw) = ([Some(found.teds), Some(found.teds_s), None], flaw.or(found.flaw));
    } else if kind == MatchKind::Formula {
        let found = cdm::page_cdm(&composed(&gt), &composed(&pred));
        (scores[2], flaw) = (Some(found.0), found.1);
    }
    let (distance, [teds, teds_s, cdm]) = (distance::Distance::in_chars(&norm_gt, &norm_pred), scores);
    let (blocks, counted_under, edits, length) =
        (vec![String::new()], Vec::new(), distance.char_edits, distance.longer);
    Match { kind, blocks, counted_under, gt, pred, norm_gt, norm_pred, edits, length, teds, teds_s, cdm, flaw }
}

impl Match {
    /// Its edit distance as a share of the longer side.
    fn edit(&self) -> f64 {
        f64::from(self.edits) / f64::from(self.length.max(1))
    }

    /// This match alone, in the figures of its kind.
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

/// Its one match holds the block with the empty id.
pub fn score_single(kind: MatchKind, gt: &str, pred: &str) -> PageScore {
    let only = compare(kind, gt, pred);
    PageScore { figures: only.figures(), matches: vec![only], ..PageScore::default() }
}

/// From 0 to 1: 1 − NED, TEDS or CDM.
pub fn similarity(kind: MatchKind, a: &str, b: &str) -> f64 {
    let found = compare(kind, a, b);
    found.teds.or(found.cdm).unwrap_or(1.0 - found.edit()).clamp(0.0, 1.0)
}
