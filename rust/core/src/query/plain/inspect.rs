use super::PlainSearch;
use crate::geometry::{Place, Spot};
use crate::query::inspect::{Inspect, Visit};

impl PlainSearch {
    fn spot(&self, place: Place) -> Option<Spot> {
        self.map.region().spot_of(place.cell).ok().filter(|_| place.floor == 0)
    }

    fn places(&self, spots: impl IntoIterator<Item = Spot>) -> Vec<Place> {
        spots.into_iter().map(|spot| self.map.region().cell_at(spot).into()).collect()
    }
}

impl Inspect for PlainSearch {
    fn visit(&self, place: Place) -> Option<Visit> {
        let (state, kernel, spot) = (self.map.state(), self.kernel()?, self.spot(place)?);
        let (mark, h) = (kernel.mark(spot)?, kernel.estimate(state, &self.trip, spot));
        let parent =
            state.region.cell_at(kernel.parent(state, spot, Spot::default()).unwrap_or(spot));
        Some(Visit { g: mark.g, h, parent, parent_floor: 0, is_open: mark.is_open })
    }

    fn is_open(&self, place: Place) -> Option<bool> {
        Some(self.kernel()?.mark(self.spot(place)?)?.is_open)
    }

    fn current(&self) -> Option<Place> {
        Some(self.map.region().cell_at(self.kernel()?.frontier().current?).into())
    }

    fn queued(&self) -> Vec<Place> {
        let Some(kernel) = self.kernel() else { return Vec::new() };
        self.places(kernel.frontier().queue.in_order().into_iter().map(|id| kernel.queued_spot(id)))
    }

    fn nearby(&self) -> Vec<Place> {
        self.places(
            self.kernel().map(|kernel| kernel.nearby_spots(self.map.state())).unwrap_or_default(),
        )
    }
}
