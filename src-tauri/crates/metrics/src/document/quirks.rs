//! The evaluator's oddities. Published figures depend on them, so they are kept, and named here.

use serde::Serialize;
use ts_rs::TS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Quirk {
    FirstTableUnplaced,
}

impl Quirk {
    /// One sentence for the reviewer, in English and in Simplified Chinese.
    pub fn explanation(self) -> [&'static str; 2] {
        todo!()
    }
}
