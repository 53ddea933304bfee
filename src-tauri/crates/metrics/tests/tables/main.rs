//! Tables and outlines, on cases of our own.

mod differences;
mod editing;
mod outlines;
mod pasting;
mod scoring;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

fn seeded() -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(7)
}

/// Rows are divided by `;` and cells by `,`.
fn table(rows: &str) -> String {
    let rows = rows.split(';').map(|row| format!("<tr><td>{}</td></tr>", row.replace(',', "</td><td>")));
    format!("<table>{}</table>", rows.collect::<String>())
}

/// Joins up to `most` random pieces. `pieces` lists them, separated by bars.
fn random_pieces(rng: &mut ChaCha8Rng, pieces: &str, most: usize) -> String {
    let pieces: Vec<&str> = pieces.split('|').collect();
    (0..rng.random_range(0..=most)).map(|_| pieces[rng.random_range(0..pieces.len())]).collect()
}

const HTML_PIECES: &str = "<tr>|<tr>|</tr>|<td>|<td>|<td>|</td>|</td>|<th>|<td colspan=2>|<td rowspan='3'>|<td/>|\
    <td ROWSPAN=\"2\" colspan=\"2\">|<tbody>|</thead>|<b>|</b>|<br>|a|表|\n| |&amp;|&|<!-- c -->";
const BROKEN_PIECES: &str = "<table>|</table>|<tr>|<td>|</td>|<td colspan=|\"|'|<|</|>|<!|<!--|-->|<?|&#|&|x|é|表|\0|\r|\
    \n|<math>|<script>|<fcel>|<nl>|<lcel>|$|\\|/>| ";
const OTSL_PIECES: &str = "<fcel>a|<fcel> 表 |<fcel>x<y|<ecel>|<lcel>|<ucel>|<xcel>|<nl>|<nl>\n|z";
