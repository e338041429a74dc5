//! `FastGridTraffic`.

pub fn register() {}
