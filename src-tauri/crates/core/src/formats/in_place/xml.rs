//! Corrections in PAGE XML and ALTO, which may hold a region's text three times: whole, by line and by word.

use std::ops::Range;

use roxmltree::{Document, Node};

use super::{RegionText, Splice, Splices, no_place};
use crate::base::message::{Localised, localised};
use crate::formats::regions::markup_text;

/// The text of a region, a line or a word, and where it is written.
struct Written {
    text: String,
    range: Range<usize>,
}

fn children<'a, 'text>(node: Node<'a, 'text>, names: &'static [&str]) -> impl Iterator<Item = Node<'a, 'text>> {
    node.children().filter(move |child| names.contains(&child.tag_name().name()))
}

fn own_text(node: Node) -> Option<Written> {
    if let Some(content) = node.attribute_node("CONTENT") {
        return Some(Written { text: content.value().to_owned(), range: content.range_value() });
    }
    let index =
        |reading: &Node| reading.attribute("index").and_then(|index| index.parse::<i64>().ok()).unwrap_or(i64::MAX);
    let unicode = children(children(node, &["TextEquiv"]).min_by_key(index)?, &["Unicode"]).next()?;
    let text = unicode.text().filter(|text| !text.trim().is_empty())?.to_owned();
    let (range, written) = (unicode.range(), &unicode.document().input_text()[unicode.range()]);
    Some(Written { text, range: range.start + written.find('>')? + 1..range.start + written.rfind('<')? })
}

fn changes_the_parts() -> Localised {
    localised!(
        "The correction changes the number of lines or words, and the source has a box for each",
        "这项修改改变了行数或词数，而源文件中每行每词各有一个框"
    )
}

pub(super) fn splices(text: &str, regions: &[RegionText]) -> Splices {
    let document = Document::parse(text).map_err(|_| no_place())?;
    let mut splices = Vec::new();
    for RegionText { id, old, new } in regions {
        let Some(new) = new else { continue };
        let has_id = |node: &Node| node.attribute("id").or(node.attribute("ID")) == Some(id);
        let before = splices.len();
        correct(document.descendants().find(has_id).ok_or_else(no_place)?, old, new, &mut splices)?;
        if splices.len() == before {
            return Err(no_place());
        }
    }
    Ok(splices)
}

/// Corrects an element's own text, and then that of its lines or words.
fn correct(node: Node, old: &str, new: &str, splices: &mut Vec<Splice>) -> Result<(), Localised> {
    if old == new {
        return Ok(());
    }
    if let Some(Written { text, range }) = own_text(node) {
        if text != old || new.contains(|c: char| c.is_control() && !"\t\r\n".contains(c)) {
            return Err(no_place());
        }
        let is_attribute = node.has_attribute("CONTENT");
        let escaped = markup_text(new).replace('\r', "&#13;");
        let text = if is_attribute { escaped.replace('\'', "&apos;") } else { escaped.replace("&quot;", "\"") };
        splices.push(Splice { range, text });
    }
    let lines = Vec::from_iter(children(node, &["TextLine"]));
    let parts = if lines.is_empty() { children(node, &["Word", "String"]).collect() } else { lines.clone() };
    if !parts.iter().flat_map(Node::descendants).any(|inner| own_text(inner).is_some()) {
        return Ok(());
    }
    let [old, new] = [old, new].map(|text| match lines.is_empty() {
        true => Vec::from_iter(text.split_whitespace()),
        false => Vec::from_iter(text.split('\n')),
    });
    if old.len() != parts.len() || new.len() != parts.len() {
        return Err(changes_the_parts());
    }
    parts.into_iter().zip(old).zip(new).try_for_each(|((part, old), new)| correct(part, old, new, splices))
}
