//! rec_gt.txt: an image's path, a tab, and its text with no escaping.

use super::{Line, lists, read_lists};
use crate::base::error::Result;
use crate::base::limits::check_text;
use crate::base::message::{Notices, localised};
use crate::files::package::Package;
use crate::files::text::without_line_end;
use crate::formats::reading::{Entry, EntrySink, Importer, Input, LabelSyntax};
use crate::formats::writing::{Exporter, Item, Purpose, RowExporter, RowOutcome, RowWriter};
use crate::formats::{Format, FormatName};
use crate::model::stored::SourceFormat;

const LIST: &str = "rec_gt.txt";

pub(crate) struct PaddleRec;

fn entry_of(line: &Line, notices: &mut Notices) -> Result<Entry> {
    check_text(line.value)?;
    if line.value.contains('\t') {
        let message = localised!(
            "Labels with a tab were read whole; PaddleOCR stops at the tab",
            "含制表符的标注已完整读取；PaddleOCR 只读到制表符为止"
        );
        notices.add(message, line.place);
    }
    Ok(Entry { label: Some(line.value.to_owned()), ..Entry::default() })
}

impl Format for PaddleRec {
    fn name(&self) -> FormatName {
        FormatName {
            id: SourceFormat::PaddleRec.into(),
            name: "paddle_rec",
            aliases: &["rec_gt"],
            title: "PaddleOCR's rec_gt.txt",
        }
    }

    fn importer(&self) -> Option<&dyn Importer> {
        Some(self)
    }

    fn exporter(&self) -> Option<Exporter> {
        let exporter = RowExporter::new(Purpose::Lines, |_| Box::new(Self));
        Some(Exporter::Rows(exporter))
    }
}

impl Importer for PaddleRec {
    fn recognises(&self, input: &Input) -> bool {
        !lists(input, &[LIST], false).is_empty()
    }

    fn read(&self, input: &Input, sink: &mut EntrySink) -> Result<()> {
        let entries = read_lists(input, lists(input, &[LIST], false), LabelSyntax::LineEnd, sink, entry_of)?;
        entries.into_iter().try_for_each(|(entry, place)| sink.collector.add(entry, &place))
    }
}

impl RowWriter for PaddleRec {
    fn add(&mut self, item: &Item, package: &mut Package) -> Result<RowOutcome> {
        let label = without_line_end(item.label.unwrap_or_default());
        if item.regions.is_some() {
            return Ok(RowOutcome::Skipped(localised!(
                "A page is not one line of text. Export its regions",
                "整页不是单行文本，请导出其中的区域"
            )));
        }
        if label.contains(['\t', '\n', '\r']) {
            return Ok(RowOutcome::Skipped(localised!(
                "The label has a tab or a line break, which rec_gt.txt cannot hold",
                "标注含有制表符或换行符，rec_gt.txt 无法保存"
            )));
        }
        let split = item.split;
        let image = format!("crop_img/{}", item.file_name);
        package.copy(&format!("{split}/{image}"), item.file)?;
        package.flag_if_model_made(item.sample, &format!("{split}/{image}"));
        package.append(&format!("{split}/{LIST}"), format!("{image}\t{label}\n"))?;
        Ok(RowOutcome::Written)
    }
}
