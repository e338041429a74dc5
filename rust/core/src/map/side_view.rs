//! Builds a map for a side-view game, in which units walk on floors, fall, climb and jump.
//!
//! Only the cells where a unit can stay are open. Walking is an ordinary step, and each other move is
//! a link. A jump rises straight up, moves sideways, and falls straight down, all through open cells.

use crate::base::{check_range, memory};
use crate::geometry::{LocalCell, Size};
use crate::{DiagonalMode, Error, Link, Map, Result, TileShape};

const UP: LocalCell = LocalCell::new(0, -1);
const DOWN: LocalCell = LocalCell::new(0, 1);
const RIGHT: LocalCell = LocalCell::new(1, 0);

/// A jump costs this much more than the rows and columns between its ends, so that a unit does not
/// jump where it could walk or fall.
const JUMP_COST: i32 = 1;

/// How a unit moves in a side-view game. All lengths are in cells. See [`Map::to_side_view`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SideView {
    /// How far a jump can rise. The default is 2, and 0 means that the unit cannot jump.
    pub jump_height: u8,
    /// How far a jump can move sideways. The default is 3.
    pub jump_reach: u8,
    /// How tall the unit is. Its own cell is the lowest one. The default is 1.
    pub unit_height: u8,
    /// How far the unit may fall, from a ledge or from the top of a jump. By default, there is no limit.
    pub max_fall: u32,
    /// The terrain of ladders, if there are any.
    pub ladder_terrain: Option<u8>,
    /// The terrain of one-way platforms, if there are any.
    pub platform_terrain: Option<u8>,
}

impl Default for SideView {
    fn default() -> Self {
        Self {
            jump_height: 2,
            jump_reach: 3,
            unit_height: 1,
            max_fall: u32::MAX,
            ladder_terrain: None,
            platform_terrain: None,
        }
    }
}

impl SideView {
    /// The [kind](Link::kind) of a link that falls from a ledge, a platform or a ladder.
    pub const FALL: u8 = 1;
    /// The kind of a link that moves along a ladder, onto one or off one.
    pub const LADDER: u8 = 2;
    /// The kind of a link that jumps. An agent that forbids ladders does not jump onto one.
    pub const JUMP: u8 = 3;
    /// The greatest height or reach of a jump, and the greatest height of a unit.
    pub const MAX_LENGTH: u8 = 16;
    /// The most cells that a level can have.
    pub const MAX_CELLS: u64 = 1 << 22;
}

#[derive(Clone, Copy, PartialEq)]
enum Ground {
    Air,
    Solid,
    Ladder,
    Platform,
}

/// What a unit finds in one cell.
#[derive(Clone, Copy, Default)]
struct Room {
    fits: bool,
    has_floor: bool,
    can_stay: bool,
    /// The row on which a fall through this cell ends.
    landing: Option<i32>,
}

struct Level<'a> {
    map: &'a Map,
    settings: SideView,
    size: Size,
    rooms: Vec<Room>,
}

impl<'a> Level<'a> {
    fn new(map: &'a Map, settings: SideView) -> Result<Self> {
        let size = map.region().size();
        let rooms = memory::collect((0..size.area()).map(|_| Room::default()))?;
        let mut level = Self { map, settings, size, rooms };
        for y in (0..size.height).rev() {
            for cell in (0..size.width).map(|x| LocalCell::new(x, y)) {
                let (ground, below) = (level.ground(cell), level.ground(cell + DOWN));
                let mut body = (0..settings.unit_height.into()).map(|rise| cell + UP * rise);
                let fits = body.all(|part| level.ground(part) != Ground::Solid);
                // The top of a ladder is a floor.
                let has_floor = below != Ground::Air && [ground, below] != [Ground::Ladder; 2];
                let is_allowed = map.plain().grid.weights().get(cell).is_finite();
                let can_stay = fits && is_allowed && (has_floor || ground == Ground::Ladder);
                let landing = if has_floor { Some(y) } else { level.room(cell + DOWN).landing };
                level.rooms[(y * size.width + cell.x) as usize] =
                    Room { fits, has_floor, can_stay, landing: landing.filter(|_| fits) };
            }
        }
        Ok(level)
    }

