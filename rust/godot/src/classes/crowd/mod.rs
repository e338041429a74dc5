//! `FastGridCrowd`.

pub fn register() {}
