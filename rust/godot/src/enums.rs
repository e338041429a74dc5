//! The names and numbers by which scripts know the core's enums. They are the engine's.

use fast_grid::{CellShape, DiagonalMode, compat::Heuristic};

use crate::engine::ScriptEnum;

impl ScriptEnum for Heuristic {
    const NAME: &str = "Heuristic";
    const VALUES: &[(Self, &str)] = &[
        (Self::Euclidean, "HEURISTIC_EUCLIDEAN"),
        (Self::Manhattan, "HEURISTIC_MANHATTAN"),
        (Self::Octile, "HEURISTIC_OCTILE"),
        (Self::Chebyshev, "HEURISTIC_CHEBYSHEV"),
    ];
    const COUNT_NAME: Option<&str> = Some("HEURISTIC_MAX");
    const LABELS: &str = "Euclidean,Manhattan,Octile,Chebyshev";
}

impl ScriptEnum for DiagonalMode {
    const NAME: &str = "DiagonalMode";
    const VALUES: &[(Self, &str)] = &[
        (Self::Always, "DIAGONAL_MODE_ALWAYS"),
        (Self::Never, "DIAGONAL_MODE_NEVER"),
        (Self::AtLeastOneWalkable, "DIAGONAL_MODE_AT_LEAST_ONE_WALKABLE"),
        (Self::OnlyIfNoObstacles, "DIAGONAL_MODE_ONLY_IF_NO_OBSTACLES"),
    ];
    const COUNT_NAME: Option<&str> = Some("DIAGONAL_MODE_MAX");
    const LABELS: &str = "Always,Never,At Least One Walkable,Only If No Obstacles";
}

impl ScriptEnum for CellShape {
    const NAME: &str = "CellShape";
    const VALUES: &[(Self, &str)] = &[
        (Self::Square, "CELL_SHAPE_SQUARE"),
        (Self::IsometricRight, "CELL_SHAPE_ISOMETRIC_RIGHT"),
        (Self::IsometricDown, "CELL_SHAPE_ISOMETRIC_DOWN"),
    ];
    const COUNT_NAME: Option<&str> = Some("CELL_SHAPE_MAX");
    const LABELS: &str = "Square,IsometricRight,IsometricDown";
}
