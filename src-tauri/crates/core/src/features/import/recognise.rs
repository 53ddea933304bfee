//! Stage 1 of an import: surveying the source, and checking that its format takes the options that were given.

use super::ImportRequest;
use crate::base::error::{Result, input_error};
use crate::base::message::localised;
use crate::formats::reading::{Input, Reader};
use crate::formats::survey::survey;
use crate::model::stored::SourceFormat;

pub(super) struct Recognised<'a> {
    pub format: SourceFormat,
    pub input: Input<'a>,
}

pub(super) fn recognise<'a>(request: &'a ImportRequest, reader: &mut Reader) -> Result<Recognised<'a>> {
    let (format, input) = survey(request.read_options()?, request.format, request.root()?, reader)?;
    let abilities = format.importer().abilities();
    if !abilities.columns.allows(&request.table) {
        let error = input_error!(
            "columns are mapped only in a table. Choose “Table” under “Format”.",
            "只有表格才能指定列的用途，请在“格式”中选择“表格”。"
        )
        .on_command_line(localised!(
            "columns are mapped only in a table. Choose that format (`--format table`).",
            "只有表格才能指定列的用途，请选择表格格式（`--format table`）。"
        ));
        return Err(error.at(&request.path));
    }
    if request.labels.is_some() && !abilities.takes_labels_folder {
        let error = input_error!(
            "this set names its own labels. A folder of labels goes only with a plain folder of images.",
            "该数据集自带标注。标注文件夹只适用于普通的图片文件夹。"
        );
        return Err(error.at(&request.path));
    }
    Ok(Recognised { format, input })
}
