//! Extracts the text from HTML.

use html5gum::{Token, Tokenizer};

use crate::document::normalise::chars::{shrink_spaces, trim};

const TABLE_PARTS: [&[u8]; 4] = [b"td", b"th", b"tr", b"table"];

/// The texts of the cells that have at most `longest` characters, in the order of their start tags. No end tag is
/// implied, so an unclosed cell holds what follows it.
pub fn cell_texts(table: &str, longest: usize) -> Vec<String> {
    let mut cells = Cells::default();
    for Ok(token) in Tokenizer::new(table) {
        match token {
            Token::String(text) => cells.node += &String::from_utf8_lossy(&text),
            Token::Error(_) => {}
            Token::StartTag(tag) => {
                cells.start(&tag.name);
                if tag.self_closing {
                    cells.end(&tag.name);
                }
            }
            Token::EndTag(tag) => cells.end(&tag.name),
            _ => cells.end_node(),
        }
    }
    cells.end_node();
    let texts = cells.bounds.iter().map(|&(start, end)| trim(&cells.text[start..end.unwrap_or(cells.text.len())]));
    texts.filter(|text| text.chars().nth(longest).is_none()).map(str::to_owned).collect()
}

#[derive(Default)]
struct Cells {
    /// The finished text nodes, each followed by a space.
    text: String,
    node: String,
    /// The start and end of each cell in `text`.
    bounds: Vec<(usize, Option<usize>)>,
    /// For each of `TABLE_PARTS`, its open elements, each as the number of cells that began before it.
    open: [Vec<usize>; TABLE_PARTS.len()],
    /// The open parts, outermost first.
    nesting: Vec<usize>,
}

impl Cells {
    fn end_node(&mut self) {
        let node = shrink_spaces(&std::mem::take(&mut self.node));
        if !node.is_empty() {
            self.text.extend([&node, " "]);
        }
    }

    fn start(&mut self, name: &[u8]) {
        self.end_node();
        let Some(part) = table_part(name) else { return };
        self.nesting.push(part);
        self.open[part].push(self.bounds.len());
        if is_cell(part) {
            self.bounds.push((self.text.len(), None));
        }
    }

    fn end(&mut self, name: &[u8]) {
        self.end_node();
        let Some(part) = table_part(name).filter(|&part| !self.open[part].is_empty()) else { return };
        while let Some(closed) = self.nesting.pop() {
            if let Some(cell) = self.open[closed].pop()
                && is_cell(closed)
            {
                self.bounds[cell].1 = Some(self.text.len());
            }
            if closed == part {
                break;
            }
        }
    }
}

fn table_part(name: &[u8]) -> Option<usize> {
    TABLE_PARTS.iter().position(|part| *part == name)
}

fn is_cell(part: usize) -> bool {
    matches!(TABLE_PARTS[part], b"td" | b"th")
}

/// The text of some HTML, without styles and scripts, and with a newline for each break and each end of a block.
pub fn visible_text(html: &str) -> String {
    let mut visible = String::new();
    let mut is_hidden = false;
    for Ok(token) in Tokenizer::new(html) {
        match token {
            Token::String(text) if !is_hidden => visible += &String::from_utf8_lossy(&text),
            Token::StartTag(tag) => match &tag.name[..] {
                b"style" | b"script" => is_hidden = true,
                b"br" => visible.push('\n'),
                _ => {}
            },
            Token::EndTag(tag) => match &tag.name[..] {
                b"style" | b"script" => is_hidden = false,
                b"div" | b"dir" | b"p" | b"li" => visible.push('\n'),
                _ => {}
            },
            _ => {}
        }
    }
    visible
}
