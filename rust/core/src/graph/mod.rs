//! The graph that one agent moves in: its steps and links across all floors, in one snapshot.
//!
//! A* over cells, floods, smoothing and the test for stale paths all take their moves from here.

mod line_of_sight;
mod moves;
mod runs;
mod start;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use smallvec::SmallVec;

pub(crate) use moves::Neighbour;

use crate::agent::MoveRules;
use crate::bake::LowerBounds;
use crate::costs::{AgentCosts, CellCost, MarkedLines, TileMask};
use crate::geometry::{
    Cell, Direction, Lattice, LocalCell, LocalPlace, Place, Region, Size, Window,
};
use crate::grid::{DirectedLink, KINDS, edge_bit};
use crate::map::MapFeatures;
use crate::plain_grid::PlainGrid;
use crate::{Map, Result, World};

/// How a path goes from one cell to the next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Move {
    Step(Direction),
    Link { id: i64, is_worlds: bool, kind: u8 },
}

/// One direction of a link whose ends both exist.
#[derive(Clone, Copy)]
pub(crate) struct LinkEdge {
    pub from: LocalPlace,
    pub to: LocalPlace,
    pub cost: f64,
    pub by: Move,
}

#[derive(Clone)]
pub(crate) struct AgentGraph {
    pub world: World,
    pub rules: MoveRules,
    pub features: MapFeatures,
    pub has_links: bool,
    /// The costs of each floor. A query on a plain map seldom needs them, so they are fetched on
    /// first use.
    costs: SmallVec<[OnceLock<Arc<AgentCosts>>; 1]>,
}

impl AgentGraph {
    /// The graph for a caller that will look at cell costs.
    pub fn new(world: &World, rules: &MoveRules) -> Self {
        let graph = Self::lazy(world.clone(), rules);
        graph.floors().for_each(|floor| _ = graph.costs(floor));
        graph
    }

    /// The graph for a caller that may never look at cell costs.
    #[inline]
    pub fn lazy(world: World, rules: &MoveRules) -> Self {
        let (features, has_links) = (MapFeatures::of(&world, rules), world.has_links());
        let costs = world.floors().iter().map(|_| OnceLock::new()).collect();
        Self { world, rules: rules.clone(), features, has_links, costs }
    }

    /// The graph for an agent that starts on `start`, and whether it may leave that cell although
    /// a layer blocks it. See [`MoveRules::clear_start`].
    #[inline]
    pub fn starting_at(mut world: World, rules: &MoveRules, start: Place) -> Result<(Self, bool)> {
        let may_leave = rules.clear_start(&mut world, start)?;
        Ok((Self::lazy(world, rules), may_leave))
    }

    #[inline]
    pub fn floors(&self) -> Range<usize> {
        0..self.costs.len()
    }

    #[inline]
    pub fn map(&self, floor: usize) -> &Map {
        &self.world.floors()[floor]
    }

    pub fn sizes(&self) -> impl Iterator<Item = Size> {
        self.world.floors().iter().map(|map| map.plain().grid.size())
    }

    #[inline(always)]
    pub fn costs(&self, floor: usize) -> &Arc<AgentCosts> {
        self.costs[floor].get_or_init(|| self.map(floor).state().agent_costs(&self.rules))
    }

    /// No cell of any floor has a lower weight than this for the agent.
    pub fn least_weight(&self) -> f64 {
        self.floors().map(|floor| self.costs(floor).least_weight).fold(f64::MAX, f64::min)
    }

    /// The agent's weights on a floor as a plain grid, if they are ready. They are always ready
    /// where they are the map's own.
    #[inline]
    pub fn plain(&self, floor: usize) -> Option<&PlainGrid> {
        let state = self.world.floors().get(floor)?.state();
        let is_own = self.features != MapFeatures::Plain
            && self.rules.profile().has_own_weights(&state.overlay);
        if is_own { self.costs(floor).ready_resolved() } else { Some(&state.plain) }
    }

    /// Works toward [`plain`](Self::plain) for about as long as `work` steps of a search take.
    #[inline]
    pub fn advance_plain(&self, floor: usize, work: usize) -> Result<Option<&PlainGrid>> {
        self.plain(floor)
            .map_or_else(|| self.costs(floor).advance_resolved(work), |plain| Ok(Some(plain)))
    }

    /// The irregular cells in the tile of a place, if it has any. [`plain`](Self::plain) must be ready.
    #[inline]
    pub fn irregular(&self, place: LocalPlace) -> Option<&TileMask> {
        self.costs(place.floor).irregular.get(place.cell, || {
            let state = self.map(place.floor).state();
            let grid = &self.plain(place.floor).expect("the weights are ready").grid;
            TileMask::irregular(grid, &state.overlay, self.rules.profile(), place.cell)
        })
    }

