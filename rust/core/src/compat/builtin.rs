//! Runs queries that use only the built-in heuristics.
//!
//! No script watches such a search, so any of the engine's work that cannot change the answer may
//! be skipped.

use super::AStarGrid;
use super::astar_grid::Trip;
use super::certified::{CertifiedSearch, Outcome};
use super::jump_scan::Jumper;
use super::jump_successors::Jumps;
use super::neighbours::Neighbours;
use super::open_list::Packed;
use super::partial::Candidates;
use super::search::{Expand, Progress, Search};
use crate::Result;
use crate::components::Components;
use crate::geometry::{LocalCell, turning_points};
use crate::scratch::Lease;

/// The number of nodes that a search expands before it first checks that the goal is reachable.
const FIRST_SLICE: usize = 128;

/// The certified search is not tried before this many expansions.
const MIN_EXPANSIONS: usize = 600;

/// A search that is closer than this to its goal gets more time before the certified search is
/// tried.
const MIN_DISTANCE: f32 = 48.0;

/// With fewer open nodes than this, the search is in narrow corridors, where its heap costs little.
const MIN_OPEN_NODES: usize = 32;

pub(super) fn find_path(grid: &AStarGrid, trip: Trip) -> Result<Vec<LocalCell>> {
    let query = Query { grid, trip };
    let components = grid.map.plain().solid_components.ready();
    if !trip.partial && components.is_some_and(|components| query.is_cut_off(components)) {
        return Ok(Vec::new());
    }
    let search = &mut *Lease::<Search<Packed>>::take();
    if !grid.jumping {
        return query.walk(search);
    }
    if !query.goal_is_solid() {
        let whole = Query { grid, trip: Trip { partial: false, ..trip } };
        let path = whole.run(search, &mut Jumps::new(grid, trip.goal))?;
        if !path.is_empty() || !trip.partial {
            return Ok(path);
        }
    }
    query.jump_to_closest(search)
}

#[derive(Clone, Copy)]
struct Query<'a> {
    grid: &'a AStarGrid,
    trip: Trip,
}

impl Query<'_> {
    fn goal_is_solid(self) -> bool {
        self.grid.map.plain().grid.solid().get(self.trip.goal)
    }

    fn is_cut_off(self, components: &Components) -> bool {
        let joins_goal =
            |cell| components.component_of(cell) == components.component_of(self.trip.goal);
        self.goal_is_solid() || !self.grid.sources(self.trip.start).into_iter().any(joins_goal)
    }

    fn begin(self, search: &mut Search<Packed>) -> Result<()> {
        let estimate = self.grid.estimate_heuristic.length(self.trip.start - self.trip.goal);
        let cells = &self.grid.map.plain().grid;
        search.begin(cells.size(), Some(cells.solid()), self.trip, [estimate; 2])
    }

    fn walk(self, search: &mut Search<Packed>) -> Result<Vec<LocalCell>> {
        match self.grid.map.plain().grid.weights().histogram() {
            Some(_) => self.run(search, &mut Neighbours::<true>::new(self.grid, self.trip.goal)),
            None => self.run(search, &mut Neighbours::<false>::new(self.grid, self.trip.goal)),
        }
    }

    /// Whether the certified search is likely to finish sooner than the rest of the full search. A
    /// search that heads straight for its goal is fast already.
    fn is_long(self, search: &Search<Packed>, expanded: usize) -> bool {
        let whole = self.grid.estimate_heuristic.length(self.trip.start - self.trip.goal);
        let covered = whole - search.front_heuristic().unwrap_or(0.0);
        let patience = if whole - covered > MIN_DISTANCE { 1 } else { 4 };
        expanded > patience * MIN_EXPANSIONS + 4 * covered as usize
            && search.open.len() >= MIN_OPEN_NODES
    }

    /// Searches in growing slices. After each slice it spends half as long on finding the grid's
    /// connected components. A short query never pays for them, and a query with an unreachable
    /// goal ends soon after they are known. Once a trip has shown itself to be long, the slices go
    /// to the certified search, and the full search continues only if that gives up.
    #[inline(never)]
    fn run(
        self,
        search: &mut Search<Packed>,
        rules: &mut impl Expand<Packed>,
    ) -> Result<Vec<LocalCell>> {
        let plain = self.grid.map.plain();
        self.begin(search)?;
        // On a huge map one jump can scan as many cells as thousands of ordinary steps.
        let step_size =
            if self.grid.jumping { 1 + (plain.grid.size().area() >> 21) * 256 } else { 1 };
        let mut slice = (FIRST_SLICE / step_size).max(4);
        let (mut has_components, mut candidates) = (false, None);
        let (mut may_certify, mut certified, mut expanded) = (true, None::<CertifiedSearch>, 0);
        loop {
            // If the certified search runs out of memory, the full search may still find the path.
            let advance = |own: &mut CertifiedSearch| own.advance(slice).unwrap_or(Outcome::GaveUp);
            match certified.as_mut().map(advance) {
                Some(Outcome::Proved(path)) => return Ok(path),
                Some(Outcome::GaveUp) => certified = None,
                Some(Outcome::Paused) => {}
                None => {
                    let progress = search.advance(rules, slice)?;
                    if progress != Progress::Paused {
                        return Ok(search.result(progress));
                    }
                    expanded += slice;
                    if may_certify && self.is_long(search, expanded) {
                        may_certify = false;
                        certified = CertifiedSearch::begin(self.grid, self.trip).unwrap_or(None);
                    }
                }
            }
            if !has_components
                && let Some(components) = plain.solid_components.advance(
                    plain.grid.solid(),
                    plain.mode.joins_corners(),
                    slice * step_size / 2,
                )?
            {
                has_components = true;
                if self.is_cut_off(components) {
                    if !self.trip.partial {
                        return Ok(Vec::new());
                    }
                    (may_certify, certified) = (false, None);
                    candidates = Candidates::find(self.grid, components, self.trip);
                }
            }
            if candidates.as_mut().is_some_and(|candidates| candidates.are_settled(search)) {
                return Ok(search.result(Progress::Exhausted));
            }
            slice += slice / 4;
        }
    }

    /// Finds a partial path with jumping. It ends on the same cell as the path without jumping.
    /// If no jump lands on that cell, the result is the turning points of that path.
    fn jump_to_closest(self, search: &mut Search<Packed>) -> Result<Vec<LocalCell>> {
        let walk = self.walk(search)?;
        let end = walk[walk.len() - 1];
        // A jump from a solid start is the only one that does not come from an open cell.
        let is_first_step =
            end != self.trip.start && self.grid.sources(self.trip.start).contains(&end);
        if is_first_step || Jumper::new(self.grid, self.trip.goal).can_land_on(end) {
            let mut jumps = Jumps::new(self.grid, self.trip.goal);
            self.begin(search)?;
            while search.advance(&mut jumps, 1)? == Progress::Paused {
                if search.has_closed(end) {
                    return Ok(search.path_to(end));
                }
            }
        }
        Ok(turning_points(&walk))
    }
}
