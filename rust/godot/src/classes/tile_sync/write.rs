//! Writes the values that were read from tiles into a map.
//!
//! Only a cell whose value has changed is written, so what a script has set on the map lasts.

use fast_grid::{Layout, Map, Region, Result};
use godot::prelude::*;

use super::collision::neighbours;
use super::tile_grid::{CellValue, TileGrid};
use crate::support::convert::cell;
use crate::support::footprint::intersection;

/// The lowest and the highest coordinates of some cells.
#[derive(Clone, Copy)]
pub struct Bounds([Vector2i; 2]);

impl Bounds {
    pub const NONE: Self = Self([Vector2i::MAX, Vector2i::MIN]);

    fn of(Region { x, y, width, height }: Region) -> Self {
        if width <= 0 || height <= 0 {
            return Self::NONE;
        }
        let last = Vector2i::new(x.saturating_add(width - 1), y.saturating_add(height - 1));
        Self([Vector2i::new(x, y), last])
    }

    #[inline]
    pub fn with(self, at: Vector2i) -> Self {
        Self([self.0[0].coord_min(at), self.0[1].coord_max(at)])
    }

    /// The size saturates instead of overflowing.
    pub fn region(self) -> Region {
        let [least, most] = self.0;
        let side = |least: i32, most: i32| most.saturating_sub(least).saturating_add(1);
        if least.x > most.x || least.y > most.y {
            return Region::default();
        }
        Region::new(least.x, least.y, side(least.x, most.x), side(least.y, most.y))
    }
}

fn union(a: Region, b: Region) -> Region {
    let [a, b] = [a, b].map(|region| Bounds::of(region).0);
    Bounds([a[0].coord_min(b[0]), a[1].coord_max(b[1])]).region()
}

/// The map as the tiles alone would make it.
pub struct Level {
    pub grid: TileGrid,
    pub layout: Layout,
    pub region: Region,
    /// Whether the map grows to hold new tiles.
    pub grows: bool,
    pub empty_is_solid: bool,
    /// Whether the settings read these values. A value that they do not read is left to scripts.
    pub has_weights: bool,
    pub has_terrain: bool,
    pub has_walls: bool,
}

impl Level {
    pub fn is_solid(&self, value: CellValue) -> bool {
        value.is_solid || (self.empty_is_solid && !value.has_tile)
    }

    /// Extends the region to hold that of an older level, so that erasing tiles does not shrink it.
    pub fn keep_region_of(&mut self, old: &Self) {
        self.region = union(self.region, old.region);
    }

    /// Writes what differs from `old`, which is the level that the map was last given. After an
    /// error, the map is unchanged.
    pub fn write_all(&self, old: Option<&Self>, map: &mut Map) -> Result<()> {
        let mut new = map.clone();
        if let Some(old) = old.filter(|old| old.has_walls && old.layout != self.layout) {
            old.grid.tiles().for_each(|(at, value)| old.remove_walls(&mut new, at, value.walls));
        }
        let old_shape = old.map(|old| (old.layout, old.region));
        if old_shape != Some((self.layout, self.region)) {
            new.set_wraps([false; 2]).and(new.set_layout(self.layout))?;
            new.set_region(self.region).and_then(|()| new.set_wraps(map.wraps()))?;
        }
        let is_alike = old.is_some_and(|old| {
            (old.layout, old.empty_is_solid) == (self.layout, self.empty_is_solid)
        });
        let kept =
            if is_alike { intersection(map.region(), new.region()) } else { Region::default() };
        self.write_new_cells(&mut new, kept)?;
        for (at, values) in old.iter().flat_map(|old| self.grid.changes_since(&old.grid)) {
            self.write_change(&mut new, at, values)?;
        }
        *map = new;
        Ok(())
    }

    /// Returns the region that holds the map and these cells' tiles, if the map has to grow to it.
    pub fn growth(&self, values: &[(Vector2i, CellValue)], map: Region) -> Option<Region> {
        let is_new = |&&(at, value): &&(Vector2i, CellValue)| {
            self.grows && value.has_tile && !map.contains(cell(at)) && !self.grid.get(at).has_tile
        };
        let mut outside = values.iter().filter(is_new).peekable();
        outside.peek()?;
        Some(outside.fold(Bounds::of(map), |bounds, &(at, _)| bounds.with(at)).region())
    }

