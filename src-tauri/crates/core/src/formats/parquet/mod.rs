//! Parquet with its images inside, as Hugging Face `datasets` writes and reads it.

mod rows;
mod shards;

use std::path::Path;

use super::reading::{EntrySink, ImportAbilities, Importer, Input, MappableColumns};
use super::writing::{Exporter, Purpose, RowExporter};
use super::{Format, FormatName, list_files};
use crate::base::error::{Result, input_error};
use crate::files::image_places::is_image_name;
use crate::files::text::has_extension;
use crate::model::stored::SourceFormat;

/// The key of the file's metadata under which `datasets` says what each column is.
const FEATURES_KEY: &str = "huggingface";

pub(super) struct Parquet;

fn files<'a>(input: &'a Input) -> impl Iterator<Item = &'a str> {
    input.files.iter().map(String::as_str).filter(|file| has_extension(Path::new(file), &["parquet"]))
}

impl Format for Parquet {
    fn name(&self) -> FormatName {
        FormatName {
            id: SourceFormat::Parquet.into(),
            name: "parquet",
            aliases: &["hf_parquet"],
            title: "Parquet with the images inside",
        }
    }

    fn importer(&self) -> Option<&dyn Importer> {
        Some(self)
    }

    fn exporter(&self) -> Option<Exporter> {
        let exporter = RowExporter::new(Purpose::Training, |context| Box::new(shards::ShardWriter::new(context)));
        Some(Exporter::Rows(RowExporter { takes_pairs: true, takes_prompt: true, converts_images: true, ..exporter }))
    }
}

impl Importer for Parquet {
    fn abilities(&self) -> ImportAbilities {
        ImportAbilities { columns: MappableColumns::Label, ..ImportAbilities::default() }
    }

    fn recognises(&self, input: &Input) -> bool {
        let is_beside_images = input.files.iter().any(|file| is_image_name(file));
        files(input).any(|file| !(is_beside_images && rows::has_no_images(&input.root.join(file))))
    }

    fn read(&self, input: &Input, sink: &mut EntrySink) -> Result<()> {
        let none =
            input_error!("there is no .parquet file here. Check the path.", "这里没有 .parquet 文件，请检查路径。");
        list_files::begin(input, sink, files(input), none)?.iter().try_for_each(|list| rows::read(list, sink))
    }
}
