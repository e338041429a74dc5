//! `FastGridObstacle`: a node that blocks the cells under a shape.

pub fn register() {}
