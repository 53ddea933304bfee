//! The reasons to doubt one verdict, each with the marks that would be right if it holds.

use errata_metrics::canonical::composed;
use errata_metrics::distance::normalise;
use errata_metrics::grading::TOP_MARK;
use errata_metrics::judge::{Assessment, Cap, Finding, assess};

use super::marking::Marking;
use crate::base::message::{Localised, localised};
use crate::model::scheme::Scheme;
use crate::model::{Catalog, ComparedPrediction, RULES_MODEL};

const REVIEW_TAG: &str = "needs_human_review";
/// An exact match deserves 100. Down to this, a judge is only being cautious.
const EXACT_FLOOR: f64 = 90.0;
const DISTANT_NED: f64 = 0.25;
const HIGH_SCORE: f64 = 70.0;
/// Points between two verdicts on the same texts: from one judge, and from two.
const INCONSISTENT: f64 = 10.0;
const DISAGREEING: f64 = 20.0;

pub(super) struct Doubt {
    pub reason: Localised,
    pub instead: Marking,
}

pub(super) struct VerdictChecks<'a> {
    catalog: &'a Catalog,
    examined: &'a ComparedPrediction<'a>,
    pub verdict: Marking,
    asks_for_review: bool,
}

impl<'a> VerdictChecks<'a> {
    /// None for a verdict that is missing, stale or reviewed: the first two have queues of their own.
    pub fn of(catalog: &'a Catalog, examined: &'a ComparedPrediction<'a>) -> Option<Self> {
        let own = (!examined.is_reviewed_afresh()).then(|| examined.official()).filter(|it| it.stale.is_none())?;
        let asks_for_review = own.verdict.as_ref()?.needs_review || own.tags.iter().any(|tag| tag == REVIEW_TAG);
        Some(Self { catalog, examined, verdict: Marking::of(catalog, &own)?, asks_for_review })
    }

    /// `peers` are all runs on the same sample.
    pub fn doubts(&self, label: Option<&str>, peers: &[ComparedPrediction]) -> Vec<Doubt> {
        // The built-in judge is no check on itself.
        let texts =
            label.zip(self.examined.prediction).filter(|_| self.examined.run.primary.as_deref() != Some(RULES_MODEL));
        let seen = texts.map(|(label, prediction)| assess(label, prediction));
        let mut doubts = Vec::from_iter(self.exact_match());
        if let Some(seen) = seen.as_ref().filter(|_| doubts.is_empty()) {
            doubts
                .extend(self.distant_text(seen).into_iter().chain(self.broken_caps(seen)).chain(self.false_tags(seen)));
        }
        doubts.extend(self.equal_prediction(peers, seen.as_ref()).into_iter().chain(self.other_judges()));
        if self.asks_for_review {
            let instead = seen.map_or_else(|| self.verdict.clone(), |seen| self.as_measured(&seen));
            doubts.push(Doubt {
                reason: localised!("the judge asked for a person", "评审请求人工复核"), instead
            });
        }
        doubts
    }

    fn scheme(&self) -> &Scheme {
        self.catalog.scheme()
    }

    fn findings(&self) -> impl Iterator<Item = (&crate::model::scheme::Tag, Finding)> {
        let tags = self.verdict.tags.iter().filter_map(|id| self.scheme().tag(id));
        tags.filter_map(|tag| Some((tag, tag.raised_by?)))
    }

    /// With the built-in judge's mark wherever it has one.
    fn as_measured(&self, seen: &Assessment) -> Marking {
        let marked = self.scheme().dimensions.iter().zip(&self.verdict.marks);
        let marks = marked.map(|(dimension, mark)| dimension.measures.map_or(*mark, |aspect| seen.mark(aspect)));
        self.verdict.with(self.catalog, marks.collect(), self.verdict.tags.clone())
    }

    fn exact_match(&self) -> Option<Doubt> {
        let (is_exact, score) = (self.examined.composed_distance()?.char_edits == 0, self.verdict.score());
        (is_exact && (score < EXACT_FLOOR || self.verdict.is_severe() || !self.verdict.grade.usable)).then(|| Doubt {
            reason: match self.verdict.is_severe() {
                true => localised!("an exact match, yet severe", "与标注完全一致，却被判为严重错误"),
                false => localised!("an exact match, yet only {score:.0}", "与标注完全一致，却只得 {score:.0} 分"),
            },
            instead: self.verdict.with(self.catalog, vec![TOP_MARK; self.verdict.marks.len()], Vec::new()),
        })
    }

    /// Lost indentation alone can make a large NED, so the built-in judge has to find it poor too.
    fn distant_text(&self, seen: &Assessment) -> Option<Doubt> {
        let (ned, score, instead) =
            (self.examined.composed_distance()?.ned(), self.verdict.score(), self.as_measured(seen));
        let percent = 100.0 * ned;
        (ned >= DISTANT_NED && score >= HIGH_SCORE && score - instead.score() >= DISAGREEING).then(|| Doubt {
            reason: localised!(
                "{score:.0}, though {percent:.0}% of the text differs",
                "文本有 {percent:.0}% 不同，却得了 {score:.0} 分"
            ),
            instead,
        })
    }

