//! CDM's position check, by RANSAC: paired symbols must lie alike in both pictures, apart from a few shifts and
//! scalings.

pub type Point = [f64; 2];

/// The centres of a symbol of the label and of its partner in the prediction.
type Pair = [Point; 2];

const ROUNDS: usize = 5;
const SAMPLES: usize = 500;
// Quirk::LoosePlacement
const TOLERANCE: f64 = 30.0;

/// For each pair, whether it passes the check.
pub fn in_place(pairs: &[Pair]) -> Vec<bool> {
    let mut passed = vec![pairs.len() <= 2; pairs.len()];
    for _ in 0..ROUNDS {
        let (indices, open): (Vec<usize>, Vec<Pair>) = pairs.iter().enumerate().filter(|&(i, _)| !passed[i]).unzip();
        if open.len() <= 2 {
            break;
        }
        let inliers = best_inliers(&open);
        if inliers.is_empty() {
            break;
        }
        for inlier in inliers {
            passed[indices[inlier]] = true;
        }
    }
    passed
}

fn best_inliers(pairs: &[Pair]) -> Vec<usize> {
    let pivot = [0, 1].map(|axis| pairs.iter().map(|[gt, _]| gt[axis]).sum::<f64>() / pairs.len() as f64);
    let mut best = Vec::new();
    let mut least_residual = f64::INFINITY;
    for [a, b] in samples(pairs.len()) {
        let [gt_a, pred_a] = pairs[a];
        let [gt_b, pred_b] = pairs[b];
        let shift = [0, 1].map(|axis| (pred_a[axis] + pred_b[axis]) / 2.0 - (gt_a[axis] + gt_b[axis]) / 2.0);
        let scale = distance(pred_a, pred_b) / 2.0 / (distance(gt_a, gt_b) / 2.0 + 1e-10);
        let mut inliers = Vec::new();
        let mut residual = 0.0;
        for (index, &[gt, pred]) in pairs.iter().enumerate() {
            let miss = distance([0, 1].map(|axis| scale * (gt[axis] - pivot[axis]) + pivot[axis] + shift[axis]), pred);
            if miss < TOLERANCE {
                inliers.push(index);
                residual += miss;
            }
        }
        if (inliers.len(), -residual) > (best.len(), -least_residual) {
            (best, least_residual) = (inliers, residual);
        }
    }
    best
}

/// The two pairs from which each RANSAC trial fits its transform: all combinations or, if those are too many, an even
/// spread in place of a random draw.
fn samples(count: usize) -> Vec<[usize; 2]> {
    /// Multiples of these fill the unit square evenly: they are the inverse powers of the plastic number.
    const STEPS: [f64; 2] = [0.754_877_666_246_692_7, 0.569_840_290_998_053_2];
    if count * (count - 1) / 2 <= SAMPLES {
        return (0..count).flat_map(|a| (a + 1..count).map(move |b| [a, b])).collect();
    }
    let spread = (1..).map(|n| STEPS.map(|step| ((f64::from(n) * step).fract() * count as f64) as usize));
    spread.filter(|[a, b]| a != b).take(SAMPLES).collect()
}

fn distance(a: Point, b: Point) -> f64 {
    ((a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2)).sqrt()
}
