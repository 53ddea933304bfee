//! Labels drawn as pictures.

use errata_metrics::geometry::corners;
use errata_synth::canvas::{BLACK, Canvas, Face, Style, Text, WHITE};
use errata_synth::damage::Damage;
use errata_synth::render::{Block, Class, ContentKind, Label, Rendering};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

const HTML: &str = "<table><tr><th colspan=\"2\">港口 $x^2$</th></tr><tr><td>North</td><td>a &amp; b</td></tr></table>";
const OTSL: &str = "<fcel>港口 $x^2$<lcel><nl><fcel>North<fcel>a & b<nl>";

fn class(kind: ContentKind) -> Class {
    Class { id: format!("{kind:?}"), name: format!("{kind:?}"), kind }
}

fn content(kind: ContentKind, markup: &str) -> Label {
    Label::Content { class: class(kind), markup: markup.into(), aspect: None }
}

fn drawn(kind: ContentKind, markup: &str) -> Rendering {
    content(kind, markup).draw().unwrap()
}

fn layout(rotation: u16) -> Label {
    let block = |(top, kind): (f64, ContentKind)| Block {
        class: class(kind),
        outline: corners([[40.0, top], [560.0, top + 30.0]]),
        rotation,
        is_read: true,
    };
    let blocks =
        [(10.0, ContentKind::Heading), (60.0, ContentKind::Prose), (110.0, ContentKind::Table)].map(block).into();
    Label::Layout { page: [600, 150], blocks }
}

#[test]
fn text_wraps_turns_and_names_what_no_font_has() {
    let style = Style::new(Face::Sans, 20.0);
    let (line, wrapped) = (Text::line("tide 潮汐表 tables", style), Text::wrapped("tide 潮汐表 tables", style, 70.0));
    assert!(wrapped.width() <= 70.0);
    assert!(wrapped.height() > 2.0 * line.height());
    assert!(line.missing().is_empty());

    let mut canvas = Canvas::new(200, 200, WHITE);
    canvas.text(&Text::line("upright \u{10fffd}", style), (100.0, 100.0), (0.5, 0.5), 90.0, BLACK);
    let picture = canvas.finish();
    let inked: Vec<u32> = picture.image.enumerate_pixels().filter(|(.., it)| it.0 != WHITE).map(|(x, ..)| x).collect();
    assert!(!inked.is_empty());
    assert!(inked.iter().all(|x| (85..115).contains(x)));
    assert_eq!(picture.missing, ['\u{10fffd}'].into());
}

#[test]
fn notation_makes_no_difference_to_the_picture() {
    let alike = [
        (ContentKind::Table, HTML, OTSL),
        (ContentKind::Formula, "$$\n\\frac{速度}{2}\n$$", r"\frac {速度} 2"),
        (ContentKind::Formula, r"\begin{align}a&=b\end{align}", r"\begin{align*}a&=b\end{align*}"),
        (ContentKind::Prose, "so $ x^2 $ is\r\nsmall", "so \\(x^{2}\\) is\nsmall"),
        (ContentKind::Prose, "from $5 to $10", r"from \$5 to \$10"),
        (ContentKind::Code, "```sh\nif $a$:\n\tb\n```", "if $a$:\n    b"),
    ];
    for (kind, one, other) in alike {
        let rendering = drawn(kind, one);
        assert!(rendering == drawn(kind, other), "{one}");
        assert!(!rendering.is_broken, "{one}");
        assert!(rendering.missing.is_empty(), "{one}");
    }
}

#[test]
fn what_a_label_says_makes_a_difference() {
    let different = [
        (ContentKind::Code, "if a:\n  b", "if a:\nb"),
        (ContentKind::Code, "$x$", "x"),
        (ContentKind::Prose, "$x^2$", "$x_2$"),
        (ContentKind::Table, "<fcel>m<sup>2</sup><nl>", "<fcel>m2<nl>"),
        (ContentKind::Table, "<fcel>a<lcel><nl><fcel>b<fcel>c<nl>", "<fcel>a<ecel><nl><fcel>b<fcel>c<nl>"),
        (ContentKind::Formula, r"a \tag{1}", r"a \tag{2}"),
        (ContentKind::Formula, r"\text{速度}", r"\text{温度}"),
    ];
    for (kind, one, other) in different {
        assert!(drawn(kind, one) != drawn(kind, other), "{one}");
    }
    let upright = layout(0).draw().unwrap();
    assert_eq!(upright.image.dimensions(), (1200, 300));
    assert!(upright != layout(90).draw().unwrap());
}

