//! Jump point search, for maps whose weights are all 1. It needs no tables.
//!
//! Only canonical routes are followed, and only the cells where they are forced to turn are queued.
//! A trunk's cells are not: a node's parent is a trunk and then a branch away.

use super::ends::Trip;
use super::kernel::{Frontier, Kernel, Mark};
use crate::derived::{Branches, CornerAim, CornerLandmarks, Method};
use crate::geometry::{Direction, Spot};
use crate::grid::{BitGrid, TILE_CELLS};
use crate::map::State;
use crate::movement::Forced;
use crate::search::{LONGEST_BRANCH, Node, Pages, Pool, Scratch, TileTable, scan_within};
use crate::{DiagonalMode, Result};

pub(super) static POOL: Pool<JumpSearch> = Pool::new();

/// A longer trunk is queued where it stands and goes on when its turn comes. That bounds
/// the time of a step, and spares most of the walk along those that lead away from the goal.
const LONGEST_TRUNK: i32 = 16;

/// Nearer goals are usually found sooner than landmarks can be aimed at them.
const SHORTEST_AIMED: f64 = 24.0;

#[derive(Clone, Copy, bytemuck::Zeroable)]
struct JumpPoint {
    g: f64,
    spot: Spot,
    parent: u32,
    arrival: u8,
    is_open: bool,
}

#[derive(Default)]
pub(super) struct JumpSearch {
    frontier: Frontier,
    tiles: TileTable,
    /// For each cell of the tiles, `first_tag` plus its point's id. Tags only rise from search to
    /// search, so tiles need no clearing.
    tags: Pages<u32>,
    first_tag: u32,
    points: Pages<JumpPoint>,
    count: u32,
    aim: Option<CornerAim>,
    /// How often a closed point has been opened again.
    reopened: u32,
    max_cost: f64,
}

impl Scratch for JumpSearch {
    fn bytes(&self) -> usize {
        self.frontier.queue.bytes() + self.tiles.bytes() + self.tags.bytes() + self.points.bytes()
    }
}

fn landmarks(state: &State) -> Option<&CornerLandmarks> {
    if let Method::Corners(landmarks) = state.method()? { Some(landmarks) } else { None }
}

impl JumpSearch {
    pub fn begin(
        &mut self,
        state: &State,
        trip: &Trip,
        max_cost: f64,
        may_aim: bool,
    ) -> Result<()> {
        let is_far = trip.goals.distance(state.mode, trip.start) >= SHORTEST_AIMED;
        self.aim = landmarks(state)
            .filter(|_| may_aim && is_far && trip.goals.are_few())
            .map(|landmarks| landmarks.aim_at(trip.goals.spots()));
        (self.reopened, self.max_cost) = (0, max_cost);
        self.tiles.reset(state.grid.size())?;
        self.first_tag += std::mem::take(&mut self.count) + 1;
        if self.first_tag > u32::MAX / 2 {
            (self.tags, self.first_tag) = (Pages::default(), 1);
        }
        let estimate = self.estimate(state, trip, trip.start);
        self.frontier.reset(estimate, 0.5, max_cost);
        let point = JumpPoint { g: 0.0, spot: trip.start, parent: 0, arrival: 0, is_open: true };
        self.offer(point, |_| estimate)
    }

    #[inline(always)]
    fn offer(&mut self, point: JumpPoint, estimate: impl Fn(Spot) -> f64) -> Result<()> {
        let node = match self.tiles.find(point.spot) {
            Some(node) => node,
            None => self.add_tile(point.spot)?,
        };
        let tag = &mut self.tags[node.index()];
        let mut id = tag.wrapping_sub(self.first_tag);
        if id >= self.count {
            id = self.count;
            self.points.reach(id as usize)?[id as usize % TILE_CELLS] = point;
            *tag = self.first_tag + id;
            self.count += 1;
        } else {
            let known = &mut self.points[id as usize];
            if point.g >= known.g {
                return Ok(());
            }
            self.reopened += u32::from(!known.is_open);
            *known = point;
        }
        self.frontier.queue.push(point.g + estimate(point.spot), id);
        Ok(())
    }

    fn point(&self, spot: Spot) -> Option<JumpPoint> {
        let id = self.tags[self.tiles.find(spot)?.index()].wrapping_sub(self.first_tag);
        (id < self.count).then(|| self.points[id as usize])
    }

    #[cold]
    fn add_tile(&mut self, spot: Spot) -> Result<Node> {
        self.tags.reach(self.tiles.nodes())?;
        Ok(self.tiles.add(spot))
    }

