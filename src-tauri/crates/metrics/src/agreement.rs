//! How well a judge's scores agree with a reference's, with bootstrap intervals.

use serde::Serialize;
use ts_rs::TS;

use crate::bootstrap::percentile_interval;
use crate::interval::Estimate;

const SEED: u64 = 0;
/// The budget of pairs over all rounds. A large set therefore gets fewer rounds, which its narrow intervals do not show.
const TOTAL_PAIRS: usize = 2_000_000;
const FEWEST_ROUNDS: usize = 400;
const MOST_ROUNDS: usize = 4000;
/// With fewer clusters, a bootstrap interval would be far too narrow, so no figure is given.
pub const FEWEST_CLUSTERS: usize = 10;

/// Two scores for one item.
#[derive(Clone, Copy, Debug)]
pub struct ScorePair {
    /// Pairs of one cluster, such as those of one image, are resampled together.
    pub cluster: usize,
    pub reference: f64,
    pub judge: f64,
}

/// Each figure is None if it is undefined, as a correlation is for a judge that always gives the same score.
#[derive(Clone, Debug, Default, Serialize, TS)]
pub struct ScoreAgreement {
    pub count: usize,
    /// The mean of the judge's score less the reference's.
    pub bias: Option<Estimate>,
    /// The mean absolute difference.
    pub mean_error: Option<Estimate>,
    /// Cohen's, with quadratic weights.
    pub kappa: Option<Estimate>,
    /// Spearman's.
    pub rank_correlation: Option<Estimate>,
    /// Pearson's.
    pub correlation: Option<Estimate>,
}

/// The weighted means from which most of the figures follow.
#[derive(Default)]
pub struct Moments {
    means: [f64; 2],
    variances: [f64; 2],
    covariance: f64,
    mean_error: f64,
}

impl Moments {
    /// Each item is a weight, then the reference's value and the judge's.
    fn of(items: impl Iterator<Item = (f64, [f64; 2])> + Clone) -> Self {
        let total: f64 = items.clone().map(|(weight, _)| weight).sum();
        let sum = |side: usize| items.clone().map(|(weight, values)| weight * values[side]).sum::<f64>();
        let mut moments = Self { means: [sum(0) / total, sum(1) / total], ..Self::default() };
        for (weight, [reference, judge]) in items {
            let share = weight / total;
            let off = [reference - moments.means[0], judge - moments.means[1]];
            moments.variances[0] += share * off[0] * off[0];
            moments.variances[1] += share * off[1] * off[1];
            moments.covariance += share * off[0] * off[1];
            moments.mean_error += share * (judge - reference).abs();
        }
        moments
    }

    fn weighted(pairs: &[ScorePair], weights: &[f64]) -> Self {
        Self::of(pairs.iter().map(|pair| (weights[pair.cluster], [pair.reference, pair.judge])))
    }

    fn bias(&self) -> Option<f64> {
        Some(self.means[1] - self.means[0])
    }

    pub fn mean_error(&self) -> Option<f64> {
        Some(self.mean_error)
    }

    pub fn kappa(&self) -> Option<f64> {
        ratio(2.0 * self.covariance, self.variances[0] + self.variances[1] + self.bias()?.powi(2))
    }

    fn correlation(&self) -> Option<f64> {
        let is_varied = self.variances.iter().all(|variance| *variance > ROUNDING_ERROR);
        ratio(self.covariance, (self.variances[0] * self.variances[1]).sqrt()).filter(|_| is_varied)
    }
}

/// A variance under this is that of equal values.
const ROUNDING_ERROR: f64 = 1e-12;

fn ratio(part: f64, whole: f64) -> Option<f64> {
    (whole > ROUNDING_ERROR).then(|| part / whole)
}

/// One side's pairs in order of their scores, with equal scores together. It is sorted once for all the rounds.
struct Ranking(Vec<Vec<usize>>);

impl Ranking {
    fn of(pairs: &[ScorePair], score: fn(&ScorePair) -> f64) -> Self {
        let mut order = Vec::from_iter(0..pairs.len());
        order.sort_by(|&a, &b| score(&pairs[a]).total_cmp(&score(&pairs[b])));
        let is_tie = |&a: &usize, &b: &usize| (score(&pairs[a]) - score(&pairs[b])).abs() < 1e-9;
        Self(order.chunk_by(is_tie).map(<[usize]>::to_vec).collect())
    }

    /// Each pair's rank, where equal scores share the mean of theirs.
    fn ranks(&self, pairs: &[ScorePair], weights: &[f64]) -> Vec<f64> {
        let mut ranks = vec![0.0; pairs.len()];
        let mut below = 0.0;
        for tied in &self.0 {
            let weight: f64 = tied.iter().map(|&at| weights[pairs[at].cluster]).sum();
            tied.iter().for_each(|&at| ranks[at] = below + weight / 2.0);
            below += weight;
        }
        ranks
    }
}

/// Each figure on all the pairs, with its interval. `figures` is given how often each cluster was drawn.
fn bootstrapped<const N: usize>(
    pairs: &[ScorePair],
    figures: impl Fn(&[f64]) -> [Option<f64>; N],
) -> [Option<Estimate>; N] {
    let mut clusters = Vec::from_iter(pairs.iter().map(|pair| pair.cluster));
    clusters.sort_unstable();
    clusters.dedup();
    if clusters.len() < FEWEST_CLUSTERS {
        return [None; N];
    }
    let mut weights = vec![1.0; clusters[clusters.len() - 1] + 1];
    let whole = figures(&weights);
    let mut random = fastrand::Rng::with_seed(SEED);
    let round = |_| {
        weights.fill(0.0);
        (0..clusters.len()).for_each(|_| weights[clusters[random.u64(..clusters.len() as u64) as usize]] += 1.0);
        figures(&weights)
    };
    let rounds = Vec::from_iter((0..(TOTAL_PAIRS / pairs.len()).clamp(FEWEST_ROUNDS, MOST_ROUNDS)).map(round));
    std::array::from_fn(|at| Some(percentile_interval(whole[at]?, rounds.iter().filter_map(|round| round[at]))))
}

