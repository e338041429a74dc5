//! Caches the distance tables for one set of movement rules and one state of the world and its
//! events.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;

use super::list::{Event, EventList};
use super::table::{Extent, Sources, Table, event_reach, visit_cells};
use crate::geometry::{LocalPlace, Place, Window};
use crate::graph::AgentGraph;
use crate::grid::{TILE, parts_by_tile};
use crate::runtime::Job;
use crate::{Agent, Field, FloodKind, Result, World};

/// All tables are dropped when they hold more than this many entries, which take 64 MB.
const MAX_ENTRIES: usize = (64 << 20) / size_of::<super::table::Entry>();

pub(super) struct DistanceTables {
    /// The world as the caller gave it.
    pub base: World,
    /// The world with a stop cell for each blocking event.
    pub world: World,
    pub graph: AgentGraph,
    pub agent: Agent,
    tables: Mutex<TableCache>,
}

#[derive(Clone, Default)]
struct TableCache {
    by_sources: HashMap<Sources, Arc<Table>>,
    entries: usize,
}

fn table_size(table: &Table) -> usize {
    4 + table.entries.len() + table.reached.len()
}

/// The steps that may still be taken, and the flood that was paused when they last ran out.
#[derive(Default)]
pub(super) struct StepBudget {
    pub steps: u64,
    unfinished: Option<(Sources, Extent, Field, u64)>,
}

impl StepBudget {
    pub fn new(steps: u64) -> Self {
        Self { steps, unfinished: None }
    }

    /// Spends steps on a flood. Returns whether the flood has ended or has taken `total` steps.
    pub fn flood(&mut self, field: &mut Field, total: u64) -> Result<bool> {
        let before = field.steps();
        let is_done = field.advance(self.steps.min(total.saturating_sub(before)));
        self.steps = self.steps.saturating_sub((field.steps() - before).max(1));
        if is_done {
            field.finish()?;
        }
        Ok(is_done || field.steps() >= total)
    }
}

impl std::fmt::Debug for DistanceTables {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{} distance tables", self.table_count())
    }
}

/// Returns a copy of `world` in which the cells of `events` are stop cells, or are not.
pub(super) fn with_stop_cells<'a>(
    world: &World,
    events: impl Iterator<Item = &'a Event>,
    is_stop: bool,
) -> Result<World> {
    let mut world = world.clone();
    for &Event { place: Place { cell, floor }, .. } in events {
        if world.floor(floor).and_then(|map| map.is_stop(cell)) == Ok(!is_stop) {
            world.floor_mut(floor)?.set_stop(cell, is_stop)?;
        }
    }
    Ok(world)
}

impl DistanceTables {
    pub fn new(base: &World, list: &EventList, agent: Agent) -> Result<Self> {
        let world = with_stop_cells(base, list.iter().filter(|event| event.blocks_now()), true)?;
        Ok(Self {
            graph: AgentGraph::new(&world, &agent.rules),
            base: base.clone(),
            world,
            agent,
            tables: Mutex::default(),
        })
    }

    /// Takes the tables of `old` that are not affected by changes to the world or by events edited
    /// at these places. Unless `keeps_old` is set, `old` is left without tables.
    pub fn inherit(&mut self, old: &Self, edited: &[Place], keeps_old: bool) {
        let Some(mut changes) = self.graph.changes_since(&old.graph) else { return };
        for local in edited.iter().filter_map(|&place| self.graph.locate(place)) {
            let near = self.graph.around(
                local.floor,
                &local.cell.window(),
                event_reach(&self.graph, local.floor),
            );
            changes.extend(near.map(|window| (local.floor, window)));
        }
        let tile_of = |floor: usize, window: &Window| {
            (floor, window.rows.start / TILE as i32, window.columns.start / TILE as i32)
        };
        let mut parts: Vec<_> = changes
            .iter()
            .flat_map(|(floor, window)| {
                parts_by_tile(window).map(|(_, part)| (tile_of(*floor, &part), part))
            })
            .collect();
        parts.sort_unstable_by_key(|&(tile, _)| tile);
        let is_changed = |floor: usize, window: &Window| {
            let tile = tile_of(floor, window);
            let mut in_tile = parts[parts.partition_point(|part| part.0 < tile)..]
                .iter()
                .take_while(|part| part.0 == tile);
            in_tile.any(|(_, part)| part.overlaps(window))
        };
        // A job that still uses `old` must then build its tables again. That is rare, and moving
        // saves a copy.
        let mut tables = if keeps_old {
            old.tables.lock().clone()
        } else {
            std::mem::take(&mut *old.tables.lock())
        };
        tables.by_sources.retain(|sources, table| {
            !sources.iter().any(|local| is_changed(local.floor, &local.cell.window()))
                && !table.reached.iter().any(|(floor, window)| is_changed(*floor, window))
        });
        tables.entries = tables.by_sources.values().map(|table| table_size(table)).sum();
        *self.tables.get_mut() = tables;
    }

