//! Consistency checks on one verdict. Each gives a reason to doubt it, with the marks that would then be right.

use errata_metrics::canonical::composed;
use errata_metrics::distance::normalise;
use errata_metrics::grading::{TOP_MARK, mean_out_of_100};
use errata_metrics::judge::{Assessment, Cap, Finding, assess};

use super::marking::Marking;
use crate::base::message::{Localised, localised};
use crate::model::scheme::{Scheme, Tag};
use crate::model::{Catalog, ComparedPrediction, RULES_MODEL};

const REVIEW_TAG: &str = "needs_human_review";
/// The lowest score of an exact match that is not doubted. It deserves 100, but a judge may be a little cautious.
const EXACT_FLOOR: f64 = 90.0;
/// A verdict is doubted if the NED is at least this, and its score is still `HIGH_SCORE` or more.
const DISTANT_NED: f64 = 0.25;
const HIGH_SCORE: f64 = 70.0;
/// The gap in points from which one judge's two verdicts on the same texts are inconsistent.
const INCONSISTENT: f64 = 10.0;
/// The gap in points from which two judges disagree.
const DISAGREEING: f64 = 20.0;

pub(super) struct Doubt {
    pub reason: Localised,
    /// The marking that would be right if the doubt holds.
    pub instead: Marking,
}

pub(super) struct VerdictChecks<'a> {
    catalog: &'a Catalog,
    compared: &'a ComparedPrediction<'a>,
    pub verdict: Marking,
    asks_for_review: bool,
}

impl<'a> VerdictChecks<'a> {
    /// None for a verdict that a person has reviewed, and for a missing or stale one. Those two have queues of their
    /// own.
    pub fn of(catalog: &'a Catalog, compared: &'a ComparedPrediction<'a>) -> Option<Self> {
        if compared.has_current_review() {
            return None;
        }
        let own = compared.effective_verdict();
        if own.stale.is_some() {
            return None;
        }
        let asks_for_review = own.verdict.as_ref()?.needs_review || own.tags.iter().any(|tag| tag == REVIEW_TAG);
        Some(Self { catalog, compared, verdict: Marking::of(catalog, &own)?, asks_for_review })
    }

    /// `peers` are every run's predictions for the same sample.
    pub fn doubts(&self, label: Option<&str>, peers: &[ComparedPrediction]) -> Vec<Doubt> {
        // The built-in judge's assessment is used only to check other judges.
        let is_built_in = self.compared.run.primary.as_deref() == Some(RULES_MODEL);
        let assessment = match (label, self.compared.prediction) {
            (Some(label), Some(prediction)) if !is_built_in => Some(assess(label, prediction)),
            _ => None,
        };
        let mut doubts = Vec::new();
        if let Some(doubt) = self.exact_match() {
            doubts.push(doubt);
        } else if let Some(assessment) = &assessment {
            doubts.extend(self.distant_text(assessment));
            doubts.extend(self.broken_caps(assessment));
            doubts.extend(self.false_tags(assessment));
        }
        doubts.extend(self.equal_prediction(peers, assessment.as_ref()));
        doubts.extend(self.other_judges());
        if self.asks_for_review {
            let instead = assessment.map_or_else(|| self.verdict.clone(), |assessment| self.as_measured(&assessment));
            doubts.push(Doubt {
                reason: localised!("the judge asked for a person", "评审请求人工复核"), instead
            });
        }
        doubts
    }

    fn scheme(&self) -> &Scheme {
        self.catalog.scheme()
    }

    /// The verdict's tags that the built-in judge can check, each with the finding that would justify it.
    fn findings(&self) -> impl Iterator<Item = (&Tag, Finding)> {
        let tags = self.verdict.tags.iter().filter_map(|id| self.scheme().tag(id));
        tags.filter_map(|tag| Some((tag, tag.raised_by?)))
    }

