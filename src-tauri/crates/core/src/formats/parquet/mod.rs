//! Parquet with its images inside, as Hugging Face `datasets` writes and reads it.

mod rows;
mod shards;

use std::path::Path;

use super::{Format, Input, Intake, Setting, Writer, listing};
use crate::base::error::{Result, input_error};
use crate::files::image_places::is_image_name;
use crate::files::text::has_extension;

/// The key of the file's metadata under which `datasets` says what each column is.
const FEATURES_KEY: &str = "huggingface";

pub(super) struct Parquet;

fn files<'a>(input: &'a Input) -> impl Iterator<Item = &'a str> {
    input.files.iter().map(String::as_str).filter(|file| has_extension(Path::new(file), &["parquet"]))
}

impl Format for Parquet {
    fn recognises(&self, input: &Input) -> bool {
        let is_beside_images = input.files.iter().any(|file| is_image_name(file));
        files(input).any(|file| !(is_beside_images && rows::has_no_images(&input.root.join(file))))
    }

    fn read(&self, input: &Input, intake: &mut Intake) -> Result<()> {
        let none =
            input_error!("there is no .parquet file here. Check the path.", "这里没有 .parquet 文件，请检查路径。");
        listing::begin(input, intake, files(input), none)?.iter().try_for_each(|listing| rows::read(listing, intake))
    }

    fn writer(&self, setting: &Setting) -> Option<Box<dyn Writer>> {
        Some(Box::new(shards::ShardWriter::new(setting)))
    }
}
