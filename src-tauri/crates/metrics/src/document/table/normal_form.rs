//! The evaluator's normal form of a table: its HTML is parsed with no repair, stripped of styling, and written out
//! again.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::cell_text::{nfkc, normalise_cell};
use super::tags::{Kind, Tag, entity, tags};
use crate::document::normalise::chars::shrink_spaces;

#[rustfmt::skip]
const VOID: &[&str] = &[
    "area", "base", "basefont", "bgsound", "br", "col", "command", "embed", "frame", "hr", "image", "img", "input",
    "isindex", "keygen", "link", "menuitem", "meta", "nextid", "param", "source", "spacer", "track", "wbr",
];
const UNWRAPPED: [&str; 3] = ["thead", "tbody", "span"];
const DELETED: [&str; 5] = ["sup", "sub", "span", "div", "p"];

static REFERENCE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("&(?:#[0-9]+|#[xX][0-9a-fA-F]+|([a-zA-Z][-.a-zA-Z0-9]*));?").unwrap());
static STYLING: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#" (?:style|height|width|align|class)="[^"]*""#).unwrap());
static COLUMN_GROUP: LazyLock<Regex> = LazyLock::new(|| Regex::new("<colgroup>.*?</colgroup>").unwrap());

/// The normal form of an HTML table. Empty if there is no table.
pub fn normalise(html: &str) -> String {
    if !html.contains("<table") && !html.replace(' ', "").contains("<table") {
        return String::new();
    }
    let written = nfkc(&rewrite(html).replace('\n', ""));
    // The full stops keep the spaces at both ends from being trimmed.
    let inside = shrink_spaces(&format!(".{}.", STYLING.replace_all(inside_table(&written).unwrap_or_default(), "")));
    let mut form = format!(r#"<html><body><table border="1" >{}</table></body></html>"#, &inside[1..inside.len() - 1]);
    for name in DELETED {
        form = form.replace(&format!("<{name}>"), "").replace(&format!("</{name}>"), "");
    }
    COLUMN_GROUP.replace_all(&form, "").into_owned()
}

fn inside_table(html: &str) -> Option<&str> {
    let (_, rest) = html.split_once("<table")?.1.split_once('>')?;
    Some(rest.rsplit_once("</table>")?.0)
}

fn rewrite(html: &str) -> String {
    let tags = tags(html);
    let mut writer = Writer::default();
    let mut reached = 0;
    for tag in &tags {
        writer.text(&html[reached..tag.bytes.start]);
        reached = tag.bytes.end;
        match tag.kind {
            Kind::Start | Kind::SelfClosing => writer.start(tag),
            Kind::End => writer.end(&tag.name),
            Kind::Comment => writer.comment(&html[tag.bytes.clone()]),
        }
    }
    writer.text(&html[reached..]);
    while writer.close().is_some() {}
    writer.flush();
    writer.written
}

/// Decodes character references. A named one needs no semicolon, and an unknown name loses its semicolon.
fn decode(text: &str) -> Cow<'_, str> {
    REFERENCE.replace_all(text, |found: &Captures| match found.get(1).map(|name| name.as_str()) {
        Some(name) => entity(name).map_or_else(|| format!("&{name}"), str::to_owned),
        None => htmlize::unescape(&found[0]).into_owned(),
    })
}

/// Writes the normal form while the tags are read. It builds no tree, so deep nesting costs nothing.
#[derive(Default)]
struct Writer<'a> {
    written: String,
    /// Text that may yet be joined by more.
    pending: String,
    open: Vec<&'a str>,
    open_counts: HashMap<&'a str, usize>,
}

impl<'a> Writer<'a> {
    fn is_in(&self, name: &str) -> bool {
        self.open_counts.get(name).is_some_and(|&count| count > 0)
    }

    fn is_in_cell(&self) -> bool {
        self.is_in("td") || self.is_in("th")
    }

    fn shown(&self, name: &'a str) -> Option<&'a str> {
        let hidden = name == "math" || UNWRAPPED.contains(&name) || self.is_in("math");
        (!hidden).then_some(if name == "th" { "td" } else { name })
    }

    fn text(&mut self, source: &str) {
        if source.is_empty() || self.is_in("math") {
            return;
        }
        let text = decode(source);
        if text.bytes().all(|byte| byte.is_ascii_whitespace()) {
            self.pending.push(if text.contains('\n') { '\n' } else { ' ' });
        } else {
            self.pending.push_str(&text);
        }
    }

    fn flush(&mut self) {
        let text = std::mem::take(&mut self.pending);
        if !text.is_empty() {
            // Quirk::CellSpacesDropped
            // Quirk::EscapedTagDecoded: nothing is escaped again.
            self.written += &if self.is_in_cell() { normalise_cell(&text) } else { text };
        }
    }

    fn comment(&mut self, source: &str) {
        if self.is_in("math") {
            return;
        }
        self.flush();
        let body = source.strip_prefix("<!--").and_then(|rest| rest.strip_suffix("-->"));
        let body = body.unwrap_or_else(|| source.get(2..source.len() - 1).unwrap_or_default());
        let cleaned = normalise_cell(body);
        if self.is_in_cell() && cleaned != body {
            // Quirk::CellSpacesDropped
            self.written += &cleaned;
        } else if source.starts_with("<?") {
            self.written += source;
        } else {
            self.written += &format!("<!--{}-->", htmlize::unescape(body));
        }
    }

    fn start(&mut self, tag: &'a Tag) {
        let void = VOID.contains(&tag.name.as_str());
        if let Some(name) = self.shown(&tag.name) {
            self.flush();
            self.written.extend(["<", name]);
            for (key, value) in tag.attributes.iter().map(|(key, value)| (key, value)).collect::<BTreeMap<_, _>>() {
                let quote = if value.contains('"') && !value.contains('\'') { "'" } else { "\"" };
                self.written.extend([" ", key, "=", quote, value, quote]);
            }
            self.written += if void { "/>" } else { ">" };
        } else if tag.name == "math" && !self.is_in("math") {
            self.pending.extend(["$", tag.attribute("alttext").unwrap_or_default(), "$"]);
        }
        if !void {
            self.open.push(&tag.name);
            *self.open_counts.entry(&tag.name).or_default() += 1;
            if tag.kind == Kind::SelfClosing {
                self.close();
            }
        }
    }

    fn end(&mut self, name: &str) {
        if self.is_in(name) {
            while self.close().is_some_and(|closed| closed != name) {}
        }
    }

    fn close(&mut self) -> Option<&'a str> {
        let name = self.open.pop()?;
        if let Some(shown) = self.shown(name) {
            self.flush();
            self.written.extend(["</", shown, ">"]);
        }
        *self.open_counts.get_mut(name)? -= 1;
        Some(name)
    }
}
