//! The thresholds that turn evidence into marks and findings. Each mark is read from a scale, and then lowered by any
//! caps that apply.

use super::content::Kind;
use super::ngrams::percent;
use super::{Evidence, Finding};

/// Added to the denominator of a rate, so that one error in a three-character crop does not give the lowest mark.
const LENGTH_PADDING: usize = 20;

/// Looks up a mark: that of the first limit which `amount` does not exceed, or `beyond` if it exceeds them all.
fn scale(amount: usize, limits: &[(usize, u8)], beyond: u8) -> u8 {
    limits.iter().find(|&&(limit, _)| amount <= limit).map_or(beyond, |&(_, mark)| mark)
}

/// Lowers a mark to each cap whose condition holds.
fn capped(mark: u8, caps: &[(bool, u8)]) -> u8 {
    caps.iter().filter(|&&(applies, _)| applies).fold(mark, |mark, &(_, cap)| mark.min(cap))
}

impl Evidence {
    /// The marks, in the order of [`super::Aspect`].
    pub(super) fn marks(&self) -> [u8; 6] {
        if self.is_empty() {
            return [0; 6];
        }
        // If little was read, or the label is empty, nothing shows that symbols, layout and order would have been kept.
        // So those marks have a ceiling.
        let ceiling = match self.content.label_size {
            0 => scale(self.content.prediction_size, &[(0, 10), (19, 3)], 1),
            _ => scale(self.percent_unread(), &[(60, 10), (75, 6), (90, 4), (97, 2)], 1),
        };
        let [symbols, indentation, structure, order] =
            [self.symbols(), self.indentation(), self.structure(), self.order()].map(|mark| mark.min(ceiling));
        [self.coverage(), symbols, indentation, structure, order, self.noise()]
    }

    pub(super) fn findings(&self) -> Vec<Finding> {
        if self.is_empty() {
            let finding = if self.framing.refused { Finding::Refusal } else { Finding::NearlyEmpty };
            let framing = [(self.framing.explained, Finding::Explanation), (self.framing.wrapped, Finding::Wrapper)];
            let framing = framing.into_iter().filter_map(|(found, finding)| found.then_some(finding));
            return [Finding::MuchMissing].into_iter().chain(framing).chain([finding]).collect();
        }
        let content = &self.content;
        let layout = &self.layout;
        let misread = |kind| content.misreadings.iter().any(|misreading| misreading.kind == kind);
        [
            (self.coverage() <= 6, Finding::MuchMissing),
            (misread(Kind::Symbol), Finding::SymbolMisread),
            (misread(Kind::Word), Finding::WordMisread),
            (misread(Kind::Number), Finding::NumberMisread),
            (self.indentation() <= 7 || layout.joined + layout.split > 0, Finding::LinesOrIndentation),
            (self.structure() <= 5, Finding::StructureLost),
            (self.is_out_of_order(), Finding::OutOfOrder),
            (content.extra > 0 && !self.invents() && !self.repeats(), Finding::StrayText),
            (self.framing.explained, Finding::Explanation),
            (self.framing.wrapped, Finding::Wrapper),
            (self.invents(), Finding::Invention),
            (self.repeats(), Finding::Repetition),
            (self.is_cut_short(), Finding::CutShort),
            (content.label_size >= 20 && content.prediction_size * 10 < content.label_size, Finding::NearlyEmpty),
            (self.changes_code(), Finding::LinesChanged),
            (content.comments > 0 && !self.repeats() && self.percent_unread() < 75, Finding::CommentsChanged),
        ]
        .into_iter()
        .filter_map(|(found, finding)| found.then_some(finding))
        .collect()
    }

    /// Nothing was transcribed, though there was something to transcribe.
    pub(super) fn is_empty(&self) -> bool {
        self.content.prediction_size == 0 && self.content.label_size > 0
    }

    pub(super) fn percent_unread(&self) -> usize {
        percent(self.content.missing + self.content.replaced, self.content.label_size)
    }

    pub(super) fn is_cut_short(&self) -> bool {
        let content = &self.content;
        percent(content.missing_end, content.label_size + LENGTH_PADDING) >= 10
            && content.missing_end * 2 > content.missing + content.replaced
    }

    pub(super) fn is_out_of_order(&self) -> bool {
        // A prediction that loops has pieces of everything, so finding the lost text in it proves nothing.
        self.moved_lines > 0 || (self.content.displaced > 0 && !self.repeats())
    }

    pub(super) fn repeats(&self) -> bool {
        let repeated = self.content.repeated;
        repeated >= 120 || (repeated >= 24 && repeated * 3 >= self.content.label_size * 2)
    }

