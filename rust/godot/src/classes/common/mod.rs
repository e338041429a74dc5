//! Members that several classes share, each written once.

pub mod floods;
pub mod links;
pub mod queries;
pub mod space;
pub mod task;
