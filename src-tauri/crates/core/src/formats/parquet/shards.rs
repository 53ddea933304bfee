//! Writing Parquet in shards. Only one row group of each split is ever in memory.

use std::collections::BTreeMap;
use std::sync::Arc;

use parquet::basic::{Compression, LogicalType, Repetition, Type as Physical};
use parquet::data_type::{ByteArray, ByteArrayType};
use parquet::errors::ParquetError;
use parquet::file::metadata::KeyValue;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::{Type, TypePtr};
use serde_json::{Value, json};

use super::FEATURES_KEY;
use crate::base::error::{AtPath, Error, ErrorCode, Result, input_error};
use crate::files::live_files::read_file;
use crate::files::package::Package;
use crate::files::values::Row;
use crate::formats::columns::{self, ATTRIBUTES, Columns, DESCRIPTION};
use crate::formats::writing::{Item, RowContext, RowOutcome, RowWriter};

/// The sizes of a row group and of a shard, as `datasets` has them for images.
const GROUP_ROWS: usize = 100;
const SHARD_BYTES: usize = 500_000_000;
const GROUP_BYTES: usize = 32 << 20;

pub(super) struct ShardWriter {
    columns: Columns,
    splits: BTreeMap<&'static str, Split>,
}

#[derive(Default)]
struct Split {
    /// Each row's values, in the order of the schema's leaves.
    group: Vec<Vec<ByteArray>>,
    group_bytes: usize,
    /// The open shard. Its bytes are moved to the package after each row group.
    shard: Option<SerializedFileWriter<Vec<u8>>>,
    closed_shards: usize,
}

impl From<ParquetError> for Error {
    fn from(cause: ParquetError) -> Self {
        input_error!("Parquet could not be written ({cause}).", "无法写出 Parquet（{cause}）。")
            .coded(ErrorCode::Storage)
    }
}

fn leaf(name: &str, logical: Option<LogicalType>) -> Result<TypePtr> {
    let leaf = Type::primitive_type_builder(name, Physical::BYTE_ARRAY).with_repetition(Repetition::OPTIONAL);
    Ok(Arc::new(leaf.with_logical_type(logical).build()?))
}

fn text(name: &str) -> Result<TypePtr> {
    leaf(name, Some(LogicalType::String))
}

fn group(name: &str, fields: Vec<TypePtr>) -> Result<TypePtr> {
    Ok(Arc::new(Type::group_type_builder(name).with_repetition(Repetition::OPTIONAL).with_fields(fields).build()?))
}

/// A column's entry in the metadata that tells `datasets` its type.
fn feature(column: &TypePtr) -> (String, Value) {
    let feature = match column.name() {
        _ if column.is_primitive() => json!({"dtype": "string", "_type": "Value"}),
        "image" => json!({"_type": "Image"}),
        _ => Value::Object(column.get_fields().iter().map(feature).collect()),
    };
    (column.name().to_owned(), feature)
}

fn new_shard(columns: &Columns) -> Result<SerializedFileWriter<Vec<u8>>> {
    let mut fields = vec![group("image", vec![leaf("bytes", None)?, text("path")?])?];
    for name in columns.answers.iter().chain(&DESCRIPTION) {
        fields.push(text(name)?);
    }
    if !columns.attributes.is_empty() {
        fields.push(group(ATTRIBUTES, columns.attributes.iter().map(|(_, key)| text(key)).collect::<Result<_>>()?)?);
    }
    let features = json!({"info": {"features": fields.iter().map(feature).collect::<Row>()}});
    let properties = WriterProperties::builder()
        .set_compression(Compression::SNAPPY)
        .set_dictionary_enabled(false)
        .set_statistics_enabled(EnabledStatistics::None)
        .set_key_value_metadata(Some(vec![KeyValue::new(FEATURES_KEY.into(), features.to_string())]));
    let schema = Type::group_type_builder("schema").with_fields(fields).build()?;
    Ok(SerializedFileWriter::new(Vec::new(), Arc::new(schema), Arc::new(properties.build()))?)
}

fn leaves(row: Row, values: &mut Vec<ByteArray>) {
    for (_, value) in row {
        match value {
            Value::Object(inner) => leaves(inner, values),
            text => values.push(text.as_str().unwrap_or_default().into()),
        }
    }
}

impl Split {
    fn write_group(&mut self, name: &str, columns: &Columns, is_last: bool, package: &mut Package) -> Result<()> {
        let rows = std::mem::take(&mut self.group);
        let file = format!("data/{name}-{:05}.parquet", self.closed_shards);
        let mut shard = self.shard.take().map_or_else(|| new_shard(columns), Ok)?;
        let schema = shard.schema_descr().clone();
        let mut group = shard.next_row_group()?;
        for (index, leaf) in schema.columns().iter().enumerate() {
            let values: Vec<ByteArray> = rows.iter().map(|row| row[index].clone()).collect();
            let mut column = group.next_column()?.expect("the schema has this column");
            column.typed::<ByteArrayType>().write_batch(
                &values,
                Some(&vec![leaf.max_def_level(); rows.len()]),
                None,
            )?;
            column.close()?;
        }
        group.close()?;
        self.group_bytes = 0;
        if is_last || shard.bytes_written() >= SHARD_BYTES {
            self.closed_shards += 1;
            return package.append(&file, shard.into_inner()?);
        }
        package.append(&file, std::mem::take(self.shard.insert(shard).inner_mut()))
    }
}

impl ShardWriter {
    pub fn new(context: &RowContext) -> Self {
        Self { columns: Columns::new(context), splits: BTreeMap::new() }
    }
}

impl RowWriter for ShardWriter {
    fn add(&mut self, item: &Item, package: &mut Package) -> Result<RowOutcome> {
        let split = self.splits.entry(item.split).or_default();
        // A full group is only written when the next row comes, so that the last group is never empty.
        if split.group.len() >= GROUP_ROWS || split.group_bytes >= GROUP_BYTES {
            split.write_group(item.split, &self.columns, false, package)?;
        }
        let image = if package.is_preview() { Vec::new() } else { read_file(item.file).at_path(item.file)? };
        let mut values = vec![image.into()];
        leaves(self.columns.labelled_row(item, json!({"path": item.file_name})), &mut values);
        split.group_bytes += values.iter().map(ByteArray::len).sum::<usize>();
        split.group.push(values);
        Ok(columns::written(item))
    }

    fn finish(mut self: Box<Self>, package: &mut Package) -> Result<()> {
        self.splits.iter_mut().try_for_each(|(name, split)| split.write_group(name, &self.columns, true, package))
    }
}
