//! Runs work in slices, in parallel and on worker threads. This module knows nothing of maps.

mod background;
mod job;
mod job_queue;
mod parallel;
mod progress;
mod rota;
pub(crate) mod workers;

pub(crate) use background::Background;
pub(crate) use job::Sealed;
pub use job::{Job, SharedJob};
pub(crate) use parallel::in_parallel;
pub(crate) use progress::Progress;
pub use rota::{Budget, Rota};
