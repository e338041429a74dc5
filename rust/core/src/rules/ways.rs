//! Every step and link that one agent has in one state of a world.

use std::f64::consts::SQRT_2;
use std::sync::Arc;

use smallvec::SmallVec;

use super::links::Passage;
use super::{Footing, Links, Mover, Sheet};
use crate::geometry::{Cell, Direction, Lattice, Place, Site, Spot, Window};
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
            [map] if map.links().passages().is_empty() && world.links().passages().is_empty() => {
                Self::on_floor(map.state(), mover)
            }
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

pub(crate) struct Floor {
    pub map: Map,
    pub sheet: Arc<Sheet>,
}

pub(crate) struct Ways {
    pub floors: SmallVec<[Floor; 1]>,
    links: Links,
    pub mover: Mover,
}

impl Ways {
    pub fn new(world: &World, mover: &Mover) -> Self {
        let floor = |map: &Map| Floor { map: map.clone(), sheet: map.state().sheet(mover) };
        Self {
            floors: world.floors().iter().map(floor).collect(),
            links: world.links().clone(),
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
        let steps = self.footing(from)?.exits.map(Move::Step);
        let all = steps.chain(self.hops_from(from.floor, from.spot.window()).map(|hop| hop.by));
        all.filter_map(|by| self.take(from, by).transpose()).collect()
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
        let (map, corner) = (&self.floors[floor].map, window.corner());
        let Cell { x: left, y: top } = map.region().cell_at(corner);
        let (columns, rows) =
            (left..left + window.columns.len() as i32, top..top + window.rows.len() as i32);
        let own = map
            .links()
            .passages_from(0, rows.clone())
            .iter()
            .map(move |passage| (passage, Some(floor)));
        let all = own.chain(
            self.links.passages_from(floor as i32, rows).iter().map(|passage| (passage, None)),
        );
        all.filter(move |(passage, _)| columns.contains(&passage.from.cell.x))
            .filter_map(|(passage, owner)| self.hop(passage, owner))
    }
}

impl Mover {
    /// The offsets, between points, of the cells that it stands on.
    pub fn body(&self) -> impl Iterator<Item = Spot> + use<> {
        let side = self.profile().size.into();
        Window { columns: 0..side, rows: 0..side }.spots()
    }

    /// An agent is not held up by the layers that it starts on, since it is often on one itself.
    /// This takes them from under a body, and says whether a single cell may be left as it is.
    #[inline]
    pub fn lift(&self, world: &mut World, start: Place) -> Result<bool> {
        let (profile, Ok(map)) = (self.profile(), world.floor(start.floor)) else {
            return Ok(false);
        };
        let (state, blocking) = (map.state(), profile.blocking_layers());
        let Some(spot) = (state.overlay.layers.present() & blocking != 0)
            .then(|| state.region.spot_of(start.cell).ok())
            .flatten()
        else {
            return Ok(false);
        };
        let is_held = |spot: &Spot| state.overlay.layers.get(*spot) & blocking != 0;
        if !profile.has_body() {
            let is_banned = profile.terrain_cost(state.overlay.terrain.get(spot)) == f32::INFINITY;
            return Ok(is_held(&spot) && !is_banned && !state.grid.blocked().get(spot));
        }
        let lattice = state.lattice();
        let held: Vec<Spot> = self
            .body()
            .filter_map(|offset| lattice.shifted(spot, offset))
            .filter(is_held)
            .collect();
        for spot in held {
            world.floor_mut(start.floor)?.put_layers(spot, blocking, false)?;
        }
        Ok(false)
    }
}
