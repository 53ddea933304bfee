//! Reading XML by local names, since each version of either schema has a namespace of its own.

use std::path::Path;

use errata_metrics::geometry::Point;
use roxmltree::{Document, Node};

use crate::base::error::{Error, Result, input_error};
use crate::base::limits::MOST_VALUES;
use crate::base::message::{Localised, Notices};
use crate::model::read_outline;

const DEEPEST: usize = 64;

/// Parses a file within the limits. A DTD is refused, so no entity is ever expanded or fetched.
pub(super) fn parse<'a>(text: &'a str, path: &Path) -> Result<Document<'a>> {
    let at_line = |error: Error, line: u32| error.at(format!("{}:{line}", path.display()));
    if text.bytes().filter(|&byte| byte == b'<').count() > MOST_VALUES {
        let error = input_error!(
            "the file has over {MOST_VALUES} tags, which is the limit. Check that it is one page.",
            "文件中的标签超过了 {MOST_VALUES} 个的上限，请确认它是否只有一页。"
        );
        return Err(error.at(path.display()));
    }
    let document = Document::parse(text).map_err(|cause| match cause {
        roxmltree::Error::DtdDetected => input_error!(
            "the file has a DOCTYPE, which can define entities and is not read. Remove it.",
            "文件含有 DOCTYPE，它可以定义实体，因此不予读取。请将其删除。"
        )
        .at(path.display()),
        roxmltree::Error::NonXmlChar(character, position) => {
            let code = u32::from(character);
            let error = input_error!(
                "XML cannot hold the character U+{code:04X}. Remove it.",
                "XML 不能包含字符 U+{code:04X}，请将其删除。"
            );
            at_line(error, position.row)
        }
        cause => {
            let is_cut = matches!(cause, roxmltree::Error::UnexpectedEndOfStream | roxmltree::Error::UnclosedRootNode);
            let line = if is_cut { text.lines().count() as u32 } else { cause.pos().row };
            at_line(
                input_error!("not valid XML ({cause}). Correct the file.", "不是有效的 XML（{cause}），请修正该文件。"),
                line,
            )
        }
    })?;
    if let Some(deep) = document.descendants().find(|node| node.ancestors().nth(DEEPEST).is_some()) {
        let error = input_error!(
            "elements are nested over {DEEPEST} deep, which is the limit. Check that it is the right file.",
            "元素嵌套超过了 {DEEPEST} 层的上限，请确认文件是否正确。"
        );
        return Err(at_line(error, document.text_pos_at(deep.range().start).row));
    }
    Ok(document)
}

/// The file that is being read.
pub(super) struct Source<'a> {
    pub path: &'a Path,
    pub notices: &'a mut Notices,
}

impl Source<'_> {
    pub fn locate(&self, error: Error, node: Node) -> Error {
        error.at(format!("{}:{}", self.path.display(), node.document().text_pos_at(node.range().start).row))
    }

    pub fn notice(&mut self, message: Localised) {
        self.notices.add(message, self.path.display());
    }

    pub fn only_page<'a, 'text>(&self, root: Node<'a, 'text>) -> Result<Node<'a, 'text>> {
        let pages: Vec<Node> = descendants(root, "Page").collect();
        let count = pages.len();
        let error = input_error!(
            "the file has {count} pages. Give each image a file with one `Page`.",
            "文件含有 {count} 个页面。每张图片应对应一个只含一个 `Page` 的文件。"
        );
        if count == 1 { Ok(pages[0]) } else { Err(self.locate(error, pages.get(1).copied().unwrap_or(root))) }
    }

    /// An outline from numbers with commas or spaces between them.
    pub fn outline(&self, points: &str, node: Node) -> Result<Vec<Point>> {
        let numbers: Vec<&str> = points.split([',', ' ', '(', ')']).filter(|number| !number.is_empty()).collect();
        if numbers.is_empty() {
            return Ok(Vec::new());
        }
        read_outline(&numbers.into()).map_err(|error| self.locate(error, node))
    }
}

pub(super) fn name<'a>(node: Node<'a, '_>) -> &'a str {
    node.tag_name().name()
}

pub(super) fn children<'a, 'text>(node: Node<'a, 'text>, local: &'static str) -> impl Iterator<Item = Node<'a, 'text>> {
    node.children().filter(move |child| name(*child) == local)
}

pub(super) fn descendants<'a, 'text>(
    node: Node<'a, 'text>,
    local: &'static str,
) -> impl Iterator<Item = Node<'a, 'text>> {
    node.descendants().filter(move |inner| name(*inner) == local)
}

/// An element's text exactly as written, even if a comment interrupts it.
pub(super) fn text_of(node: Node) -> String {
    node.children().filter(Node::is_text).filter_map(|part| part.text()).collect()
}

pub(super) fn number(node: Node, attribute: &str) -> Option<f64> {
    node.attribute(attribute)?.trim().parse().ok().filter(|number: &f64| number.is_finite())
}
