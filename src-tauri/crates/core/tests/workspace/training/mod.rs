//! Training data: captures, charts, rendered labels and tasks.

mod assembly;
mod captures;
mod charts;
mod rendering;
mod tasks;
