//! Runs searches and bakes in slices of a frame, in batches, and on worker threads.

mod auto_bake;
mod bake;
mod batch;
mod world_bake;

pub use auto_bake::AutoBake;
pub use bake::Bake;

pub use crate::runtime::workers::shut_down;
pub use crate::runtime::{Budget, Job, Rota, SharedJob};

/// A search that any thread may advance, inspect or cancel.
pub type SharedSearch = SharedJob<crate::Search>;
