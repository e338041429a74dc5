use super::RuledSearch;
use crate::geometry::Place;
use crate::grid::tile_window;
use crate::query::inspect::{Inspect, Visit};

impl Inspect for RuledSearch {
    fn visit(&self, place: Place) -> Option<Visit> {
        let (wave, ways, site) = (self.wave.as_ref()?, &self.ways, self.ways.site(place)?);
        let reached = wave.reached(site)?;
        let parent =
            wave.parent(ways, reached.node).map_or(place, |(node, _)| ways.place(wave.site(node)));
        let h = wave.estimate(ways, site);
        Some(Visit {
            g: reached.cost,
            h,
            parent: parent.cell,
            parent_floor: parent.floor,
            is_open: reached.is_open,
        })
    }

    fn is_open(&self, place: Place) -> Option<bool> {
        Some(self.wave.as_ref()?.reached(self.ways.site(place)?)?.is_open)
    }

    fn current(&self) -> Option<Place> {
        Some(self.ways.place(self.wave.as_ref()?.current?))
    }

    fn queued(&self) -> Vec<Place> {
        let Some(wave) = &self.wave else { return Vec::new() };
        wave.queue.in_order().into_iter().map(|node| self.ways.place(wave.site(node))).collect()
    }

    fn nearby(&self) -> Vec<Place> {
        let corners = self.wave.iter().flat_map(|wave| wave.corners()).copied();
        let tiles = corners
            .map(|corner| (corner, tile_window(corner.spot, self.ways.lattice(corner.floor).size)));
        tiles
            .flat_map(|(corner, window)| {
                window.spots().map(move |spot| self.ways.place(corner.at(spot)))
            })
            .collect()
    }
}