impl ScoreAgreement {
    pub fn of(pairs: &[ScorePair]) -> Self {
        let rankings = [Ranking::of(pairs, |pair| pair.reference), Ranking::of(pairs, |pair| pair.judge)];
        let [bias, mean_error, kappa, rank_correlation, correlation] = bootstrapped(pairs, |weights| {
            let scores = Moments::weighted(pairs, weights);
            let [ours, theirs] = rankings.each_ref().map(|ranking| ranking.ranks(pairs, weights));
            let ranks = Moments::of((0..pairs.len()).map(|at| (weights[pairs[at].cluster], [ours[at], theirs[at]])));
            [scores.bias(), scores.mean_error(), scores.kappa(), ranks.correlation(), scores.correlation()]
        });
        Self { count: pairs.len(), bias, mean_error, kappa, rank_correlation, correlation }
    }

    pub fn map(self, change: impl Fn(f64) -> f64) -> Self {
        let figures = [self.bias, self.mean_error, self.kappa, self.rank_correlation, self.correlation];
        let [bias, mean_error, kappa, rank_correlation, correlation] =
            figures.map(|figure| figure.map(|figure| figure.map(&change)));
        Self { count: self.count, bias, mean_error, kappa, rank_correlation, correlation }
    }
}

/// One judge's figure less another's, on the same items. The interval is paired.
pub fn gap(ours: &[ScorePair], theirs: &[ScorePair], figure: fn(&Moments) -> Option<f64>) -> Option<Estimate> {
    let [gap] = bootstrapped(ours, |weights| {
        let [ours, theirs] = [ours, theirs].map(|pairs| figure(&Moments::weighted(pairs, weights)));
        [ours.zip(theirs).map(|(ours, theirs)| ours - theirs)]
    });
    gap
}

#[cfg(test)]
mod tests {
    use super::*;

    const PEOPLE: [u8; 24] = [10, 9, 2, 7, 7, 0, 5, 10, 8, 3, 6, 10, 1, 9, 4, 8, 10, 2, 7, 5, 9, 0, 6, 10];
    const JUDGE: [u8; 24] = [10, 10, 5, 7, 9, 2, 4, 9, 10, 3, 8, 10, 0, 7, 7, 8, 10, 6, 5, 5, 10, 1, 9, 8];

    fn pairs(judge: &[u8]) -> Vec<ScorePair> {
        let pair = |(cluster, (&reference, &judge)): (usize, (&u8, &u8))| ScorePair {
            cluster,
            reference: reference.into(),
            judge: judge.into(),
        };
        PEOPLE.iter().zip(judge).enumerate().map(pair).collect()
    }

    /// The values are those of SciPy and scikit-learn. The bounds are from `scipy.stats.bootstrap`, with 20,000 rounds.
    #[test]
    fn figures_and_intervals_equal_the_references() {
        let found = ScoreAgreement::of(&pairs(&JUDGE));
        let expected = [
            (found.bias, [0.6250000, -0.0417, 1.2917]),
            (found.mean_error, [1.3750000, 0.9167, 1.8333]),
            (found.kappa, [0.8417808, 0.6838, 0.9216]),
            (found.rank_correlation, [0.8319375, 0.6429, 0.9189]),
            (found.correlation, [0.8622203, 0.7366, 0.9333]),
        ];
        for (found, [estimate, low, high]) in expected {
            let found = found.unwrap();
            assert!((found.estimate - estimate).abs() < 1e-6, "{found:?} {estimate}");
            let margin = (high - low) / 10.0;
            assert!((found.low - low).abs() < margin && (found.high - high).abs() < margin, "{found:?} {low} {high}");
        }
    }

    #[test]
    fn copies_of_an_item_in_its_cluster_do_not_narrow_the_interval() {
        let [once, thrice] = [1, 3].map(|times| ScoreAgreement::of(&pairs(&JUDGE).repeat(times)).kappa.unwrap());
        assert!((once.low - thrice.low).abs() < 1e-9 && (once.high - thrice.high).abs() < 1e-9);
    }

    #[test]
    fn a_judge_with_one_score_has_no_correlation_and_a_few_items_give_no_figure() {
        let constant = ScoreAgreement::of(&pairs(&[7; 24]));
        assert_eq!([constant.correlation, constant.rank_correlation], [None; 2]);
        assert!(constant.kappa.unwrap().estimate.abs() < 1e-9);
        let few = ScoreAgreement::of(&pairs(&JUDGE[..9]));
        assert_eq!((few.count, few.bias), (9, None));
    }

    #[test]
    fn a_gap_is_paired() {
        let same = gap(&pairs(&JUDGE), &pairs(&JUDGE), Moments::kappa).unwrap();
        assert_eq!([same.low, same.high], [0.0; 2]);
        assert!(gap(&pairs(&PEOPLE), &pairs(&JUDGE), Moments::mean_error).unwrap().high < 0.0);
    }
}
