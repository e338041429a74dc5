//! The Godot classes of FastGrid. They convert, lock and report errors; the core does the rest.

mod agent;
mod astar_grid;
mod convert;
mod debug_view;
mod engine;
mod enums;
mod error;
mod events;
mod field;
mod floods;
mod follower;
mod grid_map;
mod help;
mod links;
mod monitors;
mod node;
mod options;
mod path;
mod queries;
mod results;
mod scheduler;
mod search;
mod shared;
mod space;
mod task;
mod tiles;
mod walls;
mod world;

use godot::classes::Engine;
use godot::init::{ExtensionLibrary, InitStage, gdextension};
use godot::obj::Singleton;

struct FastGrid;

// SAFETY: this is the library's only entry point.
#[gdextension(entry_symbol = fast_grid_init)]
unsafe impl ExtensionLibrary for FastGrid {
    fn on_stage_init(stage: InitStage) {
        if stage == InitStage::Scene {
            agent::register();
            astar_grid::register();
            events::register();
            field::register();
            grid_map::register();
            path::register();
            scheduler::register();
            search::register();
            walls::register();
            world::register();
            tiles::register();
            follower::register();
            debug_view::register();
            monitors::add();
        } else if stage == InitStage::Editor && Engine::singleton().is_editor_hint() {
            help::load();
        }
    }

    fn on_stage_deinit(stage: InitStage) {
        if stage == InitStage::Scene {
            monitors::remove();
            fast_grid::schedule::shut_down();
            if let Some(mut main_loop) = Engine::singleton().get_main_loop() {
                engine::Deferred::release_all(&mut main_loop);
                main_loop.remove_meta(follower::TICKER);
            }
        }
    }
}
