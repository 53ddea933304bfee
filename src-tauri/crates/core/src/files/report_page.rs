//! A report's page as a list of blocks, which is written as Markdown or as HTML. Every text in it is escaped.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

const STYLE: &str = include_str!("report.css");

pub(crate) enum Block {
    /// A level and a text.
    Heading(usize, String),
    Text(String),
    /// Names with their values.
    Facts(Vec<(String, String)>),
    /// Headings and rows. A heading that starts with `>` marks a column of numbers, which is aligned to the right.
    Table(Vec<String>, Vec<Vec<String>>),
    /// Titled texts that are shown exactly.
    Verbatim(Vec<(String, String)>),
    /// A text in parts, each with what it read before and what it reads now. The two are equal where it has not changed.
    Changed(Vec<(String, String)>),
    /// A JPEG, with the path that Markdown finds it at.
    Image {
        path: String,
        name: String,
        bytes: Vec<u8>,
    },
    /// Other reports, each with its path without the extension.
    Links(Vec<(String, String)>),
}

pub(crate) struct Document {
    pub title: String,
    pub language: &'static str,
    pub blocks: Vec<Block>,
}

fn markdown_text(text: &str) -> String {
    let chars: Vec<char> = text.chars().collect();
    let is_in_a_word =
        |at: usize| at > 0 && chars[at - 1].is_alphanumeric() && chars.get(at + 1).is_some_and(|c| c.is_alphanumeric());
    let mut escaped = String::new();
    for (at, &c) in chars.iter().enumerate() {
        let is_markup = r"\`*[]<>#|&~$".contains(c) || (c == '_' && !is_in_a_word(at));
        if is_markup {
            escaped.push('\\');
        }
        escaped.push(if c.is_control() { ' ' } else { c });
    }
    escaped
}

