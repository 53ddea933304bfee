//! Bulk inserts, in few calls. Each call is a trip to the connection's thread, which costs more than a row does.

use sqlx::query_builder::Separated;
use sqlx::{QueryBuilder, Sqlite};

use super::WriteTransaction;
use crate::base::error::Result;

/// How many rows a large statement has. There are few sizes, since each stays prepared.
const SIZES: [usize; 2] = [200, 40];

/// Inserts into any number of tables. `add` inserts at once what fills a large statement, and `finish` inserts all that
/// is left over in one call.
#[must_use]
pub(super) struct Inserts {
    rest: QueryBuilder<Sqlite>,
    follows_large: bool,
}

impl Inserts {
    pub fn new() -> Self {
        Self { rest: QueryBuilder::new(""), follows_large: false }
    }

    /// `head` is the statement up to its `VALUES`, and `bind` gives one row's values.
    pub async fn add<T: Send>(
        &mut self,
        db: &mut WriteTransaction,
        head: &str,
        rows: Vec<T>,
        bind: impl Fn(Separated<'_, Sqlite, &'static str>, T) + Sync,
    ) -> Result<()> {
        let mut rows = rows.into_iter();
        while let Some(size) = SIZES.into_iter().find(|&size| size <= rows.len()) {
            QueryBuilder::new(head)
                .push_values(rows.by_ref().take(size), &bind)
                .build()
                .execute(db.connection())
                .await?;
            self.follows_large = true;
        }
        if rows.len() > 0 {
            self.rest.push(head).push_values(rows, bind).push(";");
        }
        Ok(())
    }

    pub async fn finish(mut self, db: &mut WriteTransaction) -> Result<()> {
        if !self.rest.sql().as_str().is_empty() {
            // What is left of a large insert seldom has the same size again, and is not kept prepared.
            self.rest.build().persistent(!self.follows_large).execute(db.connection()).await?;
        }
        Ok(())
    }
}
