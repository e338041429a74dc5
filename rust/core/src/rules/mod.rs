//! What the cells of a map mean to one agent: where it can stand, where it can step, and the cost.
//!
//! [`paint`] alone applies the rules. A [`Sheet`] keeps its work, [`Ways`] joins the sheets of
//! floors with links, and every query under rules takes its steps from there.

mod agent;
mod changes;
mod links;
mod moves;
mod paint;
mod patch;
mod profile;
mod raster;
mod sheet;
mod sight;
mod stencil;
mod view;
mod ways;

pub use agent::Agent;
pub(crate) use agent::Mover;
pub use links::{Link, Links};
pub(crate) use moves::Neighbour;
pub(crate) use paint::clearance;
pub(crate) use patch::{Footing, Patch};
pub(crate) use profile::{Profile, layer_bit};
pub(crate) use sheet::{Sheet, Sheets};
pub(crate) use ways::{Move, Need, Ways};