    fn ground(&self, cell: LocalCell) -> Ground {
        match self.size.contains(cell).then(|| self.map.state().overlay.terrain.get(cell)) {
            None => Ground::Air,
            terrain if terrain == self.settings.ladder_terrain => Ground::Ladder,
            terrain if terrain == self.settings.platform_terrain => Ground::Platform,
            _ if self.map.plain().grid.solid().get(cell) => Ground::Solid,
            _ => Ground::Air,
        }
    }

    /// There is open sky above the map, and no room beyond its other edges.
    fn room(&self, cell: LocalCell) -> Room {
        if self.size.contains(cell) {
            self.rooms[(cell.y * self.size.width + cell.x) as usize]
        } else if cell.y < 0 && (0..self.size.width).contains(&cell.x) {
            let top = LocalCell::new(cell.x, 0);
            let landing = self.room(top).landing.filter(|_| self.ground(top) == Ground::Air);
            Room { fits: true, landing, ..Room::default() }
        } else {
            Room::default()
        }
    }

    fn can_stand(&self, cell: LocalCell) -> bool {
        let room = self.room(cell);
        room.can_stay && room.has_floor
    }

    /// Whether a cell is the lowest of a ladder that does not reach the floor.
    fn is_lowest_rung(&self, cell: LocalCell) -> bool {
        self.room(cell).can_stay && self.ground(cell + DOWN) == Ground::Air
    }

    /// Where a unit lands that falls through `cell` from the row `top`.
    fn landing(&self, cell: LocalCell, top: i32) -> Option<LocalCell> {
        let end = LocalCell::new(cell.x, self.room(cell).landing?);
        (self.room(end).can_stay && (end.y - top) as u32 <= self.settings.max_fall).then_some(end)
    }

    /// The ends of the falls from a cell where the unit can stay.
    fn falls(&self, from: LocalCell) -> impl Iterator<Item = LocalCell> {
        let ledges = [from - RIGHT, from + RIGHT]
            .map(|side| (self.can_stand(from) && !self.room(side).can_stay).then_some(side));
        let can_drop = self.ground(from + DOWN) == Ground::Platform || self.is_lowest_rung(from);
        let starts = ledges.into_iter().chain([can_drop.then_some(from + DOWN)]).flatten();
        starts.filter_map(move |start| self.landing(start, from.y))
    }

    /// The ends of all jumps from a cell, sorted by column and then by row.
    fn jumps(&self, from: LocalCell) -> Vec<[i32; 2]> {
        let SideView { jump_height, jump_reach, .. } = self.settings;
        let fits = |&cell: &LocalCell| self.room(cell).fits;
        let rises = (1..=jump_height.into()).take_while(|_| self.can_stand(from));
        let mut ends = Vec::new();
        for top in rises.map(|rise| from + UP * rise).take_while(fits) {
            for sign in [-1, 1] {
                let across = (0..=jump_reach.into()).map(|steps: i32| top + RIGHT * (sign * steps));
                for cell in across.take_while(fits) {
                    let rung = Some(cell).filter(|&cell| self.is_lowest_rung(cell));
                    let found = self.landing(cell, top.y).into_iter().chain(rung);
                    ends.extend(found.map(|end| [end.x, end.y]));
                }
            }
        }
        ends.sort_unstable();
        ends.dedup();
        ends
    }

    /// Whether nothing else makes the same move at the same cost or less: neither a step, nor a fall,
    /// nor a shorter jump with a step before or after it. `jumps` holds those from the cell to the
    /// left, from this cell and from the cell to the right.
    fn needs_jump(&self, from: LocalCell, to: LocalCell, jumps: &[Vec<[i32; 2]>; 3]) -> bool {
        let sign = (to.x - from.x).signum();
        let has = |side: i32, end: LocalCell| {
            jumps[(1 + side) as usize].binary_search(&[end.x, end.y]).is_ok()
        };
        let before = to - RIGHT * sign;
        let has_shorter =
            has(sign, to) || (self.can_stand(to) && self.can_stand(before) && has(0, before));
        let is_step = to.y == from.y && (to.x - from.x).abs() <= 1;
        !(is_step || (sign != 0 && has_shorter) || self.falls(from).any(|end| end == to))
    }