    #[inline(never)]
    fn run<const MODE: usize>(
        &mut self,
        state: &State,
        trip: &Trip,
        steps: &mut u64,
    ) -> Result<bool> {
        let (blocked, aim) = (state.grid.blocked(), self.aim);
        let guide = landmarks(state).zip(aim.as_ref());
        let branches = landmarks(state)
            .filter(|_| state.is_baked())
            .and_then(|tables| tables.branches.as_ref());
        let mode = DiagonalMode::ALL[MODE];
        let may_mislead = guide.is_some() && !state.is_baked();
        while *steps > 0 {
            // Landmarks know nothing of corners made since baking, and many of those do more harm
            // than the rest do good. The search then starts again without them.
            if may_mislead && self.reopened > 32 + self.count / 4 {
                return self.begin(state, trip, self.max_cost, false).map(|()| false);
            }
            let Some(id) = self.frontier.queue.pop_below(self.frontier.limit) else {
                return Ok(true);
            };
            let point = &mut self.points[id as usize];
            if !std::mem::take(&mut point.is_open) {
                continue;
            }
            let JumpPoint { g, spot, arrival, .. } = *point;
            if !self.frontier.passes(&trip.goals, spot, g) {
                continue;
            }
            *steps -= 1;
            let around = blocked.around(spot);
            let directions = match id {
                0 => mode.steps(around),
                _ => mode.onward(around, Direction::from_index(arrival.into())),
            };
            let mut jumps =
                Jumps::<MODE> { search: self, blocked, trip, guide, branches, parent: id };
            for direction in directions {
                match direction.index() {
                    0 => jumps.follow::<0, -1>(spot, g),
                    1 => jumps.follow::<1, 0>(spot, g),
                    2 => jumps.follow::<0, 1>(spot, g),
                    3 => jumps.follow::<-1, 0>(spot, g),
                    4 => jumps.follow::<-1, -1>(spot, g),
                    5 => jumps.follow::<1, -1>(spot, g),
                    6 => jumps.follow::<1, 1>(spot, g),
                    _ => jumps.follow::<-1, 1>(spot, g),
                }?;
            }
        }
        Ok(false)
    }
}

/// The jumps out of one node.
struct Jumps<'a, const MODE: usize> {
    search: &'a mut JumpSearch,
    blocked: &'a BitGrid,
    trip: &'a Trip,
    guide: Option<(&'a CornerLandmarks, &'a CornerAim)>,
    branches: Option<&'a Branches>,
    parent: u32,
}

impl<const MODE: usize> Jumps<'_, MODE> {
    const MODE: DiagonalMode = DiagonalMode::ALL[MODE];

    /// The first step is known to be allowed.
    #[inline(always)]
    fn follow<const DX: i32, const DY: i32>(&mut self, mut spot: Spot, mut g: f64) -> Result<()> {
        let (step, direction) = const { (Spot::new(DX, DY), Direction::of(Spot::new(DX, DY))) };
        let Some([one_side, other_side]) = Self::MODE.branches(step) else {
            return self.branch(spot, g, step).map(drop);
        };
        for walked in 1.. {
            spot = spot + step;
            g += direction.length();
            let blocked = self.blocked;
            let around = || blocked.around(spot);
            if walked == LONGEST_TRUNK
                || (Self::MODE.forced() == Forced::Ahead
                    && Self::MODE.forced_turns(around(), direction).0 != 0)
                || self.trip.goals.contains(spot)
            {
                return self.land(spot, g, direction);
            }
            let has_flanks = self.branch(spot, g, one_side)? & self.branch(spot, g, other_side)?;
            let goes_on = match Self::MODE {
                DiagonalMode::OnlyIfNoObstacles => has_flanks && !self.blocked.get(spot + step),
                mode => mode.steps(around()).contains(direction),
            };
            if !goes_on {
                break;
            }
        }
        Ok(())
    }

    /// Says whether its first cell is open.
    #[inline(always)]
    fn branch(&mut self, from: Spot, g: f64, step: Spot) -> Result<bool> {
        let stop = match self.branches {
            Some(branches) => branches.stop(from, step),
            None => {
                scan_within(self.blocked, from + step, step, Self::MODE.forced(), LONGEST_BRANCH)
            }
        };
        let mut length = stop.distance + i32::from(!stop.is_wall);
        match self.trip.goals.first_along(from, step, length) {
            Some(goal) => length = (goal - from).longest(),
            None if stop.is_wall => return Ok(length > 0),
            None => {}
        }
        self.land(from + step * length, g + f64::from(length), Direction::of(step)).map(|()| true)
    }

    #[inline(always)]
    fn land(&mut self, spot: Spot, g: f64, arrival: Direction) -> Result<()> {
        let (parent, arrival) = (self.parent, arrival.index() as u8);
        let point = JumpPoint { g, spot, parent, arrival, is_open: true };
        self.search.offer(
            point,
            #[inline(always)]
            |spot| {
                let plain = self.trip.goals.distance(Self::MODE, spot);
                let bound = self.guide.map_or(0.0, |(landmarks, aim)| landmarks.bound(spot, aim));
                if bound > plain { bound } else { plain }
            },
        )
    }
}

impl Kernel for JumpSearch {
    fn advance(&mut self, state: &State, trip: &Trip, steps: &mut u64) -> Result<bool> {
        let run = [Self::run::<0>, Self::run::<1>, Self::run::<2>, Self::run::<3>];
        run[state.mode as usize](self, state, trip, steps)
    }

    fn frontier(&self) -> &Frontier {
        &self.frontier
    }

    fn parent(&self, _: &State, spot: Spot, _: Spot) -> Option<Spot> {
        Some(self.queued_spot(self.point(spot)?.parent)).filter(|&parent| parent != spot)
    }

    fn mark(&self, spot: Spot) -> Option<Mark> {
        self.point(spot).map(|point| Mark { g: point.g, is_open: point.is_open })
    }

    fn estimate(&self, state: &State, trip: &Trip, spot: Spot) -> f64 {
        trip.goals.distance(state.mode, spot)
    }

    fn queued_spot(&self, id: u32) -> Spot {
        self.points[id as usize].spot
    }

    fn nearby_spots(&self, _: &State) -> Vec<Spot> {
        (0..self.count).map(|id| self.queued_spot(id)).collect()
    }

    fn bytes_used(&self) -> usize {
        self.tiles.nodes() * size_of::<u32>() + self.count as usize * size_of::<JumpPoint>()
    }
}
