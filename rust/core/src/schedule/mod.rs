//! Work in slices of a frame, in batches, and in the background.

mod auto_bake;
mod bake;
mod batch;
mod job;
mod parallel;
mod rota;
mod workers;

pub(crate) use auto_bake::AutoBake;
pub use bake::Bake;
pub(crate) use job::Sealed;
pub use job::{Job, SharedJob, SharedSearch};
pub(crate) use parallel::in_parallel;
pub use rota::{Budget, Rota};
pub(crate) use workers::drop_elsewhere;
pub use workers::shut_down;
