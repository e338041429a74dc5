//! The Godot classes of FastGrid. They convert, lock and report errors; the core does the rest.

mod astar_grid;
mod convert;
mod engine;
mod enums;
mod error;
mod shared;

use godot::init::{ExtensionLibrary, InitStage, gdextension};

struct FastGrid;

// SAFETY: this is the library's only entry point.
#[gdextension(entry_symbol = fast_grid_init)]
unsafe impl ExtensionLibrary for FastGrid {
    fn on_stage_init(stage: InitStage) {
        if stage == InitStage::Scene {
            astar_grid::register();
        }
    }
}
