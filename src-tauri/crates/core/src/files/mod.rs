//! Reading and writing files: text, tables, paths, images, spill files and staged output. It knows no workspace.

pub(crate) mod credentials;
pub(crate) mod delimited;
pub(crate) mod documents;
pub(crate) mod folders;
pub(crate) mod image_places;
pub(crate) mod images;
pub(crate) mod live_files;
pub(crate) mod names;
pub(crate) mod package;
pub(crate) mod paths;
pub(crate) mod report_page;
pub(crate) mod spill;
pub(crate) mod spreadsheet;
pub(crate) mod staging;
pub(crate) mod stamped_png;
pub(crate) mod statements;
pub(crate) mod text;
pub(crate) mod unified_diff;
pub(crate) mod user_folders;
pub(crate) mod values;
pub(crate) mod workbook;
