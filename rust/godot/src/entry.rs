//! What happens when Godot loads and unloads the library.

use godot::classes::Engine;
use godot::init::{ExtensionLibrary, InitStage, gdextension};
use godot::obj::Singleton;

use crate::support::monitors;
use crate::{classes, ffi, help};

struct FastGrid;

// SAFETY: this is the library's only entry point.
#[gdextension(entry_symbol = fast_grid_init)]
unsafe impl ExtensionLibrary for FastGrid {
    fn on_stage_init(stage: InitStage) {
        if stage == InitStage::Scene {
            ffi::check_layout();
            classes::register();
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
                ffi::Deferred::release_all(&mut main_loop);
                main_loop.remove_meta(classes::TICKER);
            }
        }
    }
}