    /// A summary of the irregular cells of a floor. [`plain`](Self::plain) must be ready.
    pub fn irregular_lines(&self, floor: usize) -> &MarkedLines {
        self.costs(floor).irregular.lines.get_or_init(|| {
            let grid = &self.plain(floor).expect("the weights are ready").grid;
            MarkedLines::irregular(grid, &self.map(floor).state().overlay, self.rules.profile())
        })
    }

    /// The landmarks of a floor, if its baked data can serve this agent. [`plain`](Self::plain) must
    /// be ready.
    pub fn lower_bounds(&self, floor: usize) -> Option<LowerBounds> {
        let (state, plain) = (self.map(floor).state(), self.plain(floor)?);
        LowerBounds::new(
            state.best_tables(&self.rules)?,
            plain.grid_graph(),
            self.lattice(floor),
            &state.overlay.marks,
        )
    }

    /// Whether the agent can stand on a place.
    #[inline]
    pub fn is_open(&self, place: LocalPlace) -> Result<bool> {
        match self.plain(place.floor) {
            Some(plain) => Ok(!plain.grid.blocked().get(place.cell)),
            None => Ok(self.cell_cost(place)?.is_open()),
        }
    }

    #[inline]
    pub fn locate(&self, place: Place) -> Option<LocalPlace> {
        let floor = usize::try_from(place.floor).ok()?;
        Some(LocalPlace {
            cell: self.world.floors().get(floor)?.region().to_local(place.cell).ok()?,
            floor,
        })
    }

    #[inline]
    pub fn place(&self, place: LocalPlace) -> Place {
        Place {
            cell: self.map(place.floor).region().cell_at(place.cell),
            floor: place.floor as i32,
        }
    }

    #[inline]
    pub fn lattice(&self, floor: usize) -> &Lattice {
        self.costs(floor).lattice()
    }

    #[inline]
    pub fn cell_cost(&self, place: LocalPlace) -> Result<CellCost> {
        self.costs(place.floor).cell_cost(place.cell)
    }

    #[inline]
    pub fn allows(&self, place: LocalPlace) -> bool {
        !self.rules.has_bounds() || self.rules.allows(self.place(place))
    }

    /// Whether a path may enter a place.
    #[inline]
    pub fn may_enter(&self, place: LocalPlace) -> Result<bool> {
        Ok(self.is_open(place)? && self.allows(place))
    }

    /// Whether a move that enters a place may also end there. It may not if the agent would cover a
    /// cell in a pass-through layer.
    #[inline]
    pub fn may_end_on(&self, place: LocalPlace) -> bool {
        self.rules.profile().pass_through_layers == 0 || self.passed_cell(place).is_none()
    }

    /// The first cell in a pass-through layer that the agent covers at a place.
    pub fn passed_cell(&self, place: LocalPlace) -> Option<LocalCell> {
        let (layers, profile) =
            (&self.map(place.floor).state().overlay.layers, self.rules.profile());
        let is_passed = |&cell: &LocalCell| layers.get(cell) & profile.pass_through_layers != 0;
        if profile.size == 1 {
            return Some(place.cell).filter(is_passed);
        }
        let lattice = self.lattice(place.floor);
        self.rules.body().filter_map(|offset| lattice.shifted(place.cell, offset)).find(is_passed)
    }

    /// What an allowed step costs beyond its length times its weight. `ends` are the costs of the
    /// cell that it leaves and of the cell that it enters.
    #[inline(always)]
    pub fn toll(&self, from: LocalPlace, direction: Direction, ends: [CellCost; 2]) -> f64 {
        match ends[0].has_toll {
            true => self.crossing_cost(ends[0], ends[1]) + self.thin_wall_cost(from, direction),
            false => 0.0,
        }
    }

    /// The cost of the thin wall that an allowed step crosses, if it crosses one.
    fn thin_wall_cost(&self, from: LocalPlace, direction: Direction) -> f64 {
        let (overlay, profile) = (&self.map(from.floor).state().overlay, self.rules.profile());
        let bit = edge_bit(self.lattice(from.floor).beside(from.cell, direction) - from.cell);
        match profile.costly_edges() != 0 && overlay.marks.get(from.cell) & bit != 0 {
            true => profile.edge_costs()[overlay.edge_kinds.get(from.cell, bit)].into(),
            false => 0.0,
        }
    }

    /// The extra cost of a step that changes the travel mode.
    #[inline]
    pub fn crossing_cost(&self, from: CellCost, to: CellCost) -> f64 {
        if from.travel_mode == to.travel_mode { 0.0 } else { self.rules.profile().crossing_cost }
    }

    /// The place that a step leads to, if the step is allowed. That place may be blocked.
    #[inline]
    pub fn exit(&self, from: LocalPlace, direction: Direction) -> Result<Option<LocalPlace>> {
        let is_allowed = self.cell_cost(from)?.exits.contains(direction);
        Ok(self
            .lattice(from.floor)
            .neighbour(from.cell, direction)
            .filter(|_| is_allowed)
            .map(|cell| from.at(cell)))
    }

