//! What the classes are built from: conversion of values, errors, shared state, and the engine
//! classes that are called by name. Nothing here knows any class of the addon.

pub mod cells;
pub mod convert;
pub mod engine;
mod enums;
pub mod error;
pub mod footprint;
pub mod monitors;
pub mod node;
pub mod options;
pub mod real;
pub mod results;
pub mod shared;
