//! Queries with no overrides, where nobody can see which of the engine's steps are left out.

use super::AStarGrid;
use super::astar_grid::Trip;
use super::jump::Jumper;
use super::jumps::Jumps;
use super::neighbours::Neighbours;
use super::open_list::Packed;
use super::partial::Contenders;
use super::search::{Expand, Progress, Search};
use crate::Result;
use crate::derived::Areas;
use crate::geometry::{Spot, turning_points};
use crate::search::Pool;

static POOL: Pool<Search<Packed>> = Pool::new();

/// Steps that a search takes before it first wonders whether the goal can be reached at all.
const FIRST_SLICE: usize = 128;

pub(super) fn find_path(grid: &AStarGrid, trip: Trip) -> Result<Vec<Spot>> {
    let query = Query { grid, trip };
    let areas = grid.map.state().solid_areas.ready();
    if !trip.partial && areas.is_some_and(|areas| query.is_cut_off(areas)) {
        return Ok(Vec::new());
    }
    let search = &mut *POOL.lease();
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
        self.grid.map.state().grid.solid().get(self.trip.goal)
    }

    fn is_cut_off(self, areas: &Areas) -> bool {
        self.goal_is_solid() || areas.area_of(self.trip.start) != areas.area_of(self.trip.goal)
    }

    fn begin(self, search: &mut Search<Packed>) -> Result<()> {
        let estimate = self.grid.estimate_heuristic.length(self.trip.start - self.trip.goal);
        let cells = &self.grid.map.state().grid;
        search.begin(cells.size(), Some(cells.solid()), self.trip, [estimate; 2])
    }

    fn walk(self, search: &mut Search<Packed>) -> Result<Vec<Spot>> {
        match self.grid.map.state().grid.weights().census() {
            Some(_) => self.run(search, &mut Neighbours::<true>::new(self.grid, self.trip.goal)),
            None => self.run(search, &mut Neighbours::<false>::new(self.grid, self.trip.goal)),
        }
    }

    /// Searches in growing slices, and between them spends half as long on the grid's areas. A
    /// short query never pays for areas, and a hopeless one ends soon after they are known.
    #[inline(never)]
    fn run(
        self,
        search: &mut Search<Packed>,
        rules: &mut impl Expand<Packed>,
    ) -> Result<Vec<Spot>> {
        let state = self.grid.map.state();
        self.begin(search)?;
        // On a huge map one jump can scan as much as thousands of plain steps touch.
        let step_size =
            if self.grid.jumping { 1 + (state.grid.size().cells() >> 21) * 256 } else { 1 };
        let mut slice = (FIRST_SLICE / step_size).max(4);
        let mut areas_have_spoken = false;
        let mut contenders = None;
        loop {
            let progress = search.advance(rules, slice)?;
            if progress != Progress::Paused {
                return Ok(search.result(progress));
            }
            if !areas_have_spoken
                && let Some(areas) = state.solid_areas.advance(
                    state.grid.solid(),
                    state.mode.joins_corners(),
                    slice * step_size / 2,
                )?
            {
                areas_have_spoken = true;
                if self.is_cut_off(areas) {
                    if !self.trip.partial {
                        return Ok(Vec::new());
                    }
                    contenders =
                        Contenders::find(self.grid, areas, self.trip.start, self.trip.goal);
                }
            }
            if contenders.as_mut().is_some_and(|contenders| contenders.are_settled(search)) {
                return Ok(search.result(Progress::Exhausted));
            }
            slice += slice / 4;
        }
    }

    /// A partial path with jumping ends where the walk ends: by jumps if they land there.
    fn jump_to_closest(self, search: &mut Search<Packed>) -> Result<Vec<Spot>> {
        let walk = self.walk(search)?;
        let end = walk[walk.len() - 1];
        if Jumper::new(self.grid, self.trip.goal).can_land_on(end) {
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
