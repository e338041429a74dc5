//! The answers of `AStarGrid2D` that have changed from one version of Godot to the next.

/// The minor version of the Godot 4 that a grid reproduces.
#[derive(Clone, Copy)]
pub(super) struct Version(pub u8);

impl Default for Version {
    fn default() -> Self {
        Self(6)
    }
}

impl Version {
    /// Whether a path may begin on a solid cell.
    pub fn leaves_solid_start(self) -> bool {
        self.0 < 6
    }

    /// Whether a solid goal can have a partial path.
    pub fn approaches_solid_goal(self) -> bool {
        self.0 >= 4
    }

    /// Whether the sideways scans of a diagonal jump that may not cut corners are the same as its
    /// straight jumps. Later versions look ahead for a corner instead of behind.
    pub fn scans_sideways_behind(self) -> bool {
        self.0 < 4
    }
}

#[cfg(test)]
mod tests;
