//! Polygon geometry and layouts.

use errata_metrics::document::layout::{LayoutBlock, match_layouts, read_lines, write_lines};
use errata_metrics::geometry::{Point, corners, cut, enclose, iou, simplify};
use rand::Rng;

use super::seeded;

const ELL: [Point; 6] = [[0., 0.], [2., 0.], [2., 1.], [1., 1.], [1., 2.], [0., 2.]];

fn rectangle(left: f64, top: f64, right: f64, bottom: f64) -> Vec<Point> {
    corners([[left, top], [right, bottom]])
}

fn assert_close(ours: f64, expected: f64) {
    assert!((ours - expected).abs() < 1e-9, "{ours} for {expected}");
}

#[test]
fn iou_holds_for_boxes_and_for_concave_outlines_wound_either_way() {
    let square = rectangle(0., 0., 2., 2.);
    assert_close(iou(&square, &rectangle(1., 1., 3., 3.)), 1.0 / 7.0);
    assert_close(iou(&ELL, &square), 0.75);
    assert_close(iou(&ELL.into_iter().rev().collect::<Vec<_>>(), &square), 0.75);
    assert_eq!(iou(&ELL, &rectangle(1., 1., 2., 2.)), 0.0);
}

#[test]
fn odd_outlines_have_a_defined_iou() {
    let square = rectangle(0., 0., 2., 2.);
    assert_close(iou(&[[0., 0.], [2., 2.], [2., 0.], [0., 2.]], &square), 0.5);
    let line = [[0., 0.], [1., 1.], [2., 2.]];
    for flat in [&[][..], &line[..1], &line, &[[0., 0.], [2., 0.], [f64::NAN, 1.]], &[[0., 0.], [2., 0.], [1., 1e300]]]
    {
        assert_eq!([iou(flat, &square), iou(flat, flat)], [0.0; 2]);
    }
    let mut rng = seeded();
    for _ in 0..300 {
        let [a, b]: [Vec<Point>; 2] = [(); 2].map(|()| (0..rng.random_range(3..9)).map(|_| rng.random()).collect());
        assert_close(iou(&a, &b), iou(&b, &a));
        assert_close(iou(&a, &a), 1.0);
    }
}

#[test]
fn a_jittery_trace_simplifies_to_its_corners() {
    let mut rng = seeded();
    let ell = ELL.map(|point| point.map(|value| value * 200.0));
    let along = |step: usize| {
        let from = ell[step / 100 % 6];
        let to = ell[(step / 100 + 1) % 6];
        let fraction = (step % 100) as f64 / 100.0;
        [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * fraction + rng.random_range(-1.0..1.0))
    };
    let trace: Vec<Point> = (40..640).map(along).collect();
    for curvature in [0.0, 1.0] {
        let simplified = simplify(&trace, 5.0, curvature);
        assert_eq!(simplified.len(), 6);
        assert!(iou(&simplified, &ell) > 0.97);
    }
    assert_eq!(simplify(&trace, 1e6, 1.0).len(), 3);
    assert_eq!(simplify(&[[1., 1.]; 9], 1.0, 1.0), [[1., 1.]]);
}

#[test]
fn curvature_keeps_a_crease_that_the_plain_method_drops() {
    let creased = [[0., 0.], [48., 0.], [50., 3.], [52., 0.], [100., 0.], [100., 60.], [0., 60.]];
    assert_eq!(simplify(&creased, 4.0, 0.0).len(), 4);
    assert!(simplify(&creased, 4.0, 1.0).contains(&[50., 3.]));
}

#[test]
fn a_cut_gives_the_upper_or_left_part_first() {
    let page = rectangle(0.1, 0.1, 0.7, 0.9);
    for line in [[[0.2, 0.3], [0.4, 0.3]], [[0.4, 0.3], [0.2, 0.3]]] {
        assert_eq!(cut(&page, line), Some([rectangle(0.1, 0.1, 0.7, 0.3), rectangle(0.1, 0.3, 0.7, 0.9)]));
    }
    for line in [[[0.3, 0.0], [0.3, 1.0]], [[0.3, 1.0], [0.3, 0.0]]] {
        assert_eq!(cut(&page, line), Some([rectangle(0.1, 0.1, 0.3, 0.9), rectangle(0.3, 0.1, 0.7, 0.9)]));
    }
    for line in [[[0., 2.], [1., 2.]], [[0., 0.1], [1., 0.1]], [[0.3, 0.3]; 2]] {
        assert_eq!(cut(&page, line), None);
    }
    let [upper, lower] = cut(&ELL, [[0., 1.], [5., 1.]]).unwrap();
    assert_eq!([upper, lower], [rectangle(0., 0., 2., 1.), rectangle(0., 1., 1., 2.)]);
}

#[test]
fn boxes_are_enclosed_by_a_box_and_others_by_their_hull() {
    assert_eq!(enclose(&[&rectangle(0., 0., 1., 1.), &rectangle(3., 2., 4., 5.)]), rectangle(0., 0., 4., 5.));
    assert_eq!(enclose(&[&ELL, &rectangle(0., 0., 1., 1.)]), [[0., 0.], [2., 0.], [2., 1.], [1., 2.], [0., 2.]]);
    assert!(enclose(&[]).is_empty());
}

#[test]
fn layout_lines_are_written_as_they_were_read() {
    let lines = "<box:5 6 70 80><label:title><left>\n<box:1 1 900 4 450 333><label:seal><none>";
    let (blocks, skipped) = read_lines(&format!("\n<box:5 6 70 80><label:poem><up>\n{lines}\n"));
    assert_eq!(skipped, [2]);
    let title =
        LayoutBlock { label: "title".into(), outline: rectangle(0.005, 0.006, 0.07, 0.08), rotation: Some(270) };
    assert_eq!(blocks[0], title);
    assert_eq!(write_lines(&blocks), lines);
    let beyond = LayoutBlock { outline: rectangle(-0.1, 0.0, 1.2, 1.0), ..title };
    assert_eq!(write_lines(&[beyond]), "<box:0 0 999 999><label:title><left>");
}

#[test]
fn layouts_pair_for_the_greatest_total_overlap() {
    let [a, b, far] = [rectangle(0., 0., 4., 1.), rectangle(2., 0., 4., 1.), rectangle(8., 8., 9., 9.)];
    let matched = match_layouts(&[&a, &b, &far], &[&b, &rectangle(0., 0., 1., 1.), &rectangle(6., 6., 7., 7.)]);
    assert_eq!(matched.pairs, [(0, 1, 0.25), (1, 0, 1.0)]);
    assert_close(matched.score, 1.25 / 3.0);
    assert_eq!([match_layouts(&[], &[]).score, match_layouts(&[&a], &[]).score], [1.0, 0.0]);
}
