//! Guessing each column's role from its name or its cells, where the user has not given it one.

use super::mapping::{ColumnRole, MappedColumn, TableMapping};
use super::parsed::{ParsedTable, VALUE};
use crate::base::error::Result;
use crate::files::image_places::is_image_name;
use crate::files::values::number;

/// The usual names of the columns with each role, the likeliest first.
const NAMES: [(ColumnRole, &str); 5] = [
    (
        ColumnRole::Image,
        "image imagepath imagefile imagename imageurl images img imgpath imgname filename filepath file path 图片 图片名 图片名称 图片路径 图像 文件名 文件 路径",
    ),
    (ColumnRole::Id, "id sampleid imageid imgid gtid uid sample key 编号 样本"),
    (
        ColumnRole::Label,
        "label groundtruth gt gttext gtformula truth transcription transcript reference text latex formula html answer target value 标注 标签 真值 文本",
    ),
    (ColumnRole::Category, "category primarycategory 类别 分类"),
    (ColumnRole::Difficulty, "difficulty difficultylevel 难度"),
];
/// The names that say a column holds predictions, but not whose.
const PREDICTIONS: [&str; 5] = ["prediction", "predictions", "pred", "predicted", "预测"];

/// The words that say a column holds a figure about a prediction.
const FIGURES: [&str; 12] =
    ["score", "conf", "confidence", "prob", "time", "ms", "len", "length", "tokens", "cer", "wer", "ned"];

/// The columns of EasyOCR's labels. In any other table, `words` may be a count.
const EASYOCR_COLUMNS: [&str; 2] = ["filename", "words"];

/// A column's name without letter case and separators, which people vary.
pub(crate) fn column_key(name: &str) -> String {
    name.trim().to_lowercase().replace(['_', '-', ' '], "")
}

pub(super) fn is_known_name(name: &str) -> bool {
    let name = column_key(name);
    PREDICTIONS.contains(&&*name) || NAMES.iter().any(|(_, names)| names.split(' ').any(|known| known == name))
}

fn names_a_prediction(name: &str) -> bool {
    name.to_lowercase().split(['_', '-', ' ', '.']).any(|word| PREDICTIONS.contains(&word))
        || ["预测", "预测结果", "识别结果"].iter().any(|ending| name.trim().ends_with(ending))
}

/// Whether each of a column's values is a number.
pub(crate) fn holds_numbers(table: &ParsedTable, column: &str) -> bool {
    table.values(column).all(|value| value.is_boolean() || number(value).is_some())
}

/// Whether a column holds figures about the predictions, as `pred_time` does. It does if it holds only numbers,
/// and either its name says so or the labels are not numbers.
fn holds_figures(table: &ParsedTable, column: &str) -> bool {
    let is_label = |other: &&String| NAMES[2].1.split(' ').any(|name| name == column_key(other));
    let names_a_figure = column.to_lowercase().split(['_', '-', ' ', '.']).any(|word| FIGURES.contains(&word));
    let has_text_labels = table.columns.iter().find(is_label).is_some_and(|labels| !holds_numbers(table, labels));
    (names_a_figure || has_text_labels) && holds_numbers(table, column)
}