    pub fn table_count(&self) -> usize {
        self.tables.lock().by_sources.len()
    }

    /// Returns the cells from which an agent continues after it has visited an event.
    pub fn sources(&self, event: &Event) -> Result<Sources> {
        let mut visit_cells = visit_cells(&self.graph, event)?;
        if event.is_approached || visit_cells.len() > 1 {
            let open = visit_cells.iter().filter_map(|&place| {
                self.graph.may_enter(place).map(|may| may.then_some(place)).transpose()
            });
            visit_cells = open.collect::<Result<_>>()?;
        }
        Ok(visit_cells)
    }

    /// Returns a table that covers at least `extent`, or `None` if the steps run out first.
    #[inline]
    pub fn table(
        &self,
        list: &EventList,
        sources: &[LocalPlace],
        extent: Extent,
        work: &mut StepBudget,
    ) -> Result<Option<Arc<Table>>> {
        let kept =
            self.tables.lock().by_sources.get(sources).filter(|table| table.meets(extent)).cloned();
        if kept.is_some() { Ok(kept) } else { self.build(list, sources, extent, work) }
    }

    /// Starts a flood of `world` from `sources`, with this agent's rules.
    pub fn flood(&self, world: &World, sources: &[LocalPlace], max_cost: f64) -> Result<Field> {
        let seeds: Vec<_> = sources.iter().map(|&place| (self.graph.place(place), 0.0)).collect();
        Field::new(world, FloodKind::Outward, &seeds, max_cost, &self.agent)
    }

    /// Returns the world in which `player` has visited every event that is open to that player.
    pub fn world_after_visits(&self, list: &EventList, player: u8) -> Result<World> {
        // A route may leave any stop cell on which it has visited an event.
        let left = list.iter().filter(|event| event.is_open_to(player) && !event.is_approached);
        let closed = list.iter().filter(|event| event.blocks_now() && !event.is_open_to(player));
        with_stop_cells(&with_stop_cells(&self.base, left, false)?, closed, true)
    }

    fn build(
        &self,
        list: &EventList,
        sources: &[LocalPlace],
        extent: Extent,
        work: &mut StepBudget,
    ) -> Result<Option<Arc<Table>>> {
        let (mut field, mut next_check) = match work.unfinished.take() {
            Some((own, wanted, field, next_check)) if (&own[..], wanted) == (sources, extent) => {
                (field, next_check)
            }
            _ => {
                let may_end_early = extent.count <= list.count() || extent.event.is_some();
                (
                    self.flood(&self.world, sources, extent.cost)?.ending_early(may_end_early),
                    if may_end_early { 32 } else { u64::MAX },
                )
            }
        };
        while work.steps > 0 {
            if !work.flood(&mut field, next_check)? {
                continue;
            }
            let table = Table::of(&field, extent.cost, &self.graph, list)?;
            if table.meets(extent) {
                return Ok(Some(self.keep(sources, table)));
            }
            // The number of events found grows roughly in proportion to the flooded area.
            next_check += (next_check * (extent.count as u64).min(4 * table.count as u64 + 4)
                / (table.count as u64 + 1))
                .saturating_sub(next_check)
                .max(next_check / 4);
        }
        work.unfinished = Some((sources.into(), extent, field, next_check));
        Ok(None)
    }

    fn keep(&self, sources: &[LocalPlace], table: Table) -> Arc<Table> {
        let (mut tables, table) = (self.tables.lock(), Arc::new(table));
        if tables.entries > MAX_ENTRIES {
            *tables = TableCache::default();
        }
        tables.entries += table_size(&table);
        tables.entries -= tables
            .by_sources
            .insert(sources.into(), table.clone())
            .map_or(0, |old| table_size(&old));
        table
    }
}