    /// Whether most of the prediction is words that the label lacks. If the label was read too, they could be a
    /// window's menus and title, so many more are needed.
    pub(super) fn invents(&self) -> bool {
        let words = self.content.invented_words;
        let content = &self.content;
        let instead = self.percent_unread() >= 50 || content.label_size == 0;
        words * 2 > content.prediction_size && words >= if instead { 20 } else { 120 }
    }

    /// Whether lines of code were dropped, added or rewritten. An engine that garbles text also loses lines, so this
    /// needs a prediction that is otherwise clean.
    pub(super) fn changes_code(&self) -> bool {
        let content = &self.content;
        let clean = content.misread * 100 <= content.label_size && self.percent_unread() <= 40;
        content.code_lines > 0 && clean && !self.repeats() && !self.is_out_of_order()
    }

    pub(super) fn loses_indentation(&self) -> bool {
        let indentation = self.layout.indentation;
        indentation.lost * 2 > indentation.indented
    }

    pub(super) fn has_many_blank_lines(&self) -> bool {
        self.layout.blank_lines > 3.max(self.layout.lines / 4)
    }

    fn coverage(&self) -> u8 {
        let limits = [(3, 9), (10, 8), (19, 7), (34, 6), (49, 5), (64, 4), (79, 3), (89, 2), (97, 1)];
        if self.content.missing + self.content.replaced == 0 { 10 } else { scale(self.percent_unread(), &limits, 0) }
    }

    fn symbols(&self) -> u8 {
        let content = &self.content;
        let breaking = content.misreadings.iter().filter(|misreading| misreading.breaking).count();
        let attempted = content.label_size - content.missing + LENGTH_PADDING;
        let rate = percent(content.misread + content.replaced, attempted);
        let by_rate = scale(rate, &[(2, 10), (4, 8), (7, 7), (11, 5), (17, 4), (29, 3), (49, 2)], 1);
        let by_count = scale(content.misreadings.len(), &[(0, 10), (2, 9), (6, 8)], 7);
        let by_harm = scale(breaking, &[(0, 10), (2, 7), (4, 6), (14, 5)], 4);
        capped(by_rate.min(by_count).min(by_harm), &[(content.replaced > 0, 7)])
    }

    fn indentation(&self) -> u8 {
        let layout = &self.layout;
        let indentation = self.layout.indentation;
        let caps = [
            (indentation.resized > 0, 9),
            (layout.columns_lost > 0, 8),
            (layout.columns_lost >= 3 && layout.columns_lost * 2 > layout.with_columns, 6),
            (indentation.misnested > 0, 6),
            (indentation.misnested >= 3 && indentation.misnested * 3 > layout.lines, 5),
            (self.loses_indentation(), 4),
            (self.loses_indentation() && indentation.lost >= 3 && indentation.lost * 2 > layout.lines, 2),
        ];
        capped(10, &caps)
    }

    fn structure(&self) -> u8 {
        let layout = &self.layout;
        let broken = layout.joined + layout.split;
        let by_breaks = scale(percent(broken, layout.lines + 2), &[(10, 8), (20, 7), (35, 6), (50, 5), (70, 4)], 3);
        let caps = [
            (broken > 0, by_breaks),
            (layout.lines >= 6 && layout.joined + 1 == layout.lines, 2),
            (self.has_many_blank_lines() || layout.respaced > 0, 9),
            (layout.respaced >= 3 && layout.respaced * 2 > layout.lines, 8),
            (self.loses_indentation() || layout.columns_lost >= 3, 8),
            (self.content.code_lines > 0 || self.percent_unread() >= 20, 8),
        ];
        capped(10, &caps)
    }

    fn order(&self) -> u8 {
        let moved = percent(self.moved_lines, self.layout.lines + 4);
        let displaced = percent(self.content.displaced, self.content.label_size + LENGTH_PADDING);
        if self.is_out_of_order() { scale(moved + displaced, &[(20, 6), (30, 5), (45, 4)], 3) } else { 10 }
    }

    fn noise(&self) -> u8 {
        let content = &self.content;
        let added = content.extra + content.replaced;
        let rate = percent(added, content.label_size + LENGTH_PADDING);
        let caps = [
            (added > 0, scale(rate, &[(2, 9), (6, 8), (15, 7), (30, 6), (60, 5)], 4)),
            (self.framing.wrapped, 7),
            (self.framing.explained, 4),
            (added * 2 > content.prediction_size || self.invents(), 3),
            (self.repeats(), if content.repeated > content.label_size * 2 { 1 } else { 2 }),
            (self.percent_unread() >= 75, 4),
        ];
        capped(10, &caps)
    }
}
