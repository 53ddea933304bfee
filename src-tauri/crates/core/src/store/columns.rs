//! How the model's types are read from and written to columns. These stand here so that the model need not know sqlx.

use serde::Deserialize;
use serde::de::value::{Error as NameError, StrDeserializer};
use sqlx::encode::IsNull;
use sqlx::error::BoxDynError;
use sqlx::sqlite::{SqliteRow, SqliteTypeInfo, SqliteValueRef};
use sqlx::{Database, Decode, Encode, FromRow, Row, Sqlite, Type};

use crate::model::log::{Batch, BatchKind};
use crate::model::{ImageRef, Kind, Status};

/// Stores each of these enums as text: the name that its variant has in JSON.
macro_rules! stored_by_name {
    ($($name:ty),*) => {$(
        impl Type<Sqlite> for $name {
            fn type_info() -> SqliteTypeInfo {
                <str as Type<Sqlite>>::type_info()
            }
        }

        impl Encode<'_, Sqlite> for $name {
            fn encode_by_ref(&self, arguments: &mut <Sqlite as Database>::ArgumentBuffer) -> Result<IsNull, BoxDynError> {
                let name: String = serde_json::from_value(serde_json::to_value(self)?)?;
                Encode::<Sqlite>::encode(name, arguments)
            }
        }

        impl<'r> Decode<'r, Sqlite> for $name {
            fn decode(value: SqliteValueRef<'r>) -> Result<Self, BoxDynError> {
                let name = <&str as Decode<Sqlite>>::decode(value)?;
                Ok(Self::deserialize(StrDeserializer::<NameError>::new(name))?)
            }
        }
    )*};
}

stored_by_name!(BatchKind, Kind, Status);

impl FromRow<'_, SqliteRow> for ImageRef {
    fn from_row(row: &SqliteRow) -> sqlx::Result<Self> {
        Ok(Self { root: row.try_get("root")?, path: row.try_get("path")?, sha256: row.try_get("sha256")? })
    }
}

impl FromRow<'_, SqliteRow> for Batch {
    fn from_row(row: &SqliteRow) -> sqlx::Result<Self> {
        // Another copy may be of a format that has no `step`.
        let step = match row.try_get("step") {
            Err(sqlx::Error::ColumnNotFound(_)) => None,
            step => step?,
        };
        Ok(Self {
            seq: row.try_get("seq")?,
            id: row.try_get("id")?,
            kind: row.try_get("kind")?,
            author: row.try_get("author")?,
            time: row.try_get("time")?,
            gesture: row.try_get("gesture")?,
            reason: row.try_get("reason")?,
            is_first: row.try_get("is_first")?,
            published: row.try_get("published")?,
            step,
        })
    }
}
