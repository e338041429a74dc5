//! The `Performance` singleton, which holds the editor's monitors.

use godot::prelude::*;

use super::{engine_class, singleton};

engine_class!(Performance: Object {
    fn add_custom_monitor(name: &str, read: Callable);
    fn has_custom_monitor(name: &str) -> bool;
    fn remove_custom_monitor(name: &str);
});

impl Performance {
    pub fn singleton() -> Option<Self> {
        singleton()
    }
}
