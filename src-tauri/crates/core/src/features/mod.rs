//! What people do with a workspace. Each feature is a module.

pub mod audit;
pub mod doubts;
pub mod edits;
pub mod export;
pub mod gold;
pub mod images;
pub mod import;
pub mod inference;
pub(crate) mod output;
pub mod pages;
pub mod places;
pub mod reading;
pub mod report;
pub mod review;
pub mod scores;
pub mod spot_check;
pub mod team;
pub mod training;
pub mod validation;
pub mod versions;
