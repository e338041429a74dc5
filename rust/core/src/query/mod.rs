//! Picks the fastest search that is valid for a map and a question.

mod ask;
mod inspect;
mod plain;
mod probe;
mod ruled;
mod search;

pub use inspect::Visit;
pub use search::{Search, SearchStatus};
