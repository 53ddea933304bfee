//! Simulated camera captures, and where the source's points land in them.

use std::f64::consts::{PI, TAU};

use errata_metrics::geometry::{Point, corners, iou, simplify};
use errata_synth::capture::{CURVATURE, Shot, Strength, Surface, Warp, capture, control_grid, is_within_limits};
use image::{DynamicImage, Rgb, RgbImage, Rgba, RgbaImage};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Paper and screen in turn, and mostly at the greatest strength.
fn shot(seed: u64) -> Shot {
    let strength = [Strength::Strong, Strength::Medium, Strength::Strong, Strength::Light, Strength::Strong];
    Shot { surface: [Surface::Paper, Surface::Screen][seed as usize % 2], strength: strength[seed as usize % 5], seed }
}

fn distance(a: Point, b: Point) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

fn photographed(source: impl Into<DynamicImage>, shot: Shot) -> (RgbImage, Warp) {
    let made = capture(&source.into(), shot).unwrap();
    (image::load_from_memory(&made.jpeg).unwrap().into_rgb8(), made.warp)
}

/// The middle of what is red, searched for in the whole picture.
fn marker_in(picture: &RgbImage) -> Point {
    let redness = |Rgb([red, green, _]): &Rgb<u8>| (f64::from(*red) - 2.2 * f64::from(*green)).max(0.0);
    let reddest = picture.pixels().map(redness).fold(0.0, f64::max);
    let red: Vec<_> = picture.enumerate_pixels().filter(|(.., pixel)| redness(pixel) > reddest / 2.0).collect();
    let (x, y) = red.iter().fold((0, 0), |(across, down), (x, y, _)| (across + x, down + y));
    [x, y].map(|sum| f64::from(sum) / red.len() as f64 + 0.5)
}

#[test]
fn a_marker_lands_within_a_pixel_of_its_label() {
    for seed in 0..60 {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        // Control points then lie on whole pixels.
        let (size, [column, row]) = ([31 * 4, 31 * 5], [(); 2].map(|()| random.random_range(1..31_u32)));
        let at = [column * 4, row * 5].map(f64::from);
        let source = RgbImage::from_fn(size[0], size[1], |x, y| {
            let is_marked = distance([f64::from(x) + 0.5, f64::from(y) + 0.5], at) < 3.0;
            Rgb(if is_marked { [255, 0, 0] } else { [255; 3] })
        });
        let (picture, warp) = photographed(source, shot(seed));
        assert_eq!(<[u32; 2]>::from(picture.dimensions()), warp.frame);
        let corner = warp.outline(&corners([at, [at[0] + 40.0, at[1] + 40.0]]))[0];
        let found = marker_in(&picture);
        for label in [warp.control_points()[(row * 32 + column) as usize], corner] {
            assert!(distance(found, label) < 1.0, "seed {seed}: {found:?} for {label:?}");
        }
    }
}

#[test]
fn nothing_leaves_the_frame_or_shrinks_much_whatever_the_shape() {
    let sizes = [[1, 1], [3, 700], [716, 64], [12_000, 1], [1944, 12_000], [1654, 2339], [5000, 5000]];
    for (size, seed) in sizes.into_iter().flat_map(|size| (0..12).map(move |seed| (size, seed + u64::from(size[0])))) {
        let warp = Warp::new(size, shot(seed));
        let overhanging = corners([[-50.0, -50.0], size.map(|side| f64::from(side) + 50.0)]);
        for point in warp.control_points().into_iter().chain(warp.outline(&overhanging)) {
            let is_inside = (0..2).all(|axis| point[axis] > 4.0 && point[axis] < f64::from(warp.frame[axis]) - 4.0);
            assert!(is_inside, "{size:?}, seed {seed}: {point:?} in {:?}", warp.frame);
        }
        for [x, y] in control_grid(size) {
            let stretches = [[x + 1.0, y], [x, y + 1.0]].map(|next| distance(warp.point([x, y]), warp.point(next)));
            assert!(stretches.iter().all(|stretch| *stretch > 0.7), "{size:?}, seed {seed}: {stretches:?}");
        }
        assert!(warp.frame[0] * warp.frame[1] < 4 * size[0] * size[1] + 12_000_000, "{size:?}: {:?}", warp.frame);
    }
    assert!(sizes.into_iter().all(is_within_limits));
    assert!(![[1944, 27_136], [6000, 6000], [0, 5]].into_iter().any(is_within_limits));
}

#[test]
fn an_outline_is_clockwise_and_follows_its_region_in_4_to_12_points() {
    let mut most = 0;
    for seed in 0..10 {
        let warp = Warp::new([1100, 1500], Shot { surface: Surface::Paper, ..shot(seed) });
        for [[left, top], [right, bottom]] in [[[60., 80.], [1040., 1400.]], [[100., 700.], [900., 730.]]] {
            let anticlockwise = [[left, top], [left, bottom], [right, bottom], [right, top]];
            let outline = warp.outline(&anticlockwise);
            assert_eq!(outline, warp.outline(&corners([[left, top], [right, bottom]])));
            assert!((4..=12).contains(&outline.len()), "{outline:?}");
            assert!(outline[1][0] > outline[0][0], "{outline:?}");
            assert!(iou(&outline, &Vec::from_iter(traced(&anticlockwise, 4.0).map(|it| warp.point(it)))) > 0.92);
            most = most.max(outline.len());
        }
        assert_eq!(warp.outline(&[[5.0, 5.0]; 4]).len(), 4);
        assert!(warp.outline(&[]).is_empty());
    }
    assert!(most > 6);
}