    /// The verdict with the built-in judge's mark in each dimension that it measures.
    fn as_measured(&self, assessment: &Assessment) -> Marking {
        let marked = self.scheme().dimensions.iter().zip(&self.verdict.marks);
        let marks = marked.map(|(dimension, mark)| dimension.measures.map_or(*mark, |aspect| assessment.mark(aspect)));
        self.verdict.with(self.catalog, marks.collect(), self.verdict.tags.clone())
    }

    fn exact_match(&self) -> Option<Doubt> {
        let is_exact = self.compared.composed_distance()?.char_edits == 0;
        let score = self.verdict.score();
        (is_exact && (score < EXACT_FLOOR || self.verdict.is_severe() || !self.verdict.grade.usable)).then(|| Doubt {
            reason: match self.verdict.is_severe() {
                true => localised!("an exact match, yet severe", "与标注完全一致，却被判为严重错误"),
                false => localised!("an exact match, yet only {score:.0}", "与标注完全一致，却只得 {score:.0} 分"),
            },
            instead: self.verdict.with(self.catalog, vec![TOP_MARK; self.verdict.marks.len()], Vec::new()),
        })
    }

    /// A high score on a very different text. Lost indentation alone can make the NED large, so the built-in judge has
    /// to score it low too.
    fn distant_text(&self, assessment: &Assessment) -> Option<Doubt> {
        let ned = self.compared.composed_distance()?.ned();
        let score = self.verdict.score();
        let instead = self.as_measured(assessment);
        let percent = 100.0 * ned;
        (ned >= DISTANT_NED && score >= HIGH_SCORE && score - instead.score() >= DISAGREEING).then(|| Doubt {
            reason: localised!(
                "{score:.0}, though {percent:.0}% of the text differs",
                "文本有 {percent:.0}% 不同，却得了 {score:.0} 分"
            ),
            instead,
        })
    }

    /// The rubric caps some marks for certain errors. This checks the caps for the errors that the built-in judge
    /// finds, and for those that the verdict's own tags admit.
    fn broken_caps(&self, assessment: &Assessment) -> Vec<Doubt> {
        let admitted = self.findings().filter(|(_, found)| !assessment.rules_out(*found));
        let admitted =
            admitted.filter_map(|(_, found)| Cap::admitted_by(found)).filter(|cap| !assessment.caps.contains(cap));
        assessment.caps.iter().copied().chain(admitted).filter_map(|cap| self.broken_cap(cap)).collect()
    }

    /// A doubt if a mark exceeds this cap, or if the verdict lacks the tag that goes with it.
    fn broken_cap(&self, cap: Cap) -> Option<Doubt> {
        let dimensions = &self.scheme().dimensions;
        // A cap with no aspect is on every dimension.
        let (aspect, most) = cap.limit();
        let is_capped = |index: &usize| aspect.is_none() || dimensions[*index].measures == aspect;
        let capped: Vec<usize> = (0..dimensions.len()).filter(is_capped).collect();
        let highest = *capped.iter().max_by_key(|index| self.verdict.marks[**index])?;
        let mark = self.verdict.marks[highest];
        let is_broken = match aspect {
            Some(_) => mark > most,
            None => mean_out_of_100(&self.verdict.marks) > 5,
        };
        let due_tag = match cap {
            Cap::Repetition => self.scheme().tags.iter().find(|tag| tag.raised_by == Some(Finding::Repetition)),
            _ => None,
        };
        let missing_tag = due_tag.filter(|tag| !self.verdict.tags.contains(&tag.id));

        let Localised { en, zh } = cap_reason(cap);
        let reason = if is_broken {
            let Localised { en: name, zh: name_zh } = &dimensions[highest].name;
            localised!(
                "{en}, which caps “{name}” at {most}, yet it has {mark}",
                "{zh}，“{name_zh}”最高 {most} 分，却得了 {mark} 分"
            )
        } else if missing_tag.is_some() {
            localised!("{en}, yet it is not tagged so", "{zh}，却没有相应标签")
        } else {
            return None;
        };
        let mut marks = self.verdict.marks.clone();
        for index in capped {
            marks[index] = marks[index].min(most);
        }
        let mut tags = self.verdict.tags.clone();
        tags.extend(missing_tag.map(|tag| tag.id.clone()));
        Some(Doubt { reason, instead: self.verdict.with(self.catalog, marks, tags) })
    }

