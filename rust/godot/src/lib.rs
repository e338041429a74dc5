//! The Godot extension of FastGrid. It converts values, locks state and reports errors. The core
//! crate does the pathfinding.
//!
//! Each of its three layers uses only those before it: [`ffi`], [`support`] and [`classes`].

#![deny(unsafe_code)]

mod classes;
#[expect(unsafe_code, reason = "gdext declares the entry point with an unsafe trait")]
mod entry;
#[expect(unsafe_code, reason = "this layer calls the engine's C interface")]
mod ffi;
mod help;
mod support;
