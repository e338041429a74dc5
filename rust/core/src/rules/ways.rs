//! Every step and link that one agent has in one state of a world.

use std::f64::consts::SQRT_2;
use std::sync::Arc;

use smallvec::SmallVec;

use super::links::Passage;
use super::{Footing, Links, Mover, Sheet};
use crate::geometry::{Cell, Direction, Lattice, Place, Site, Spot, Window};
use crate::grid::STOP;
use crate::map::State;
use crate::{Map, Result, World};

/// What a search of a map must allow for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Need {
    /// Solids and weights alone.
    Nothing,
    /// The agent's own prices.
    Prices,
    /// More than that.
    Ways,
}

impl Need {
    /// Leaving links aside.
    #[inline]
    pub fn on_floor(state: &State, mover: &Mover) -> Self {
        let profile = mover.profile();
        if !state.is_square_like()
            || mover.turn_cost > 0.0
            || mover.is_fenced()
            || profile.has_own_steps(&state.overlay)
        {
            Self::Ways
        } else if profile.has_own_prices(&state.overlay) {
            Self::Prices
        } else {
            Self::Nothing
        }
    }

    #[inline]
    pub fn of(world: &World, mover: &Mover) -> Self {
        match world.floors() {
            [map] if !world.has_links() => Self::on_floor(map.state(), mover),
            _ => Self::Ways,
        }
    }
}

/// How a path goes from one cell to the next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Move {
    Step(Direction),
    Link { id: i64, is_worlds: bool },
}

/// One way through a link whose ends both exist.
#[derive(Clone, Copy)]
pub(crate) struct Hop {
    pub from: Site,
    pub to: Site,
    pub cost: f64,
    pub by: Move,
}

#[derive(Clone)]
pub(crate) struct Floor {
    pub map: Map,
    pub sheet: Arc<Sheet>,
}

#[derive(Clone)]
pub(crate) struct Ways {
    pub floors: SmallVec<[Floor; 1]>,
    links: Links,
    pub has_links: bool,
    pub mover: Mover,
}

impl Ways {
    pub fn new(world: &World, mover: &Mover) -> Self {
        let floor = |map: &Map| Floor { map: map.clone(), sheet: map.state().sheet(mover) };
        Self {
            floors: world.floors().iter().map(floor).collect(),
            links: world.links().clone(),
            has_links: world.has_links(),
            mover: mover.clone(),
        }
    }

    #[inline]
    pub fn site(&self, place: Place) -> Option<Site> {
        let floor = usize::try_from(place.floor).ok()?;
        Some(Site { spot: self.floors.get(floor)?.map.region().spot_of(place.cell).ok()?, floor })
    }

    #[inline]
    pub fn place(&self, site: Site) -> Place {
        Place {
            cell: self.floors[site.floor].map.region().cell_at(site.spot),
            floor: site.floor as i32,
        }
    }

    #[inline]
    pub fn lattice(&self, floor: usize) -> &Lattice {
        self.floors[floor].sheet.lattice()
    }

    #[inline]
    pub fn footing(&self, site: Site) -> Result<Footing> {
        self.floors[site.floor].sheet.footing(site.spot)
    }

    #[inline]
    pub fn admits(&self, site: Site) -> bool {
        !self.mover.is_fenced() || self.mover.admits(self.place(site))
    }

    /// Whether a path may come to a site.
    #[inline]
    pub fn may_enter(&self, site: Site) -> Result<bool> {
        Ok(self.footing(site)?.is_open() && self.admits(site))
    }

    /// What a step costs besides its length times the price.
    #[inline]
    pub fn toll(&self, from: Footing, to: Footing) -> f64 {
        if from.travel_mode == to.travel_mode { 0.0 } else { self.mover.profile().crossing_cost }
    }

    /// Where a step leads, if it would be allowed were its end open.
    #[inline]
    pub fn exit(&self, from: Site, direction: Direction) -> Result<Option<Site>> {
        let is_allowed = self.footing(from)?.exits.contains(direction);
        Ok(self
            .lattice(from.floor)
            .neighbour(from.spot, direction)
            .filter(|_| is_allowed)
            .map(|spot| from.at(spot)))
    }

    /// Where a move leads and what it costs, if it is allowed. Stop cells and turns are left aside.
    #[inline]
    pub fn take(&self, from: Site, by: Move) -> Result<Option<(Site, f64)>> {
        let taken = match by {
            Move::Step(direction) => {
                let Some(to) = self.exit(from, direction)? else { return Ok(None) };
                let length =
                    if self.lattice(from.floor).is_diagonal(direction) { SQRT_2 } else { 1.0 };
                let (here, there) = (self.footing(from)?, self.footing(to)?);
                (to, length * f64::from(there.price) + self.toll(here, there))
            }
            Move::Link { .. } => {
                let Some(hop) =
                    self.hops_from(from.floor, from.spot.window()).find(|hop| hop.by == by)
                else {
                    return Ok(None);
                };
                (hop.to, hop.cost)
            }
        };
        Ok(self.may_enter(taken.0)?.then_some(taken))
    }

    /// Each move out of a site that is allowed, as [`take`](Self::take) gives it.
    pub fn moves(&self, from: Site) -> Result<SmallVec<[(Site, f64); 8]>> {
        let steps = self
            .footing(from)?
            .exits
            .filter_map(|step| self.take(from, Move::Step(step)).transpose());
        let hops = self.hops_from(from.floor, from.spot.window());
        steps
            .chain(hops.filter_map(|hop| {
                self.may_enter(hop.to).map(|may| may.then_some((hop.to, hop.cost))).transpose()
            }))
            .collect()
    }

