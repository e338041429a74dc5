//! Picks the fastest search that is valid for a map and a question.

mod agent;
mod baked;
mod cells;
mod ends;
mod goals;
mod inspect;
mod jumps;
mod kernel;
mod nearest;
mod reach;
mod running;
mod search;
mod sweeps;

pub use agent::Agent;
pub use inspect::Visit;
pub use search::{Search, SearchStatus};
