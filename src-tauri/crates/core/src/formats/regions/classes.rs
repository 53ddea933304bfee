//! Other tools' names for the classes of the `document` scheme.

use crate::model::Region;

pub(crate) const TEXT: &str = "text_block";
/// The attribute that keeps a class as its tool called it.
const SOURCE_CLASS: &str = "source_class";

/// Each class with its other names, in the form that `simplified` gives. They are those of PAGE, ALTO, SegmOnto and the
/// common layout models.
const NAMES: [(&str, &[&str]); 20] = [
    (TEXT, &["text", "paragraph", "plaintext", "mainzone", "正文"]),
    ("title", &["heading", "doctitle", "paragraphtitle", "sectionheader", "标题"]),
    ("equation_isolated", &["equation", "formula", "isolateformula", "maths", "math", "公式"]),
    ("table", &["tablezone", "表格"]),
    ("figure", &["image", "picture", "graphic", "illustration", "chart", "linedrawing", "map", "graphiczone", "插图"]),
    ("code_txt", &["code", "代码"]),
    ("reference", &["reftext"]),
    ("figure_caption", &["caption", "imagecaption", "figuretitle"]),
    ("figure_footnote", &["imagefootnote"]),
    ("table_caption", &["tabletitle"]),
    ("table_footnote", &[]),
    ("equation_caption", &["formulanumber", "formulacaption"]),
    ("code_txt_caption", &["codecaption"]),
    ("code_algorithm", &["algorithm"]),
    ("code_algorithm_caption", &[]),
    ("header", &["pageheader", "runningtitlezone", "页眉"]),
    ("footer", &["pagefooter", "页脚"]),
    ("page_footnote", &["footnote", "footnotecontinued", "脚注"]),
    ("page_number", &["numberingzone", "页码"]),
    ("abandon", &["separator", "noise", "graphicalelement"]),
];

fn simplified(name: &str) -> String {
    name.to_lowercase().replace(['_', '-', ' '], "")
}

fn document_class(name: &str) -> &'static str {
    let name = simplified(name);
    let found = NAMES.iter().find(|(id, others)| simplified(id) == name || others.contains(&name.as_str()));
    found.map_or(TEXT, |(id, _)| id)
}

pub(crate) fn is_picture(class: &str) -> bool {
    Region { class: class.to_owned(), ..Region::default() }.holds().is_none()
}

/// A region of the class that a tool calls `name`, which is part of the reading order. A picture's empty text counts as
/// no content.
pub(crate) fn region_of_class(name: Option<&str>, content: Option<String>) -> Region {
    let class = name.map_or(TEXT, document_class);
    let kept = name.filter(|name| *name != class).map(|name| (SOURCE_CLASS.to_owned(), name.to_owned()));
    Region {
        class: class.to_owned(),
        order: Some(0.0),
        content: content.filter(|text| !text.is_empty() || !is_picture(class)),
        attributes: kept.into_iter().collect(),
        ..Region::default()
    }
}

/// A region's class as its source called it, unless someone has changed the class since.
pub(crate) fn class_name(region: &Region) -> &str {
    region.attributes.get(SOURCE_CLASS).filter(|name| document_class(name) == region.class).unwrap_or(&region.class)
}