    /// What it costs to follow one move with another.
    #[inline]
    pub fn turn_cost(&self, floor: usize, last: Move, next: Move) -> f64 {
        match (last, next) {
            (Move::Step(last), Move::Step(next)) if last != next => {
                self.mover.turn_cost * self.lattice(floor).turn(last, next)
            }
            _ => 0.0,
        }
    }

    /// A passage of the world's own, or of the map of a floor.
    fn hop(&self, passage: &Passage, owner: Option<usize>) -> Option<Hop> {
        let site = |place: Place| {
            self.site(Place { floor: owner.map_or(place.floor, |floor| floor as i32), ..place })
        };
        let by = Move::Link { id: passage.id, is_worlds: owner.is_none() };
        Some(Hop { from: site(passage.from)?, to: site(passage.to)?, cost: passage.cost, by })
    }

    /// Every hop, whether or not the agent can stand on its ends.
    pub fn hops(&self) -> impl Iterator<Item = Hop> {
        let floors =
            self.floors.iter().enumerate().map(|(floor, own)| (own.map.links(), Some(floor)));
        let owners = floors.chain([(&self.links, None)]);
        owners.flat_map(move |(links, owner)| {
            links.passages().iter().filter_map(move |passage| self.hop(passage, owner))
        })
    }

    /// Those that start in a window of a floor.
    pub fn hops_from(&self, floor: usize, window: Window) -> impl Iterator<Item = Hop> {
        self.hops_at(floor, window, false)
    }

    pub(super) fn has_links_of(&self, other: &Self) -> bool {
        let mut floors = self.floors.iter().zip(&other.floors);
        self.links.is_copy_of(&other.links)
            && floors.all(|(own, other)| own.map.links().is_copy_of(other.map.links()))
    }

    /// Those that start there, or else end there.
    #[inline]
    pub fn hops_at(&self, floor: usize, window: Window, by_end: bool) -> impl Iterator<Item = Hop> {
        let (map, corner) = (&self.floors[floor].map, window.corner());
        let Cell { x: left, y: top } = map.region().cell_at(corner);
        let (columns, rows) =
            (left..left + window.columns.len() as i32, top..top + window.rows.len() as i32);
        let own = map
            .links()
            .passages_at(0, rows.clone(), by_end)
            .iter()
            .map(move |passage| (passage, Some(floor)));
        let all = own.chain(
            self.links
                .passages_at(floor as i32, rows, by_end)
                .iter()
                .map(|passage| (passage, None)),
        );
        all.filter(move |(passage, _)| columns.contains(&passage.end(by_end).cell.x))
            .filter_map(|(passage, owner)| self.hop(passage, owner))
    }
}

impl Mover {
    /// The offsets, between points, of the cells that it stands on.
    pub fn body(&self) -> impl Iterator<Item = Spot> + use<> {
        let side = self.profile().size.into();
        Window { columns: 0..side, rows: 0..side }.spots()
    }

    /// Whether it stands on one cell, and nothing but a layer blocks this one.
    pub fn is_let_off(&self, state: &State, spot: Spot) -> bool {
        let profile = self.profile();
        state.overlay.layers.get(spot) & profile.blocking_layers() != 0
            && !profile.has_body()
            && profile.terrain_cost(state.overlay.terrain.get(spot)) < f32::INFINITY
            && !state.grid.blocked().get(spot)
    }

    /// An agent is not held up by the layers and stop cells that it starts on, since it is often on
    /// one itself. This takes them from under a body, and says whether a single cell [is let
    /// off](Self::is_let_off).
    #[inline]
    pub fn lift(&self, world: &mut World, start: Place) -> Result<bool> {
        let (profile, Ok(state)) = (self.profile(), world.floor(start.floor).map(Map::state))
        else {
            return Ok(false);
        };
        if !state.region.contains(start.cell) {
            return Ok(false);
        }
        let spot = state.region.spot_of(start.cell)?;
        if !profile.has_body() {
            return Ok(self.is_let_off(state, spot));
        }
        // One cell can always be left, stop or not.
        let (layers, marks) = match profile.size {
            1 => (profile.blocking_layers(), 0),
            _ => (profile.blocking_layers() | profile.stopping_layers, STOP),
        };
        if state.overlay.layers.present() & layers | state.overlay.marks.present() & marks != 0 {
            let is_held = |&spot: &Spot| {
                state.overlay.layers.get(spot) & layers | state.overlay.marks.get(spot) & marks != 0
            };
            let lattice = state.lattice();
            let held: Vec<Spot> = self
                .body()
                .filter_map(|offset| lattice.shifted(spot, offset))
                .filter(is_held)
                .collect();
            held.into_iter().try_for_each(|spot| {
                world.floor_mut(start.floor)?.clear_bits(spot, layers, marks)
            })?;
        }
        Ok(false)
    }

    /// The same for a journey of several legs, which takes the layers from under a single cell too.
    pub fn vacate(&self, world: &mut World, start: Place) -> Result<()> {
        self.lift(world, start)?;
        let (spot, profile) = (world.site(start)?.spot, self.profile());
        let layers = profile.blocking_layers() | profile.stopping_layers;
        if world.floor(start.floor)?.layers(start.cell)? & layers != 0 {
            world.floor_mut(start.floor)?.clear_bits(spot, layers, 0)?;
        }
        Ok(())
    }
}