    fn broken_caps(&self, seen: &Assessment) -> Vec<Doubt> {
        let admitted = self.findings().filter(|(_, found)| !seen.rules_out(*found));
        let admitted = admitted.filter_map(|(_, found)| Cap::admitted_by(found)).filter(|cap| !seen.caps.contains(cap));
        let dimensions = &self.scheme().dimensions;
        let broken = |cap: Cap| {
            let ((aspect, most), Localised { en, zh }) = (cap.limit(), fault(cap));
            let is_capped = |index: &usize| aspect.is_none() || dimensions[*index].measures == aspect;
            let capped: Vec<usize> = (0..dimensions.len()).filter(is_capped).collect();
            let (mut marks, mut tags) = (self.verdict.marks.clone(), self.verdict.tags.clone());
            let highest = *capped.iter().max_by_key(|index| marks[**index])?;
            let (Localised { en: name, zh: name_zh }, mark) = (&dimensions[highest].name, marks[highest]);
            let is_broken = match aspect {
                Some(_) => mark > most,
                None => errata_metrics::grading::mean_out_of_100(&marks) > 5,
            };
            capped.iter().for_each(|index| marks[*index] = marks[*index].min(most));
            let owed = self
                .scheme()
                .tags
                .iter()
                .find(|tag| cap == Cap::Repetition && tag.raised_by == Some(Finding::Repetition));
            let owed = owed.filter(|tag| !tags.contains(&tag.id));
            tags.extend(owed.map(|tag| tag.id.clone()));
            let reason = match is_broken {
                true => localised!(
                    "{en}, which caps “{name}” at {most}, yet it has {mark}",
                    "{zh}，“{name_zh}”最高 {most} 分，却得了 {mark} 分"
                ),
                false => owed.map(|_| localised!("{en}, yet it is not tagged so", "{zh}，却没有相应标签"))?,
            };
            Some(Doubt { reason, instead: self.verdict.with(self.catalog, marks, tags) })
        };
        seen.caps.iter().copied().chain(admitted).filter_map(broken).collect()
    }

    fn false_tags(&self, seen: &Assessment) -> Vec<Doubt> {
        let doubt = |(tag, _): (&crate::model::scheme::Tag, Finding)| {
            let (Localised { en, zh }, others) = (&tag.name, self.verdict.tags.iter().filter(|id| **id != tag.id));
            Doubt {
                reason: localised!("tagged “{en}”, which the text does not show", "带有“{zh}”标签，但文本中并无此问题"),
                instead: self.verdict.with(self.catalog, self.verdict.marks.clone(), others.cloned().collect()),
            }
        };
        self.findings().filter(|(_, found)| seen.rules_out(*found)).map(doubt).collect()
    }

    fn differs(&self, other: &Marking, points: f64) -> bool {
        (self.verdict.score() - other.score()).abs() >= points || self.verdict.is_severe() != other.is_severe()
    }

    /// A figure that says how the other verdict differs.
    fn contrast(&self, other: &Marking) -> Localised {
        let score = other.score();
        match (other.is_severe(), self.verdict.is_severe()) {
            (true, false) => localised!("{score:.0} and severe", "{score:.0} 分且为严重错误"),
            (false, true) => localised!("{score:.0} and not severe", "{score:.0} 分且非严重错误"),
            _ => localised!("{score:.0}", "{score:.0} 分"),
        }
    }

    /// Of two such verdicts, the doubt falls on the one that no person gave and that is further from the built-in judge's.
    fn equal_prediction(&self, peers: &[ComparedPrediction], seen: Option<&Assessment>) -> Option<Doubt> {
        let (run, text) = (self.examined.run, composed(self.examined.prediction?));
        let is_twin = |peer: &&ComparedPrediction| {
            peer.run.id != run.id
                && peer.run.primary_judge() == run.primary_judge()
                && peer.prediction.is_some_and(|theirs| normalise(&composed(theirs)) == normalise(&text))
        };
        peers.iter().filter(is_twin).find_map(|peer| {
            let standing = Some(peer.official()).filter(|standing| standing.stale.is_none())?;
            let instead = Marking::of(self.catalog, &standing).filter(|other| self.differs(other, INCONSISTENT))?;
            let error = |marking: &Marking| seen.map(|seen| (marking.score() - self.as_measured(seen).score()).abs());
            if error(&instead) > error(&self.verdict) && !peer.is_reviewed_afresh() {
                return None;
            }
            let (name, Localised { en, zh }) = (&peer.run.name, self.contrast(&instead));
            Some(Doubt {
                reason: localised!("{name} has the same text, marked {en}", "{name} 的文本相同，却是 {zh}"),
                instead,
            })
        })
    }

    fn other_judges(&self) -> impl Iterator<Item = Doubt> {
        self.examined.second_opinions().filter(|(_, opinion)| opinion.stale.is_none()).filter_map(|(key, opinion)| {
            let instead = Marking::of(self.catalog, &opinion).filter(|other| self.differs(other, DISAGREEING))?;
            let (model, Localised { en, zh }) = (&self.examined.run.judges[key].model, self.contrast(&instead));
            Some(Doubt {
                reason: localised!("the second opinion of {model} is {en}", "{model} 的第二意见是 {zh}"),
                instead,
            })
        })
    }
}

fn fault(cap: Cap) -> Localised {
    match cap {
        Cap::Empty => localised!("it is empty or a refusal", "输出为空或拒答"),
        Cap::UnderHalf => localised!("under half of the text is there", "内容不足一半"),
        Cap::BrokenCode => localised!("a misread symbol breaks the code", "符号错误破坏了代码"),
        Cap::MuchBrokenCode => localised!("many misread symbols break the code", "多处符号错误破坏了代码"),
        Cap::Misnested => localised!("the nesting is changed", "嵌套层级被改变"),
        Cap::IndentationLost => localised!("the indentation is largely lost", "缩进大部分丢失"),
        Cap::OutOfOrder => localised!("lines are out of order", "行的顺序错乱"),
        Cap::Explanation => localised!("it explains", "含有解释性文字"),
        Cap::Invention => localised!("it is mostly invented", "大部分内容是编造的"),
        Cap::Repetition => localised!("it repeats itself", "输出不断重复"),
    }
}