/// The role of every column, with a name for each run and attribute. `file` is the table's stem. `run` is a better name
/// than that for a lone run, if there is one.
pub(super) fn roles(
    table: &ParsedTable,
    mapping: &TableMapping,
    file: &str,
    run: Option<&String>,
) -> Result<Vec<MappedColumn>> {
    let mut roles = Roles { table, given: Vec::new() };
    for said in &mapping.columns {
        for earlier in
            roles.given.iter_mut().filter(|earlier| earlier.role == said.role && said.role.is_for_one_column())
        {
            earlier.role = ColumnRole::Unused;
        }
        roles.given.push(MappedColumn { column: table.require_column(&said.column)?.clone(), ..said.clone() });
    }
    let has_content = |roles: &Roles| [ColumnRole::Label, ColumnRole::Prediction].iter().any(|role| roles.has(*role));
    let has_images = |column: &str| {
        let first = table.values(column).next();
        first.and_then(|value| value.get(0).unwrap_or(value).as_str()).is_some_and(|path| is_image_name(path.trim()))
    };
    let is_nameless = |column: &str| column == VALUE || table.has_header == Some(false);

    if mapping.template.is_none() {
        let named = |column: &str| NAMES[0].1.split(' ').any(|name| name == column_key(column));
        roles.guess(ColumnRole::Image, |column| named(column) && has_images(column));
        roles.guess(ColumnRole::Image, has_images);
    }
    if !roles.has(ColumnRole::Prediction) {
        roles.guess(ColumnRole::Prediction, |column| {
            let is_a_figure = !PREDICTIONS.contains(&&*column_key(column)) && holds_figures(table, column);
            (names_a_prediction(column) && !is_a_figure) || (column == VALUE && names_a_prediction(file))
        });
    }
    for (role, names) in NAMES.into_iter().filter(|(role, _)| *role != ColumnRole::Image || mapping.template.is_none())
    {
        for name in names.split(' ') {
            roles.guess(role, |column| column_key(column) == name);
        }
    }
    // Chinese has no spaces, so `人工标注` is one word.
    roles.guess(ColumnRole::Label, |column| ["标注", "真值", "标注文本"].iter().any(|it| column.trim().ends_with(it)));
    if table.columns.iter().map(|column| column_key(column)).eq(EASYOCR_COLUMNS) {
        roles.guess(ColumnRole::Label, |_| true);
    }
    if table.has_header == Some(false) && !roles.has(ColumnRole::Image) && mapping.template.is_none() {
        roles.guess(ColumnRole::Id, |_| true);
    }
    if !has_content(&roles) {
        roles.guess(if names_a_prediction(file) { ColumnRole::Prediction } else { ColumnRole::Label }, is_nameless);
    }
    let is_of_attributes = !has_content(&roles) && !roles.has(ColumnRole::Attribute);
    let is_plain = |column: &str| table.values(column).all(|value| !value.get(0).is_some_and(|item| item.is_object()));
    roles.guess(ColumnRole::Attribute, |column| (is_of_attributes && is_plain(column)) || column == "split");
    roles.guess(ColumnRole::Unused, |_| true);

    let runs = roles.given.iter().filter(|given| given.role == ColumnRole::Prediction).count();
    for given in &mut roles.given {
        let is_generic = is_nameless(&given.column) || PREDICTIONS.contains(&&*column_key(&given.column));
        let said = given.name.take().map(|name| name.trim().to_owned()).filter(|name| !name.is_empty());
        given.name = match given.role {
            ColumnRole::Prediction if is_generic && runs == 1 => said.or(run.cloned()).or(Some(file.to_owned())),
            ColumnRole::Prediction | ColumnRole::Attribute => said.or(Some(given.column.clone())),
            _ => None,
        };
    }
    roles.given.sort_by_key(|given| table.columns.get_index_of(&given.column));
    Ok(roles.given)
}

struct Roles<'a> {
    table: &'a ParsedTable,
    given: Vec<MappedColumn>,
}

impl Roles<'_> {
    fn has(&self, role: ColumnRole) -> bool {
        self.given.iter().any(|given| given.role == role)
    }

    /// Gives the role to the columns that suit it and have none yet. A role that is for one column goes only to the
    /// first.
    fn guess(&mut self, role: ColumnRole, suits: impl Fn(&str) -> bool) {
        for column in &self.table.columns {
            if role.is_for_one_column() && self.has(role) {
                return;
            }
            if suits(column) && self.given.iter().all(|given| given.column != *column) {
                self.given.push(MappedColumn { column: column.clone(), role, name: None });
            }
        }
    }
}
