//! Writes the tiles that were read from layers into a map.

use fast_grid::{Layout, Map, Region, Tile};
use godot::prelude::*;

use super::read::Settings;
use crate::support::convert::{cell, rect, region};

/// Cells that have been read, each with its tile or with `None` if it is empty.
pub struct TileBatch {
    pub tiles: Vec<(Vector2i, Option<Tile>)>,
    pub settings: Settings,
    pub layout: Layout,
}

impl TileBatch {
    /// Replaces all cells of the map with these tiles. After an error, the map is unchanged.
    pub fn replace(&self, map: &mut Map) -> fast_grid::Result<()> {
        let mut new = map.clone();
        new.set_wraps([false; 2]).and(new.set_layout(self.layout))?;
        new.set_region(if self.settings.has_region() {
            region(self.settings.region)
        } else {
            self.extent(Region::default())
        })?;
        self.clear(&mut new, None).and(self.write(&mut new)).and(new.set_wraps(map.wraps()))?;
        *map = new;
        Ok(())
    }

    /// Returns the bounding box of a region and the tiles. Its size saturates instead of
    /// overflowing.
    fn extent(&self, old: Region) -> Region {
        let old = Some(rect(old))
            .filter(|old| old.size.x > 0 && old.size.y > 0)
            .map(|old| [old.position, old.end() - Vector2i::ONE]);
        let cells = self
            .tiles
            .iter()
            .filter(|(_, tile)| tile.is_some())
            .map(|&(at, _)| at)
            .chain(old.into_iter().flatten());
        let corners = cells
            .map(|at| [at; 2])
            .reduce(|[least, most], [at, _]| [least.coord_min(at), most.coord_max(at)]);
        let side = |least: i32, most: i32| most.saturating_sub(least).saturating_add(1);
        corners.map_or_else(Region::default, |[least, most]| {
            Region::new(least.x, least.y, side(least.x, most.x), side(least.y, most.y))
        })
    }

    /// Makes every cell of the map empty, except for the cells in `kept`.
    fn clear(&self, map: &mut Map, kept: Option<Region>) -> fast_grid::Result<()> {
        let all = map.region();
        let Region { x, y, width, height } = kept.unwrap_or(Region { width: 0, height: 0, ..all });
        let (right, bottom) = (all.x + all.width, all.y + all.height);
        for part in [
            Region { height: y - all.y, ..all },
            Region { y: y + height, height: bottom - y - height, ..all },
            Region::new(all.x, y, x - all.x, height),
            Region::new(x + width, y, right - x - width, height),
        ] {
            map.fill_solid(part, self.settings.empty_is_solid);
            if !self.settings.weight_data.is_empty() {
                map.fill_weight(part, 1.0)?;
            }
            if !self.settings.terrain_data.is_empty() {
                map.fill_terrain(part, 0)?;
            }
        }
        Ok(())
    }

    /// Writes the tiles. If the settings give no region, the map grows to hold them.
    pub fn write(&self, map: &mut Map) -> fast_grid::Result<()> {
        let (old, settings) = (map.region(), &self.settings);
        if !settings.has_region() && self.extent(old) != old {
            map.set_region(self.extent(old))?;
            self.clear(map, Some(old).filter(|old| old.width > 0 && old.height > 0))?;
        }
        let region = map.region();
        for (at, tile) in self
            .tiles
            .iter()
            .map(|&(at, tile)| (cell(at), tile))
            .filter(|&(at, _)| region.contains(at))
        {
            let tile =
                tile.unwrap_or(if settings.empty_is_solid { Tile::SOLID } else { Tile::OPEN });
            map.set_solid(at, tile.is_solid)?;
            if !settings.weight_data.is_empty() && map.weight(at)? != tile.weight {
                map.set_weight(at, tile.weight)?;
            }
            if !settings.terrain_data.is_empty() && map.terrain(at)? != tile.terrain {
                map.set_terrain(at, tile.terrain)?;
            }
        }
        Ok(())
    }
}