fn html_text(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// A path as a relative URL.
fn address(path: &str) -> String {
    let encode = |part| percent_encoding::utf8_percent_encode(part, percent_encoding::NON_ALPHANUMERIC).to_string();
    path.split('/').map(|part| encode(part).replace("%2D", "-").replace("%2E", ".")).collect::<Vec<_>>().join("/")
}

/// A table's heading without the `>` that marks numbers.
fn unmarked(heading: &str) -> &str {
    heading.strip_prefix('>').unwrap_or(heading)
}

/// A text with its changes in `<del>` and `<ins>`, which Markdown takes too.
fn marked(parts: &[(String, String)], escape: impl Fn(&str) -> String) -> String {
    let within = |tag: &str, text: &str| {
        if text.is_empty() { String::new() } else { format!("<{tag}>{}</{tag}>", escape(text)) }
    };
    let part =
        |(old, new): &(String, String)| if old == new { escape(old) } else { within("del", old) + &within("ins", new) };
    format!("<span>{}</span>", String::from_iter(parts.iter().map(part)))
}

impl Block {
    fn markdown(&self) -> String {
        let row = |cells: &mut dyn Iterator<Item = &str>| {
            format!("| {} |", cells.map(markdown_text).collect::<Vec<_>>().join(" | "))
        };
        let lines: Vec<String> = match self {
            Self::Heading(level, text) => vec![format!("{} {}", "#".repeat(*level), markdown_text(text))],
            Self::Text(text) => vec![markdown_text(text)],
            Self::Facts(facts) => facts
                .iter()
                .map(|(name, value)| format!("- **{}**: {}", markdown_text(name), markdown_text(value)))
                .collect(),
            Self::Table(headings, rows) => {
                let rule = headings.iter().map(|heading| if heading.starts_with('>') { "--:|" } else { "---|" });
                let head =
                    [row(&mut headings.iter().map(|each| unmarked(each))), format!("|{}", rule.collect::<String>())];
                head.into_iter().chain(rows.iter().map(|cells| row(&mut cells.iter().map(String::as_str)))).collect()
            }
            Self::Verbatim(texts) => {
                let fenced = |(title, text): &(String, String)| {
                    let fence = "`".repeat(text.split(|c| c != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
                    format!("{}\n\n{fence}text\n{text}\n{fence}", markdown_text(title))
                };
                vec![texts.iter().map(fenced).collect::<Vec<_>>().join("\n\n")]
            }
            Self::Changed(parts) => vec![marked(parts, |text| markdown_text(&text.replace('\n', "↵")))],
            Self::Image { path, name, .. } => vec![format!("![{}]({})", markdown_text(name), address(path))],
            Self::Links(links) => {
                links.iter().map(|(name, path)| format!("- [{}]({}.md)", markdown_text(name), address(path))).collect()
            }
        };
        lines.join("\n")
    }

    fn html(&self) -> String {
        fn each<T>(items: impl IntoIterator<Item = T>, write: impl Fn(T) -> String) -> String {
            items.into_iter().map(write).collect()
        }
        match self {
            Self::Heading(level, text) => format!("<h{level}>{}</h{level}>", html_text(text)),
            Self::Text(text) => format!("<p>{}</p>", html_text(text)),
            Self::Facts(facts) => {
                format!(
                    "<dl>{}</dl>",
                    each(facts, |(name, value)| format!("<dt>{}</dt><dd>{}</dd>", html_text(name), html_text(value)))
                )
            }
            Self::Table(headings, rows) => {
                let cell = |tag: &str, heading: &str, text: &str| {
                    format!(
                        "<{tag}{}>{}</{tag}>",
                        if heading.starts_with('>') { " class=\"n\"" } else { "" },
                        html_text(text)
                    )
                };
                let head = each(headings, |heading| cell("th", heading, unmarked(heading)));
                let body = each(rows, |cells| {
                    format!(
                        "\n<tr>{}</tr>",
                        each(headings.iter().zip(cells), |(heading, text)| cell("td", heading, text))
                    )
                });
                format!("<div class=\"table\"><table><tr>{head}</tr>{body}</table></div>")
            }
            // A browser drops the first line end after <pre>.
            Self::Verbatim(texts) => format!(
                "<div class=\"texts\">{}</div>",
                each(texts, |(title, text)| format!(
                    "<div><h4>{}</h4><pre>\n{}</pre></div>",
                    html_text(title),
                    html_text(text)
                ))
            ),
            Self::Changed(parts) => format!("<p class=\"changed\" dir=\"auto\">{}</p>", marked(parts, html_text)),
            Self::Image { name, bytes, .. } => {
                format!("<img alt=\"{}\" src=\"data:image/jpeg;base64,{}\">", html_text(name), STANDARD.encode(bytes))
            }
            Self::Links(links) => format!(
                "<ul>{}</ul>",
                each(links, |(name, path)| format!(
                    "<li><a href=\"{}.html\">{}</a></li>",
                    address(path),
                    html_text(name)
                ))
            ),
        }
    }
}

impl Document {
    pub fn markdown(&self) -> String {
        let start = format!("# {}\n", markdown_text(&self.title));
        self.blocks.iter().fold(start, |text, block| text + "\n" + &block.markdown() + "\n")
    }

    /// The page as one file, which loads nothing and runs nothing.
    pub fn html(&self) -> String {
        let title = html_text(&self.title);
        let language = self.language;
        let mut page = format!(
            "<!doctype html>\n<html lang=\"{language}\">\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width\">\n\
             <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">\n\
             <title>{title}</title>\n<style>\n{STYLE}</style>\n<h1>{title}</h1>\n"
        );
        for block in &self.blocks {
            page.push_str(&block.html());
            page.push('\n');
        }
        page + "</html>\n"
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_in_a_cell_is_escaped() {
        let table = Block::Table(vec![">n".into()], vec![vec!["a|b\n<i> _x_ snake_case".into()]]);
        assert_eq!(table.markdown(), "| n |\n|--:|\n| a\\|b \\<i\\> \\_x\\_ snake_case |");
        assert!(table.html().contains("&lt;i&gt;"));
    }

    #[test]
    fn a_verbatim_text_cannot_close_its_block() {
        let texts = Block::Verbatim(vec![("T".into(), "````\n</pre>".into())]);
        assert_eq!(texts.markdown(), "T\n\n`````text\n````\n</pre>\n`````");
        assert_eq!(texts.html().matches("</pre>").count(), 1);
    }

    #[test]
    fn a_links_name_and_path_are_escaped() {
        assert_eq!(
            Block::Links(vec![("]".into(), "runs/a (1)#".into())]).markdown(),
            "- [\\]](runs/a%20%281%29%23.md)"
        );
    }
}
