//! The names and numbers that scripts use for the core's enums. Where the engine has the same enum,
//! they match the engine's. Scripts and scenes store the numbers, so add new values at the end.

use fast_grid::{
    CellShape, DiagonalMode, FloodKind, PathStatus, SearchStatus, TileLayout, TileOffsetAxis,
    TileShape, WallStatus, compat::Heuristic,
};

use crate::ffi::ScriptEnum;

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

impl ScriptEnum for TileShape {
    const NAME: &str = "TileShape";
    const VALUES: &[(Self, &str)] = &[
        (Self::Square, "TileSet.TILE_SHAPE_SQUARE"),
        (Self::Isometric, "TileSet.TILE_SHAPE_ISOMETRIC"),
        (Self::HalfOffsetSquare, "TileSet.TILE_SHAPE_HALF_OFFSET_SQUARE"),
        (Self::Hexagon, "TileSet.TILE_SHAPE_HEXAGON"),
    ];
    const OWNER: Option<&str> = Some("TileSet");
    const LABELS: &str = "Square,Isometric,Half-Offset Square,Hexagon";
}

impl ScriptEnum for TileLayout {
    const NAME: &str = "TileLayout";
    const VALUES: &[(Self, &str)] = &[
        (Self::Stacked, "TileSet.TILE_LAYOUT_STACKED"),
        (Self::StackedOffset, "TileSet.TILE_LAYOUT_STACKED_OFFSET"),
        (Self::StairsRight, "TileSet.TILE_LAYOUT_STAIRS_RIGHT"),
        (Self::StairsDown, "TileSet.TILE_LAYOUT_STAIRS_DOWN"),
        (Self::DiamondRight, "TileSet.TILE_LAYOUT_DIAMOND_RIGHT"),
        (Self::DiamondDown, "TileSet.TILE_LAYOUT_DIAMOND_DOWN"),
    ];
    const OWNER: Option<&str> = Some("TileSet");
    const LABELS: &str =
        "Stacked,Stacked Offset,Stairs Right,Stairs Down,Diamond Right,Diamond Down";
}

impl ScriptEnum for TileOffsetAxis {
    const NAME: &str = "TileOffsetAxis";
    const VALUES: &[(Self, &str)] = &[
        (Self::Horizontal, "TileSet.TILE_OFFSET_AXIS_HORIZONTAL"),
        (Self::Vertical, "TileSet.TILE_OFFSET_AXIS_VERTICAL"),
    ];
    const OWNER: Option<&str> = Some("TileSet");
    const LABELS: &str = "Horizontal Offset,Vertical Offset";
}

impl ScriptEnum for PathStatus {
    const NAME: &str = "Status";
    const VALUES: &[(Self, &str)] = &[
        (Self::Pending, "STATUS_PENDING"),
        (Self::Found, "STATUS_FOUND"),
        (Self::Partial, "STATUS_PARTIAL"),
        (Self::Unreachable, "STATUS_UNREACHABLE"),
        (Self::StartOutside, "STATUS_START_OUTSIDE"),
        (Self::GoalOutside, "STATUS_GOAL_OUTSIDE"),
        (Self::StartSolid, "STATUS_START_SOLID"),
        (Self::GoalSolid, "STATUS_GOAL_SOLID"),
        (Self::CostLimit, "STATUS_COST_LIMIT"),
        (Self::CellLimit, "STATUS_CELL_LIMIT"),
        (Self::Cancelled, "STATUS_CANCELLED"),
        (Self::OutOfMemory, "STATUS_OUT_OF_MEMORY"),
    ];
}

impl ScriptEnum for SearchStatus {
    const NAME: &str = "Status";
    const VALUES: &[(Self, &str)] = &[
        (Self::Ready, "STATUS_READY"),
        (Self::Searching, "STATUS_SEARCHING"),
        (Self::Found, "STATUS_FOUND"),
        (Self::Impossible, "STATUS_IMPOSSIBLE"),
        (Self::Cancelled, "STATUS_CANCELLED"),
    ];
}

impl ScriptEnum for FloodKind {
    const NAME: &str = "Kind";
    const VALUES: &[(Self, &str)] = &[
        (Self::Outward, "KIND_OUTWARD"),
        (Self::Toward, "KIND_TOWARD"),
        (Self::Away, "KIND_AWAY"),
    ];
}

/// The numbers match `FastGridPath.Status`. A refused call returns 0, which must not mean "found".
impl ScriptEnum for Option<WallStatus> {
    const NAME: &str = "Status";
    const VALUES: &[(Self, &str)] = &[
        (None, "STATUS_REFUSED"),
        (Some(WallStatus::Found), "STATUS_FOUND"),
        (None, ""),
        (Some(WallStatus::Unreachable), "STATUS_UNREACHABLE"),
        (Some(WallStatus::StartOutside), "STATUS_START_OUTSIDE"),
        (Some(WallStatus::GoalOutside), "STATUS_GOAL_OUTSIDE"),
        (Some(WallStatus::StartSolid), "STATUS_START_SOLID"),
        (Some(WallStatus::GoalSolid), "STATUS_GOAL_SOLID"),
    ];
}
