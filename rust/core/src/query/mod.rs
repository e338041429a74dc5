//! Answers questions about paths. One [driver](driver) takes every query from its ends to its path.

mod affordable;
mod ask;
mod closest;
mod connected;
mod driver;
mod ends;
mod inspect;
mod probe;
mod search;
mod turns;

pub use inspect::Visit;
pub use search::{Search, SearchStatus};