    /// The tags for errors that the text cannot have.
    fn false_tags(&self, assessment: &Assessment) -> Vec<Doubt> {
        let doubt = |(tag, _): (&Tag, Finding)| {
            let Localised { en, zh } = &tag.name;
            let others = self.verdict.tags.iter().filter(|id| **id != tag.id);
            Doubt {
                reason: localised!("tagged “{en}”, which the text does not show", "带有“{zh}”标签，但文本中并无此问题"),
                instead: self.verdict.with(self.catalog, self.verdict.marks.clone(), others.cloned().collect()),
            }
        };
        self.findings().filter(|(_, found)| assessment.rules_out(*found)).map(doubt).collect()
    }

    fn differs(&self, other: &Marking, points: f64) -> bool {
        (self.verdict.score() - other.score()).abs() >= points || self.verdict.is_severe() != other.is_severe()
    }

    /// The other verdict's score, and whether it is severe if the two differ in that.
    fn contrast(&self, other: &Marking) -> Localised {
        let score = other.score();
        match (other.is_severe(), self.verdict.is_severe()) {
            (true, false) => localised!("{score:.0} and severe", "{score:.0} 分且为严重错误"),
            (false, true) => localised!("{score:.0} and not severe", "{score:.0} 分且非严重错误"),
            _ => localised!("{score:.0}", "{score:.0} 分"),
        }
    }

    /// Another run has the same text, and the same judge marked it differently. This verdict is doubted if a person has
    /// reviewed the other, or if it is at least as far from the built-in judge's as the other is.
    fn equal_prediction(&self, peers: &[ComparedPrediction], assessment: Option<&Assessment>) -> Option<Doubt> {
        let run = self.compared.run;
        let text = composed(self.compared.prediction?);
        let has_same_text = |peer: &&ComparedPrediction| {
            peer.run.id != run.id
                && peer.run.primary_judge() == run.primary_judge()
                && peer.prediction.is_some_and(|theirs| normalise(&composed(theirs)) == normalise(&text))
        };
        peers.iter().filter(has_same_text).find_map(|peer| {
            let effective = peer.effective_verdict();
            if effective.stale.is_some() {
                return None;
            }
            let instead = Marking::of(self.catalog, &effective).filter(|other| self.differs(other, INCONSISTENT))?;
            let error = |marking: &Marking| {
                assessment.map(|assessment| (marking.score() - self.as_measured(assessment).score()).abs())
            };
            if error(&instead) > error(&self.verdict) && !peer.has_current_review() {
                return None;
            }
            let name = &peer.run.name;
            let Localised { en, zh } = self.contrast(&instead);
            Some(Doubt {
                reason: localised!("{name} has the same text, marked {en}", "{name} 的文本相同，却是 {zh}"),
                instead,
            })
        })
    }

    fn other_judges(&self) -> impl Iterator<Item = Doubt> {
        self.compared.second_opinions().filter(|(_, opinion)| opinion.stale.is_none()).filter_map(|(key, opinion)| {
            let instead = Marking::of(self.catalog, &opinion).filter(|other| self.differs(other, DISAGREEING))?;
            let model = &self.compared.run.judges[key].model;
            let Localised { en, zh } = self.contrast(&instead);
            Some(Doubt {
                reason: localised!("the second opinion of {model} is {en}", "{model} 的第二意见是 {zh}"),
                instead,
            })
        })
    }
}

/// The error for which a cap applies.
fn cap_reason(cap: Cap) -> Localised {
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
