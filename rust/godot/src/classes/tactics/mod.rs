//! The members of `FastGridMap` for sight, ranges and areas.

pub fn register() {}
