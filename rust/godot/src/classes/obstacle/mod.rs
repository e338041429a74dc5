//! `FastGridObstacle`: a node that blocks the cells under a shape.

#[allow(dead_code)]
pub mod covers;

pub fn register() {}