    /// Adds the moves of one row to `map`.
    fn link_row(&self, y: i32, map: &mut Map) -> Result<()> {
        let region = map.region();
        let link = |map: &mut Map, from: LocalCell, to: LocalCell, kind| {
            let length = (to.x - from.x).abs() + (to.y - from.y).abs();
            let cost = length + if kind == SideView::JUMP { JUMP_COST } else { 0 };
            let link = Link::new(region.cell_at(from), region.cell_at(to), cost.into());
            let grabs_ladder = kind == SideView::JUMP && !self.can_stand(to);
            let link = Link { kind, is_one_way: kind != SideView::LADDER, grabs_ladder, ..link };
            map.links_mut().add(link).map(drop)
        };
        let mut jumps = [Vec::new(), Vec::new(), self.jumps(LocalCell::new(0, y))];
        for from in (0..self.size.width).map(|x| LocalCell::new(x, y)) {
            jumps.rotate_left(1);
            jumps[2] = self.jumps(from + RIGHT);
            if !self.room(from).can_stay {
                continue;
            }
            for to in [from + RIGHT, from + DOWN].into_iter().filter(|&to| self.room(to).can_stay) {
                let is_climb = match to.y == y {
                    true => !(self.can_stand(from) && self.can_stand(to)),
                    false => self.ground(to) == Ground::Ladder,
                };
                if is_climb || to.y != y {
                    map.set_edge_blocked(region.cell_at(from), region.cell_at(to), true, false)?;
                }
                if is_climb {
                    link(map, from, to, SideView::LADDER)?;
                }
            }
            self.falls(from).try_for_each(|to| link(map, from, to, SideView::FALL))?;
            let ends = jumps[1].iter().map(|&[x, y]| LocalCell::new(x, y));
            ends.filter(|&to| self.needs_jump(from, to, &jumps))
                .try_for_each(|to| link(map, from, to, SideView::JUMP))?;
        }
        Ok(())
    }
}

impl Map {
    /// Reads this map as a level that is seen from the side, and returns the map of a unit's moves in
    /// it. The new map keeps the weights, terrain, layers and links of this one.
    ///
    /// ```
    /// use fast_grid::{Agent, Cell, Map, Region};
    ///
    /// let mut level = Map::new(Region::new(0, 0, 6, 3))?;
    /// level.fill_solid(Region::new(0, 2, 6, 1), true);
    /// level.fill_solid(Region::new(2, 2, 2, 1), false); // A pit.
    /// let moves = level.to_side_view(Default::default())?;
    /// let path = moves.find_path(Cell::new(0, 1), Cell::new(5, 1), &Agent::default());
    /// assert_eq!(path.links().count(), 1);
    /// # Ok::<(), fast_grid::Error>(())
    /// ```
    pub fn to_side_view(&self, settings: SideView) -> Result<Self> {
        let most = SideView::MAX_LENGTH.into();
        check_range("jump height", settings.jump_height.into(), 0, most)?;
        check_range("jump reach", settings.jump_reach.into(), 0, most)?;
        check_range("unit height", settings.unit_height.into(), 1, most)?;
        if self.layout().tiling.shape != TileShape::Square {
            return Err(Error::NotSquares);
        } else if self.region().size().area() as u64 > SideView::MAX_CELLS {
            return Err(Error::TooManyCells(SideView::MAX_CELLS));
        }
        let (level, mut map) = (Level::new(self, settings)?, self.clone());
        map.edit().plain.tables = None;
        map.edit().agent_tables.clear();
        map.edit().costs_cache = Default::default();
        map.set_wraps([false; 2])?;
        map.set_diagonal_mode(DiagonalMode::Never);
        map.set_solids(&memory::collect(level.rooms.iter().map(|room| u8::from(!room.can_stay)))?)?;
        (0..level.size.height).try_for_each(|y| level.link_row(y, &mut map))?;
        Ok(map)
    }
}
