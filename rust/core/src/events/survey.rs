//! The tables for one kind of agent, in one state of the world and its events.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;

use super::list::List;
use super::table::{Sources, Table, Want, event_reach, stands};
use crate::geometry::{LocalPlace, Place, Window};
use crate::graph::AgentGraph;
use crate::grid::{TILE, parts_by_tile};
use crate::runtime::Job;
use crate::{Agent, Field, FloodKind, Result, World};

/// Past this many entries, which take 64 MB, all tables are dropped.
const MOST_ENTRIES: usize = 1 << 21;

pub(super) struct Survey {
    /// As it was given.
    pub bare: World,
    /// With a stop cell for each event that is in the way.
    pub world: World,
    pub graph: AgentGraph,
    pub agent: Agent,
    tables: Mutex<Tables>,
}

#[derive(Clone, Default)]
struct Tables {
    by_sources: HashMap<Sources, Arc<Table>>,
    entries: usize,
}

fn weight(table: &Table) -> usize {
    4 + table.entries.len() + table.ground.len()
}

/// The steps that may be taken, and the table that was being built when they last ran out.
pub(super) struct Effort {
    pub steps: u64,
    unfinished: Option<(Sources, Want, Field, u64)>,
}

impl Effort {
    pub fn new(steps: u64) -> Self {
        Self { steps, unfinished: None }
    }
}

impl Survey {
    pub fn new(bare: &World, list: &List, agent: Agent) -> Result<Self> {
        let mut world = bare.clone();
        for (_, event) in list.iter().filter(|(_, event)| event.is_in_the_way()) {
            let Place { cell, floor } = event.place;
            if let Some(map) = world.floor_mut(floor).ok().filter(|map| map.region().contains(cell))
            {
                map.set_stop(cell, true)?;
            }
        }
        Ok(Self {
            graph: AgentGraph::new(&world, &agent.rules),
            bare: bare.clone(),
            world,
            agent,
            tables: Mutex::default(),
        })
    }

    /// Takes over each table that no change to the world, and no event edited at these places, reaches.
    /// Unless `old` stays in use, it is left with none.
    pub fn inherit(&mut self, old: &Self, edited: &[Place], stays: bool) {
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
        // Work in flight on the old survey makes its tables again, which is rare, and spares a copy.
        let mut tables =
            if stays { old.tables.lock().clone() } else { std::mem::take(&mut *old.tables.lock()) };
        tables.by_sources.retain(|sources, table| {
            !sources.iter().any(|local| is_changed(local.floor, &local.cell.window()))
                && !table.ground.iter().any(|(floor, window)| is_changed(*floor, window))
        });
        tables.entries = tables.by_sources.values().map(|table| weight(table)).sum();
        *self.tables.get_mut() = tables;
    }

    pub fn table_count(&self) -> usize {
        self.tables.lock().by_sources.len()
    }

    /// The cells from which an agent that has visited an event goes on.
    pub fn sources(&self, event: &super::Event) -> Result<Sources> {
        let mut stands = stands(&self.graph, event)?;
        if event.is_approached || stands.len() > 1 {
            let open = stands.iter().filter_map(|&place| {
                self.graph.may_enter(place).map(|may| may.then_some(place)).transpose()
            });
            stands = open.collect::<Result<_>>()?;
        }
        Ok(stands)
    }

    /// A table that goes at least as far as is wanted, unless the effort runs out first.
    #[inline]
    pub fn table(
        &self,
        list: &List,
        sources: &[LocalPlace],
        want: Want,
        effort: &mut Effort,
    ) -> Result<Option<Arc<Table>>> {
        let kept =
            self.tables.lock().by_sources.get(sources).filter(|table| table.meets(want)).cloned();
        if kept.is_some() { Ok(kept) } else { self.build(list, sources, want, effort) }
    }

    fn build(
        &self,
        list: &List,
        sources: &[LocalPlace],
        want: Want,
        effort: &mut Effort,
    ) -> Result<Option<Arc<Table>>> {
        let (mut field, mut next_look) = match effort.unfinished.take() {
            Some((own, wanted, field, next_look)) if (&own[..], wanted) == (sources, want) => {
                (field, next_look)
            }
            _ => {
                let seeds: Vec<_> =
                    sources.iter().map(|&place| (self.graph.place(place), 0.0)).collect();
                let first_look =
                    if want.count > list.count() && want.event.is_none() { u64::MAX } else { 32 };
                (
                    Field::new(&self.world, FloodKind::Outward, &seeds, want.cost, &self.agent)?,
                    first_look,
                )
            }
        };
        while effort.steps > 0 {
            let before = field.steps();
            let is_done = field.advance(effort.steps.min(next_look - before));
            effort.steps -= (field.steps() - before).max(1);
            if is_done {
                field.finish()?;
            } else if field.steps() < next_look {
                continue;
            }
            let table = Table::of(&field, want.cost, &self.graph, list)?;
            if table.meets(want) {
                return Ok(Some(self.keep(sources, table)));
            }
            // The ground covered grows about as the count of events does.
            next_look += (next_look * (want.count as u64).min(4 * table.count as u64 + 4)
                / (table.count as u64 + 1))
                .saturating_sub(next_look)
                .max(next_look / 4);
        }
        effort.unfinished = Some((sources.into(), want, field, next_look));
        Ok(None)
    }

    fn keep(&self, sources: &[LocalPlace], table: Table) -> Arc<Table> {
        let (mut tables, table) = (self.tables.lock(), Arc::new(table));
        if tables.entries > MOST_ENTRIES {
            *tables = Tables::default();
        }
        tables.entries += weight(&table);
        tables.entries -=
            tables.by_sources.insert(sources.into(), table.clone()).map_or(0, |old| weight(&old));
        table
    }
}
