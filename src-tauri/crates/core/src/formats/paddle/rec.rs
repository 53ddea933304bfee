//! rec_gt.txt: an image's path, a tab, and its text with no escaping.

use super::{Line, lists, read_lists};
use crate::base::error::Result;
use crate::base::limits::check_text;
use crate::base::message::{Notices, localised};
use crate::files::package::Package;
use crate::formats::{Entry, Format, Input, Intake, Item, Outcome, Setting, Writer};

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
    fn recognises(&self, input: &Input) -> bool {
        !lists(input, &[LIST], false).is_empty()
    }

    fn read(&self, input: &Input, intake: &mut Intake) -> Result<()> {
        let entries = read_lists(input, lists(input, &[LIST], false), intake, entry_of)?;
        entries.into_iter().try_for_each(|(entry, place)| (intake.take)(entry, &place))
    }

    fn writer(&self, _setting: &Setting) -> Option<Box<dyn Writer>> {
        Some(Box::new(Self))
    }
}

impl Writer for PaddleRec {
    fn add(&mut self, item: &Item, package: &mut Package) -> Result<Outcome> {
        let label = item.label.unwrap_or_default();
        if item.regions.is_some() {
            return Ok(Outcome::Skipped(localised!(
                "A page is not one line of text. Export its regions",
                "整页不是单行文本，请导出其中的区域"
            )));
        }
        if label.contains(['\t', '\n', '\r']) {
            return Ok(Outcome::Skipped(localised!(
                "The label has a tab or a line break, which rec_gt.txt cannot hold",
                "标注含有制表符或换行符，rec_gt.txt 无法保存"
            )));
        }
        let (split, image) = (item.split, format!("crop_img/{}", item.file_name));
        item.file.map(|file| package.copy(&format!("{split}/{image}"), file)).transpose()?;
        package.flag_if_model_made(item.sample, &format!("{split}/{image}"));
        package.append(&format!("{split}/{LIST}"), format!("{image}\t{label}\n"))?;
        Ok(Outcome::Written)
    }

    fn finish(self: Box<Self>, _package: &mut Package) -> Result<()> {
        Ok(())
    }
}