    /// The end and the cost of a move, if it is allowed. Stop cells and turn costs are ignored.
    #[inline]
    pub fn take(&self, from: LocalPlace, by: Move) -> Result<Option<(LocalPlace, f64)>> {
        let taken = match by {
            Move::Step(direction) => {
                let Some(to) = self.exit(from, direction)? else { return Ok(None) };

                let (here, there) = (self.cell_cost(from)?, self.cell_cost(to)?);
                let cost = self.lattice(from.floor).reported_cost(there.weight, direction);
                (to, cost + self.toll(from, direction, [here, there]))
            }
            Move::Link { .. } => {
                let Some(edge) =
                    self.links_from(from.floor, from.cell.window()).find(|edge| edge.by == by)
                else {
                    return Ok(None);
                };
                (edge.to, edge.cost)
            }
        };
        Ok(self.may_enter(taken.0)?.then_some(taken))
    }

    /// Each move out of a place that is allowed, as [`take`](Self::take) gives it.
    pub fn moves(&self, from: LocalPlace) -> Result<SmallVec<[(LocalPlace, f64); 8]>> {
        let steps = self
            .cell_cost(from)?
            .exits
            .filter_map(|step| self.take(from, Move::Step(step)).transpose());
        let link_edges = self.links_from(from.floor, from.cell.window());
        steps
            .chain(link_edges.filter_map(|edge| {
                self.may_enter(edge.to).map(|may| may.then_some((edge.to, edge.cost))).transpose()
            }))
            .collect()
    }

    /// The cost of turning between two consecutive moves.
    #[inline]
    pub fn turn_cost(&self, floor: usize, last: Move, next: Move) -> f64 {
        match (last, next) {
            (Move::Step(last), Move::Step(next)) if last != next => {
                self.rules.turn_cost * self.lattice(floor).turn(last, next)
            }
            _ => 0.0,
        }
    }

    /// Converts a link to an edge, unless its kind is forbidden. `owner` is the floor whose map has
    /// the link, or `None` for the world.
    fn edge(&self, link: &DirectedLink, owner: Option<usize>) -> Option<LinkEdge> {
        let locate = |place: Place| {
            self.locate(Place { floor: owner.map_or(place.floor, |floor| floor as i32), ..place })
        };
        let factor = |kind: u8| self.rules.profile().link_costs[usize::from(kind) % KINDS];
        let is_allowed = factor(link.kind).is_finite()
            && (!link.grabs_ladder || factor(crate::SideView::LADDER).is_finite());
        let cost = is_allowed.then(|| (link.cost * f64::from(factor(link.kind))).min(1e38))?;
        let by = Move::Link { id: link.id, is_worlds: owner.is_none(), kind: link.kind };
        Some(LinkEdge { from: locate(link.from)?, to: locate(link.to)?, cost, by })
    }

    /// Every link edge, whether or not the agent can stand on its ends.
    pub fn link_edges(&self) -> impl Iterator<Item = LinkEdge> {
        let floors = self.floors().map(|floor| (self.map(floor).links(), Some(floor)));
        let owners = floors.chain([(self.world.links(), None)]);
        owners.flat_map(move |(links, owner)| {
            links.directed().iter().filter_map(move |link| self.edge(link, owner))
        })
    }

    /// The link edges that start in a window of a floor.
    pub fn links_from(&self, floor: usize, window: Window) -> impl Iterator<Item = LinkEdge> {
        self.links_at(floor, window, false)
    }

    /// Whether a link starts in a window, which may reach beyond the map or across a seam.
    pub fn has_link_in(&self, floor: usize, window: &Window) -> bool {
        self.around(floor, window, 0).any(|part| self.links_from(floor, part).next().is_some())
    }

    fn has_links_of(&self, other: &Self) -> bool {
        let is_same = |floor| self.map(floor).links().is_copy_of(other.map(floor).links());
        self.world.links().is_copy_of(other.world.links()) && self.floors().all(is_same)
    }

    /// The link edges that start in a window of a floor, or that end there if `by_end` is set.
    #[inline]
    pub fn links_at(
        &self,
        floor: usize,
        window: Window,
        by_end: bool,
    ) -> impl Iterator<Item = LinkEdge> {
        let (map, corner) = (self.map(floor), window.corner());
        let Cell { x: left, y: top } = map.region().cell_at(corner);
        let region = Region::new(left, top, window.columns.len() as i32, window.rows.len() as i32);
        let own = map.links().directed_at(0, region, by_end).map(move |link| (link, Some(floor)));
        own.chain(
            self.world.links().directed_at(floor as i32, region, by_end).map(|link| (link, None)),
        )
        .filter_map(|(link, owner)| self.edge(link, owner))
    }
}
