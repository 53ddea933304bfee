//! Cleaning the regions that a model read, and assembling them into a page's Markdown.

use errata_core::FoundRegion;
use errata_core::training::{clean_block, page_markdown};

#[test]
fn formulas_are_mended_wherever_they_are_broken() {
    for (written, cleaned) in [
        (r"\left\{ \left[x\right] \rightarrow 5\% 6%", r"$$\left\{ \right. \left[x\right] \rightarrow 5\% 6\%$$"),
        (r"\begin{array}{c}\begin{cases}\sqrt{x", r"$$\begin{array}{c}\begin{cases}\sqrt x\end{cases}\end{array}$$"),
        ("a=1\nb=2 (3)", "$$a=1\nb=2 (3)$$"),
        (r"x≠0 \tag{2} \left", r"$$x\neq 0 \tag{2}$$"),
        ("$$ $$", ""),
    ] {
        assert_eq!(clean_block("equation", written).unwrap(), cleaned);
    }
}

#[test]
fn items_join_their_list_and_notes_their_body() {
    let regions = [
        ("list", 0, 2, ""),
        ("text", 0, 1, "1. one"),
        ("ref_text", 1, 2, "2. two"),
        ("image_caption", 3, 4, "Figure 1"),
        ("image", 4, 5, ""),
        ("table", 6, 7, "<table>A</table>"),
        ("table_caption", 9, 10, "Table B"),
        ("table", 10, 11, "<table>B</table>"),
        ("table_caption", 11, 12, "(continued)"),
        ("table_footnote", 12, 13, "* guessed"),
        ("image_footnote", 14, 15, "astray"),
        ("code", 16, 17, "x"),
        ("page_number", 18, 19, "7"),
    ];
    let region = |(class, top, bottom, content): (&str, u8, u8, &str)| FoundRegion {
        class: class.into(),
        outline: errata_metrics::geometry::corners([[0.0, f64::from(top) / 20.0], [1.0, f64::from(bottom) / 20.0]]),
        rotation: None,
        content: Some(content.into()),
    };
    let blocks = [
        "1. one  \n2. two",
        "![](images/5.png)  \nFigure 1",
        "<table>A</table>",
        "Table B  \n(continued)\n\n<table>B</table>\n\n* guessed",
        "astray",
        "```\nx\n```",
    ];
    assert_eq!(page_markdown(&regions.map(region)), blocks.join("\n\n"));
}
