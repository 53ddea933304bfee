//! Reading the labels of a plain folder that have a text file each.

use std::collections::HashMap;
use std::path::Path;

use crate::base::error::{Error, Result};
use crate::files::paths::{folder_of, last_part};
use crate::files::text::{TextEncoding, read_label};
use crate::formats::reading::{Input, LabelPlace, LabelSyntax, Reader, SourceSample};
use crate::formats::survey::{Survey, stem};

/// How many labels are looked at to tell whether the folder is in another encoding.
const SAMPLED: usize = 200;

pub(super) struct LabelFiles<'a> {
    survey: &'a Survey,
    /// The folder that their paths start from.
    folder: &'a Path,
    /// By the folder of images: the folder of their labels, and what follows the stem in a label's name.
    patterns: HashMap<&'a str, (&'a str, &'a str)>,
    /// The error for a label that is valid UTF-8 only by chance, if the folder's other labels are in another encoding.
    other_encoding: Option<Error>,
}

/// Whether each character beyond ASCII takes two bytes, and there is one. A short text in GBK or Big5 can look so.
fn may_be_in_another_encoding(text: &str) -> bool {
    !text.is_ascii() && text.chars().all(|character| character.len_utf8() <= 2)
}

impl<'a> LabelFiles<'a> {
    pub fn new(input: &'a Input, reader: &Reader) -> Self {
        let encoding = reader.encoding;
        let survey = &input.survey;
        let folder = input.options.labels.map_or(input.folder(), Path::new);
        let labelled =
            || survey.images.iter().zip(&survey.label_files).filter_map(|(image, text)| Some((image, text.as_ref()?)));
        let pattern = |(image, text): (&'a String, &'a String)| {
            Some((folder_of(image), (folder_of(text), last_part(text).strip_prefix(stem(image))?)))
        };
        // Unless invalid files are skipped, the first one in another encoding ends the import anyway.
        let sampled = labelled().take(if reader.skip_invalid { SAMPLED } else { 0 });
        let read = sampled.map(|(_, text)| read_label(&folder.join(text), encoding));
        let (valid, invalid): (Vec<_>, Vec<_>) =
            read.filter(|read| !read.as_ref().is_ok_and(|it| it.is_ascii())).partition(Result::is_ok);
        let is_in_another = encoding == TextEncoding::UNICODE && !invalid.is_empty() && invalid.len() >= valid.len();
        Self {
            survey,
            folder,
            patterns: labelled().filter_map(pattern).collect(),
            other_encoding: is_in_another.then(|| encoding.mismatch()),
        }
    }

    /// An image with no label gets the place where its label would be.
    pub fn read(&self, image: usize, sample: &mut SourceSample, reader: &mut Reader) -> Result<()> {
        let Some(text) = &self.survey.label_files[image] else {
            if !self.survey.has_table_of_labels() && !self.survey.pages.contains_key(&image) {
                let (folder, ending) =
                    self.patterns.get(folder_of(&sample.path)).copied().unwrap_or((folder_of(&sample.path), ".txt"));
                let file = self.folder.join(format!("{folder}{}{ending}", stem(&sample.path)));
                sample.label_places.push(LabelPlace::in_file(&file, LabelSyntax::WholeFile));
            }
            return Ok(());
        };
        let file = self.folder.join(text);
        reader.mark_used(&file);
        match (read_label(&file, reader.encoding), &self.other_encoding) {
            (Ok(label), Some(error)) if may_be_in_another_encoding(&label) => {
                reader.skip_or_fail(error.clone().at(file.display()))
            }
            (Ok(label), _) => {
                sample.label = Some(label);
                sample.label_places.push(LabelPlace::in_file(&file, LabelSyntax::WholeFile));
                Ok(())
            }
            (Err(error), _) => reader.skip_or_fail(error),
        }
    }
}