#[test]
fn malformed_markup_is_shown_and_a_huge_label_is_refused() {
    let deep = "{".repeat(500) + &"}".repeat(500);
    let malformed = [
        (ContentKind::Formula, r"\frac{a}{"),
        (ContentKind::Formula, r"\def\a{\a\a}\a"),
        (ContentKind::Formula, &deep),
        (ContentKind::Prose, r"so $\nosuch x$ is"),
        (ContentKind::Table, "no table"),
        (ContentKind::Table, "<table><td colspan=99999999>a"),
    ];
    for (kind, markup) in malformed {
        assert!(drawn(kind, markup).is_broken, "{markup}");
    }
    for kind in [ContentKind::Prose, ContentKind::Code, ContentKind::Table, ContentKind::Formula] {
        for markup in ["", "$", "\\", "\0\u{1c}א\u{2029}b\u{202e}", "<table><td rowspan=9>", "<ucel><xcel><nl>"] {
            assert!(drawn(kind, markup).image.height() < 300, "{markup}");
        }
    }
    let huge = [
        (ContentKind::Prose, "a".repeat(20_001)),
        (ContentKind::Code, "\n".repeat(2000)),
        (ContentKind::Formula, r"\rule{9999em}{9999em}".into()),
        (ContentKind::Table, "<table><td colspan=9000>a</table>".into()),
    ];
    for (kind, markup) in huge {
        assert!(content(kind, &markup).draw().is_err(), "{kind:?}");
    }
}

#[test]
fn every_damage_changes_the_picture_and_follows_from_its_seed() {
    let classes = [ContentKind::Prose, ContentKind::Heading, ContentKind::Formula].map(class);
    let labels = [
        layout(0),
        content(ContentKind::Prose, "The tide rises by $h_0$ twice a day."),
        content(ContentKind::Prose, "潮水每天上涨两次。"),
        content(ContentKind::Table, HTML),
        content(ContentKind::Table, OTSL),
        content(ContentKind::Formula, r"$$\frac{a}{b} + \sqrt{x^2} \leq \alpha$$"),
    ];
    for label in labels {
        let clean = label.draw().unwrap();
        for &damage in Damage::of(label.element()) {
            let apply = |seed| damage.apply(&label, &clean, &classes, &mut ChaCha8Rng::seed_from_u64(seed));
            let damaged = apply(1).unwrap_or_else(|| panic!("{damage:?} of {label:?}"));
            assert!(damaged.label != label, "{damage:?}");
            assert!(damaged.rendering.image != clean.image, "{damage:?}");
            assert_eq!(damaged.rendering.is_broken, damage == Damage::BrokenMarkup);
            assert!(apply(1) == Some(damaged), "{damage:?}");
        }
    }
}

#[test]
fn a_damage_with_nothing_to_change_gives_nothing() {
    let nothing = [
        (Damage::FormulaStructureLost, content(ContentKind::Formula, "a+b")),
        (Damage::WrongSpan, content(ContentKind::Table, "<fcel>a<nl>")),
        (Damage::TextOmitted, content(ContentKind::Prose, "7")),
        (Damage::CharactersMisread, content(ContentKind::Prose, "…")),
        (Damage::WrongSpan, content(ContentKind::Prose, OTSL)),
        (Damage::RegionDropped, Label::Layout { page: [600, 20], blocks: Vec::new() }),
    ];
    for (damage, label) in nothing {
        let damaged = damage.apply(&label, &label.draw().unwrap(), &[], &mut ChaCha8Rng::seed_from_u64(0));
        assert!(damaged.is_none(), "{damage:?}");
    }
}
