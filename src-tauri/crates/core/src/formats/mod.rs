//! The file formats of sets. Each is one module behind the `Format` trait, and is listed once, in `FORMATS`.
//!
//! Import and export reach a format only through that table. A format may use the model, but never the store: it is
//! given files to read (`reading`), or rows or samples to write (`writing`).

mod columns;
pub(crate) mod conversation;
mod erniekit;
mod icdar;
mod imagefolder;
pub(crate) mod in_place;
mod label_studio;
mod labelme;
mod layout_lines;
mod layout_xml;
mod list_files;
pub(crate) mod messages;
mod names;
pub(crate) mod omnidocbench;
mod paddle;
mod parquet;
mod plain_folder;
mod pubtabnet;
pub(crate) mod ratings;
pub(crate) mod reading;
mod regions;
pub(crate) mod runs;
mod scheme_file;
pub(crate) mod survey;
pub(crate) mod table;
mod tesstrain;
mod upstream;
pub(crate) mod v5;
pub(crate) mod writing;

pub use names::{ExportFormat, FormatChoice, FormatName};

use self::reading::Importer;
use self::writing::{Exporter, UpstreamForm};

/// Every format. The order is that of the lists in messages, and if several recognise a folder, the first is chosen.
const FORMATS: &[&dyn Format] = &[
    &v5::V5,
    &plain_folder::PlainFolder,
    &omnidocbench::Omnidocbench,
    &layout_lines::LayoutLines,
    &imagefolder::Imagefolder,
    &parquet::Parquet,
    &messages::Messages,
    &erniekit::Erniekit,
    &pubtabnet::Pubtabnet,
    &paddle::PaddleLabel,
    &paddle::PaddleRec,
    &label_studio::LabelStudio,
    &labelme::Labelme,
    &layout_xml::LayoutXml::Page,
    &layout_xml::LayoutXml::Alto,
    &layout_xml::LayoutXml::Hocr,
    &icdar::Icdar,
    &tesstrain::Tesstrain,
    &table::Table,
    &UpstreamForm::Source,
    &UpstreamForm::Patch,
    &UpstreamForm::Errata,
];

trait Format: Sync {
    fn name(&self) -> FormatName;

    /// How it is recognised and read. None for a format that is only written.
    fn importer(&self) -> Option<&dyn Importer> {
        None
    }

    /// How it is written. None for a format that is only read.
    fn exporter(&self) -> Option<Exporter> {
        None
    }
}