    /// Stores and writes the values of some cells.
    pub fn write_cells(&mut self, values: &[(Vector2i, CellValue)], map: &mut Map) -> Result<()> {
        let kept = map.region();
        if let Some(region) = self.growth(values, kept) {
            map.set_region(region)?;
            self.write_new_cells(map, kept)?;
        }
        for &(at, new) in values {
            let old = self.grid.get(at);
            if old != new {
                *self.grid.get_mut(at) = new;
                if self.grows && new.has_tile {
                    self.region = Bounds::of(self.region).with(at).region();
                }
                self.write_change(map, at, [old, new])?;
            }
        }
        Ok(())
    }

    /// Writes every cell of the map that is outside `kept`.
    fn write_new_cells(&self, map: &mut Map, kept: Region) -> Result<()> {
        let all = map.region();
        if all == kept {
            return Ok(());
        }
        self.clear(map, Some(kept).filter(|kept| kept.width > 0 && kept.height > 0))?;
        // A wall of a kept cell can lie against a new cell, which is at most 2 cells away.
        let is_near_edge = |[first, last]: [Vector2i; 2]| {
            let grown = [(first, -2), (last, 2)].map(|(at, by): (Vector2i, i32)| {
                Vector2i::new(at.x.saturating_add(by), at.y.saturating_add(by))
            });
            !grown.into_iter().all(|corner| kept.contains(cell(corner)))
        };
        self.grid.for_each(is_near_edge, |at, value| {
            let is_new = !kept.contains(cell(at));
            if is_new && all.contains(cell(at)) {
                self.write_value(map, at, [CellValue::EMPTY, value])?;
            }
            if value.walls != 0 {
                self.write_walls(map, at, |side, other| {
                    value.walls >> side & 1 != 0 && (is_new || !kept.contains(cell(other)))
                });
            }
            Ok(())
        })
    }

    /// Makes every cell of the map empty, except for the cells in `kept`.
    fn clear(&self, map: &mut Map, kept: Option<Region>) -> Result<()> {
        let all = map.region();
        let Region { x, y, width, height } = kept.unwrap_or(Region { width: 0, height: 0, ..all });
        let (right, bottom) = (all.x + all.width, all.y + all.height);
        for part in [
            Region { height: y - all.y, ..all },
            Region { y: y + height, height: bottom - y - height, ..all },
            Region::new(all.x, y, x - all.x, height),
            Region::new(x + width, y, right - x - width, height),
        ] {
            map.fill_solid(part, self.empty_is_solid);
            if self.has_weights {
                map.fill_weight(part, 1.0)?;
            }
            if self.has_terrain {
                map.fill_terrain(part, 0)?;
            }
        }
        Ok(())
    }

    fn write_change(&self, map: &mut Map, at: Vector2i, [old, new]: [CellValue; 2]) -> Result<()> {
        if old.walls != new.walls {
            self.write_walls(map, at, |side, _| (old.walls ^ new.walls) >> side & 1 != 0);
        }
        match map.region().contains(cell(at)) {
            true => self.write_value(map, at, [old, new]),
            false => Ok(()),
        }
    }

    #[inline]
    fn write_value(&self, map: &mut Map, at: Vector2i, [old, new]: [CellValue; 2]) -> Result<()> {
        let at = cell(at);
        map.set_solid(at, self.is_solid(new))?;
        if (self.has_weights || old.weight != new.weight) && map.weight(at)? != new.weight {
            map.set_weight(at, new.weight)?;
        }
        if (self.has_terrain || old.terrain != new.terrain) && map.terrain(at)? != new.terrain {
            map.set_terrain(at, new.terrain)?;
        }
        Ok(())
    }

    /// Blocks or opens some sides of a cell. A side is blocked if the tile on either side of it has
    /// a wall there. The map refuses a side whose neighbour it lacks, and that needs no wall.
    fn write_walls(
        &self,
        map: &mut Map,
        at: Vector2i,
        is_wanted: impl Fn(usize, Vector2i) -> bool,
    ) {
        for (side, other) in neighbours(self.layout, at) {
            if is_wanted(side, other) {
                let walls =
                    self.grid.get(at).walls >> side | self.grid.get(other).walls >> (side ^ 1);
                _ = map.set_edge_blocked(cell(at), cell(other), walls & 1 != 0, false);
            }
        }
    }

    fn remove_walls(&self, map: &mut Map, at: Vector2i, walls: u8) {
        for (_, other) in neighbours(self.layout, at).filter(|(side, _)| walls >> side & 1 != 0) {
            _ = map.set_edge_blocked(cell(at), cell(other), false, false);
        }
    }
}
