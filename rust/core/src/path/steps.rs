//! The cells of a path and the moves between them, in the form that smoothing and followers use.

use super::Path;
use crate::Result;
use crate::geometry::{Direction, LocalCell, LocalPlace};
use crate::graph::{AgentGraph, Move};

pub(crate) struct Steps {
    pub places: Vec<LocalPlace>,
    /// The move from each place to the next.
    pub moves: Vec<Move>,
    /// The indices of the ends, the turns, and both sides of each link and seam.
    pub turns: Vec<usize>,
}

impl Steps {
    /// Returns `None` if the path has no cells, or has one that is no longer on the map.
    pub fn new(path: &Path, graph: &AgentGraph) -> Option<Self> {
        let mut places = Vec::with_capacity(path.places().len());
        places.extend(path.places().map_while(|place| graph.locate(place)));
        if places.is_empty() || places.len() < path.places().len() {
            return None;
        }
        let mut moves = Vec::with_capacity(places.len());
        moves.extend(path.moves());
        Some(Self { places, moves, turns: path.turning_indices() })
    }

    /// There must be one place more than there are moves.
    pub fn from_moves(places: Vec<LocalPlace>, moves: Vec<Move>, graph: &AgentGraph) -> Self {
        let mut steps = Self { places, moves, turns: vec![0] };
        let mut before = None;
        for index in 0..steps.moves.len() {
            let step = steps.walked(graph, index);
            if index > 0 && (step.is_none() || step != before) {
                steps.turns.push(index);
            }
            before = step;
        }
        steps.turns.extend(Some(steps.moves.len()).filter(|&last| last > 0));
        steps
    }

    /// The step from the place at `index` to the next, unless a link or a seam lies between them.
    #[inline(always)]
    pub fn walked(&self, graph: &AgentGraph, index: usize) -> Option<Direction> {
        let (from, Move::Step(step)) = (self.places[index], self.moves[index]) else { return None };
        let beside = graph.lattice(from.floor).beside(from.cell, step);
        (beside == self.places[index + 1].cell).then_some(step)
    }

    /// For a unit with a radius, replaces each diagonal step that has a wall on one side with two
    /// steps on the other side.
    pub fn round_corners(self, graph: &AgentGraph, radius: f32) -> Result<Self> {
        if radius == 0.0 {
            return Ok(self);
        }
        let count = self.places.len();
        let (places, moves) = (Vec::with_capacity(count), Vec::with_capacity(count));
        let mut new = Self { places, moves, turns: Vec::new() };
        let mut turns = self.turns.iter().peekable();
        for (index, &from) in self.places.iter().enumerate() {
            new.turns.extend(turns.next_if_eq(&&index).map(|_| new.places.len()));
            new.places.push(from);
            let Some(&by) = self.moves.get(index) else { break };
            let is_diagonal = |&step: &Direction| graph.lattice(from.floor).is_diagonal(step);
            let detour = match self.walked(graph, index).filter(is_diagonal) {
                Some(step) if !graph.is_in_the_open(from)? => only_way_round(graph, from, step)?,
                _ => None,
            };
            match detour.filter(|_| graph.margin(from.floor, radius) > 0.0) {
                Some((beside, steps)) => {
                    new.turns.extend(new.places.len() - 1..=new.places.len() + 1);
                    new.places.push(beside);
                    new.moves.extend(steps.map(Move::Step));
                }
                None => new.moves.push(by),
            }
        }
        new.turns.dedup();
        Ok(new)
    }
}

/// If exactly one side of a diagonal step is open, returns the cell there and the two steps through it.
fn only_way_round(
    graph: &AgentGraph,
    from: LocalPlace,
    step: Direction,
) -> Result<Option<(LocalPlace, [Direction; 2])>> {
    let LocalCell { x, y } = step.offset();
    let [across, down] = [LocalCell::new(x, 0), LocalCell::new(0, y)].map(Direction::of);
    let through = |steps: [Direction; 2]| -> Result<_> {
        let Some((beside, cost)) = graph.step(from, steps[0])? else { return Ok(None) };
        Ok((!cost.is_stop && graph.step(beside, steps[1])?.is_some()).then_some((beside, steps)))
    };
    Ok(through([across, down])?.xor(through([down, across])?))
}
