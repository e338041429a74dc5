//! The crowds that followers join by themselves: one for each map, floor or set of polygon walls.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use fast_grid::Map;
use fast_grid::crowd::Crowd;

use crate::classes::walls::WallsState;
use crate::support::cells::CellSource;

/// What the units of a crowd walk on.
#[derive(Clone)]
pub enum Level {
    Floor(Arc<dyn CellSource>, i32),
    /// A crowd cannot see polygon walls, so its owner has to keep the units out of them.
    Walls(Arc<WallsState>),
}

/// Tells crowds apart: the address of a level, its floor, and the node that it is attached to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct CrowdKey(usize, i32, i64);

/// A unit in one of the crowds.
#[derive(Clone, Copy)]
pub struct PooledUnit {
    pub key: CrowdKey,
    pub id: i64,
}

struct PooledCrowd {
    /// Keeping the level alive keeps its address from being used again.
    level: Level,
    /// The version of the cells that the crowd has seen.
    version: u64,
    crowd: Crowd,
}

#[derive(Default)]
pub struct CrowdPool(BTreeMap<CrowdKey, PooledCrowd>);

impl Level {
    /// `node` is the instance id of the node whose coordinates the level uses, or 0.
    pub fn key(&self, node: i64) -> CrowdKey {
        match self {
            Self::Floor(cells, floor) => CrowdKey(Arc::as_ptr(cells).addr(), *floor, node),
            Self::Walls(walls) => CrowdKey(Arc::as_ptr(walls).addr(), 0, node),
        }
    }

    fn version(&self) -> u64 {
        if let Self::Floor(cells, _) = self { cells.version() } else { 0 }
    }

    fn map(&self) -> Option<Map> {
        let Self::Floor(cells, floor) = self else { return None };
        cells.world().floors().get(usize::try_from(*floor).ok()?).cloned()
    }
}

impl CrowdPool {
    /// Returns the crowd of a level, and creates it if there is none. Returns `None` for a floor
    /// that does not exist.
    pub fn open(&mut self, key: CrowdKey, level: Level) -> Option<&mut Crowd> {
        if let Entry::Vacant(slot) = self.0.entry(key) {
            let version = level.version();
            let crowd = match level {
                Level::Floor(..) => Crowd::new(&level.map()?),
                Level::Walls(_) => Crowd::without_map(),
            };
            slot.insert(PooledCrowd { level, version, crowd });
        }
        self.get(key)
    }

    pub fn get(&mut self, key: CrowdKey) -> Option<&mut Crowd> {
        self.0.get_mut(&key).map(|pooled| &mut pooled.crowd)
    }

    pub fn remove(&mut self, unit: PooledUnit) -> fast_grid::Result<()> {
        self.get(unit.key).map_or(Ok(()), |crowd| crowd.remove_unit(unit.id))
    }

    /// Shows each crowd the latest edits of its map.
    pub fn follow_edits(&mut self) {
        for PooledCrowd { level, version, crowd } in self.0.values_mut() {
            let latest = level.version();
            if std::mem::replace(version, latest) != latest
                && let Some(map) = level.map()
            {
                crowd.set_map(&map);
            }
        }
    }

    /// Drops the empty crowds, and moves the others.
    pub fn advance(&mut self, delta: f64) -> fast_grid::Result<()> {
        self.0.retain(|_, pooled| !pooled.crowd.is_empty());
        self.0.values_mut().try_for_each(|pooled| pooled.crowd.advance(delta))
    }
}
