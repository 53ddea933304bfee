//! Converts Markdown pipe tables to HTML. The HTML's exact length matters, since it shifts the offsets of everything
//! after it.

use crate::document::normalise::chars::trim;
use crate::document::normalise::spans::{self, Delimiters, Reach};

/// The delimiters of a chunk of a table. It is usually one row, but continues until a line ends in a bar.
const CHUNK: &[Delimiters] = &[("|", "|\n")];

pub fn has_table(markdown: &str) -> bool {
    spans::find(&format!("{markdown}\n"), CHUNK, Reach::AcrossLines).len() >= 2
}

pub fn pipe_tables_to_html(markdown: &str) -> String {
    let text = format!("{markdown}\n");
    let mut lines = vec![String::new()];
    let mut read = 0;
    let chunks = spans::ranges(&text, CHUNK, Reach::AcrossLines);
    for table in chunks.chunk_by(|above, below| !text[above.end..below.start].contains('\n')) {
        lines.extend(text[read..table[0].start].split('\n').map(str::to_owned));
        // Quirk::PipeSwallowsText: what stands before the first bar goes, and the line above it too.
        lines.truncate(lines.len() - 2);
        let rows: String = table.iter().flat_map(|chunk| row_lines(&text[chunk.clone()])).filter_map(row).collect();
        lines.push(format!("\n\n<table border=\"1\" >\n{rows}</table>\n\n"));
        read = table[table.len() - 1].end;
    }
    lines.extend(text[read..].split_terminator('\n').map(str::to_owned));
    lines.join("\n")
}

/// The lines of a chunk without the second, which the evaluator takes for the rule under a header.
fn row_lines(chunk: &str) -> impl Iterator<Item = &str> {
    // Quirk::PipeSwallowsText
    chunk.lines().take(1).chain(chunk.lines().skip(2))
}

fn row(line: &str) -> Option<String> {
    let (inside, _) = line.split_once('|')?.1.rsplit_once('|')?;
    // Quirk::PipeEscapeIgnored
    // Quirk::PipeCellDropped
    let texts = inside.split('|').filter(|text| !text.contains(':') && !text.contains("---"));
    let cells: String =
        texts.flat_map(|text| ["      <td colspan=\"1\" rowspan=\"1\">", trim(text), "</td>\n"]).collect();
    (!cells.is_empty()).then(|| format!("    <tr>\n{cells}    </tr>\n"))
}