#[test]
fn strokes_one_pixel_wide_stay_apart_in_light_and_dark_themes() {
    for seed in 0..20 {
        let [ink, ground] = if seed % 4 < 2 { [30, 255] } else { [210, 30] };
        let source = RgbImage::from_fn(120, 90, |x, _| Rgb([if x % 4 == 0 { ink } else { ground }; 3]));
        let (picture, warp) = photographed(source, shot(seed));
        let level = |x: u32, y: u32| {
            let [x, y] = warp.point([f64::from(x) + 0.5, f64::from(y) + 0.5]);
            picture.get_pixel(x as u32, y as u32)[1]
        };
        for (x, y) in (1..29).flat_map(|stroke| (1..9).map(move |line| (4 * stroke, 10 * line))) {
            assert!(level(x, y).abs_diff(level(x + 2, y)) > 20, "seed {seed} at {x}, {y}");
        }
    }
}

#[test]
fn the_same_seed_gives_the_same_bytes_on_any_number_of_threads() {
    let source = DynamicImage::from(RgbImage::from_fn(90, 70, |x, y| Rgb([x as u8, y as u8, 200])));
    let bytes = |seed, threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| capture(&source, shot(seed)).unwrap().jpeg)
    };
    for seed in [0, 1] {
        assert_eq!(bytes(seed, 1), bytes(seed, 3));
        assert_ne!(bytes(seed, 1), bytes(seed + 10, 1));
    }
}

#[test]
fn what_is_transparent_is_photographed_as_white() {
    let (clear, white) = (RgbaImage::from_pixel(1, 1, Rgba([0; 4])), RgbImage::from_pixel(1, 1, Rgb([255; 3])));
    assert_eq!(photographed(clear, shot(0)).0, photographed(white, shot(0)).0);
}

fn traced(corners: &[Point], spacing: f64) -> impl Iterator<Item = Point> {
    corners.iter().zip(corners.iter().cycle().skip(1)).flat_map(move |(from, to)| {
        let steps = (distance(*from, *to) / spacing).ceil();
        (0..steps as u32).map(move |step| [0, 1].map(|at| from[at] + (to[at] - from[at]) * f64::from(step) / steps))
    })
}

/// The points that it keeps of an open chain, without the last.
fn douglas_peucker(chain: &[Point], tolerance: f64) -> Vec<Point> {
    let (from, to) = (chain[0], chain[chain.len() - 1]);
    let off_the_chord = |point: Point| {
        let [a, b, chord] = [distance(point, from), distance(point, to), distance(from, to)];
        let area = (to[0] - from[0]) * (point[1] - from[1]) - (to[1] - from[1]) * (point[0] - from[0]);
        if (a * a - b * b).abs() > chord * chord { a.min(b) } else { area.abs() / chord }
    };
    let farthest = (1..chain.len() - 1).max_by(|a, b| off_the_chord(chain[*a]).total_cmp(&off_the_chord(chain[*b])));
    match farthest.filter(|split| off_the_chord(chain[*split]) > tolerance) {
        Some(split) => [&chain[..=split], &chain[split..]].map(|half| douglas_peucker(half, tolerance)).concat(),
        None => vec![from],
    }
}

#[test]
fn cgdp_without_curvature_is_douglas_peucker() {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    for _ in 0..200 {
        let count = random.random_range(12..150);
        let around = |step| {
            let (angle, radius) = (TAU * step as f64 / count as f64, random.random_range(80.0..100.0));
            [1.5 * radius * angle.cos(), radius * angle.sin()]
        };
        let ring: Vec<Point> = (0..count).map(around).collect();
        let tolerance = random.random_range(1.0..30.0);
        // A ring is opened at two points that lie far apart.
        let farthest = |from: usize| {
            (0..count).max_by(|a, b| distance(ring[*a], ring[from]).total_cmp(&distance(ring[*b], ring[from]))).unwrap()
        };
        let mut ends = [farthest(0), farthest(farthest(0))];
        ends.sort();
        let twice = ring.repeat(2);
        let halves = [&twice[ends[0]..=ends[1]], &twice[ends[1]..=ends[0] + count]];
        let plain = halves.map(|half| douglas_peucker(half, tolerance)).concat();
        let expected: Vec<Point> = ring.iter().copied().filter(|point| plain.contains(point)).collect();
        assert_eq!(simplify(&ring, tolerance, 0.0), expected);
    }
}

#[test]
fn at_an_equal_budget_cgdp_keeps_a_crease_that_douglas_peucker_loses() {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    for _ in 0..10 {
        // The top edge has a sharp crease, and the bottom a smooth bend that is deeper.
        let (x, depth) = (random.random_range(200.0..400.0), random.random_range(5.0..7.0));
        let bend = (0..=60).rev().map(f64::from).map(|step| [10.0 * step, 300.0 + 9.0 * (PI * step / 60.0).sin()]);
        let top = [[0.0, 0.0], [x - 25.0, 0.0], [x, depth], [x + 25.0, 0.0], [600.0, 0.0]];
        let outline: Vec<Point> = traced(&Vec::from_iter(top.into_iter().chain(bend)), 3.0).collect();
        let [plain, guided] = [0.0, CURVATURE].map(|curvature| {
            let ever_coarser = (8..200).map(|quarters| simplify(&outline, f64::from(quarters) / 4.0, curvature));
            ever_coarser.into_iter().find(|simplified| simplified.len() == 5).unwrap()
        });
        let keeps_the_crease = |simplified: &[Point]| simplified.iter().any(|point| distance(*point, [x, depth]) < 4.0);
        assert!(keeps_the_crease(&guided), "{guided:?} against {plain:?}");
        assert!(!keeps_the_crease(&plain), "{guided:?} against {plain:?}");
    }
}
