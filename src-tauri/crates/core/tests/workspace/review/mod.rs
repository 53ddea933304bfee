//! What the review screen reads: filters, queues and images.

mod filters;
mod images;
mod open_queue;
mod overview;
