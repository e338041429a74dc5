//! Resolves an agent's rules to a weight and a mask of exits for each cell of one map.
//!
//! [`builder`] applies the rules, with the help of [`raster`], [`body`] and [`limits`]. It makes one
//! [`CostTile`] at a time, and [`AgentCosts`] keeps the tiles. [`resolved`] also writes the weights
//! out as a plain grid, which the fast kernels can search.

mod agent_costs;
mod body;
mod builder;
mod cache;
mod changes;
mod connectivity;
mod irregular;
mod limits;
mod raster;
mod resolved;
mod tile;

pub(crate) use agent_costs::AgentCosts;
pub(crate) use builder::clearance;
pub(crate) use cache::AgentCostsCache;
pub(crate) use changes::{MapRef, around};
pub(crate) use irregular::{MarkedLines, TileMask};
pub(crate) use tile::{CellCost, CostTile};
