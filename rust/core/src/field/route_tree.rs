//! Reads many routes from one field. Routes that meet stay together, so each cell is traced once and
//! later routes copy the rest of their way.

use std::collections::BTreeMap;

use super::Field;
use crate::Result;
use crate::geometry::{LocalPlace, Place};
use crate::graph::Move;
use crate::path::Steps;

/// A field that leads toward its seeds, with the routes that have been read from it.
pub(crate) struct RouteTree {
    /// Its flood may go on, but it must not be updated.
    pub field: Field,
    /// Each traced cell, with the move onward and the index of the cell that the move leads to.
    nodes: Vec<(LocalPlace, Option<(Move, usize)>)>,
    /// The index of each cell and lane. Unlike a hash map, this never pauses to grow.
    indices: BTreeMap<(LocalPlace, Option<usize>), usize>,
}

impl RouteTree {
    pub fn new(field: Field) -> Self {
        Self { field, nodes: Vec::new(), indices: BTreeMap::new() }
    }

    /// The number of cells that have been traced.
    pub fn traced(&self) -> usize {
        self.nodes.len()
    }

    /// Returns the route from a cell and the seed that it leads to, unless the cell is not reached.
    pub fn route(&mut self, place: Place) -> Result<Option<(Steps, Place)>> {
        let Some((flood, start)) = self.field.locate(place) else { return Ok(None) };
        let Some(mut trail) = self.field.trail(flood, start, false)? else { return Ok(None) };
        let (mut onward, mut count) = (None, 0);
        while count < trail.len() {
            count = trail.len();
            let (node, by) = trail[count - 1];
            if let Some(&index) = self.indices.get(&(node.place, node.lane)) {
                onward = Some((by, index));
                trail.pop();
            } else {
                flood.extend_trail(node, &mut trail)?;
            }
        }
        self.nodes.try_reserve(trail.len())?;
        for &(node, by) in trail.iter().rev() {
            self.indices.insert((node.place, node.lane), self.nodes.len());
            self.nodes.push((node.place, onward));
            onward = Some((by, self.nodes.len() - 1));
        }
        let (mut places, mut moves) = (Vec::with_capacity(256), Vec::with_capacity(256));
        places.push(start);
        while let Some((by, index)) = onward {
            moves.push(by);
            places.push(self.nodes[index].0);
            onward = self.nodes[index].1;
        }
        let seed = self.field.requested(flood, places[moves.len()]);
        Ok(Some((Steps::from_moves(places, moves, &flood.graph), seed)))
    }
}
