//! Other tools' formats. Each is one module behind `Format`: it reads `Entry`s, writes `Item`s, or both.

mod columns;
pub(crate) mod conversation;
mod erniekit;
mod imagefolder;
mod label_studio;
mod labelme;
mod layout_xml;
mod listing;
pub(crate) mod messages;
mod paddle;
mod parquet;
mod pubtabnet;
mod reading;
mod regions;
mod sample_notes;
mod scheme_file;
pub(crate) mod table;
mod tesstrain;
mod writing;

pub(crate) use imagefolder::Imagefolder;
pub(crate) use reading::{Entry, EntryImage, Input, Intake};
pub(crate) use writing::{Item, Outcome, Setting, Writer};

use crate::base::error::Result;
use crate::features::import::SourceFormat;

pub(crate) trait Format: Sync {
    /// From names and the starts of files alone.
    fn recognises(&self, input: &Input) -> bool;

    fn read(&self, input: &Input, intake: &mut Intake) -> Result<()>;

    /// None for a format that is only read.
    fn writer(&self, _setting: &Setting) -> Option<Box<dyn Writer>> {
        None
    }
}

/// Where several recognise a folder, the first counts.
pub(crate) const FORMATS: &[(SourceFormat, &dyn Format)] = &[
    (SourceFormat::Imagefolder, &Imagefolder),
    (SourceFormat::Parquet, &parquet::Parquet),
    (SourceFormat::Messages, &messages::Messages),
    (SourceFormat::Erniekit, &erniekit::Erniekit),
    (SourceFormat::Pubtabnet, &pubtabnet::Pubtabnet),
    (SourceFormat::PaddleLabel, &paddle::PaddleLabel),
    (SourceFormat::PaddleRec, &paddle::PaddleRec),
    (SourceFormat::LabelStudio, &label_studio::LabelStudio),
    (SourceFormat::Labelme, &labelme::Labelme),
    (SourceFormat::PageXml, &layout_xml::LayoutXml::Page),
    (SourceFormat::Alto, &layout_xml::LayoutXml::Alto),
    (SourceFormat::Tesstrain, &tesstrain::Tesstrain),
    (SourceFormat::Table, &table::Table),
];
