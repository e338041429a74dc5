//! Turns a path of cells into waypoints, for a unit that is rarely at the centre of a cell.
//!
//! A waypoint leads back to the centre of the first cell only if the way forward is not clear.
//! Otherwise, a unit that plans in every frame would never leave that cell.

use super::footprint::Ground;
use super::{Location, Segment, Waypoint};
use crate::graph::Move;
use crate::path::Steps;
use crate::{DiagonalMode, Result};

/// The settings that decide which waypoints a unit gets.
#[derive(Clone, Copy)]
pub(super) struct Style {
    pub is_smooth: bool,
    pub is_cell_to_cell: bool,
    pub allows_partial_path: bool,
    /// In the units of the map's positions.
    pub radius: f32,
}

impl Style {
    /// Whether the unit may move only along the two axes of a floor.
    pub fn keeps_to_axes(&self, ground: &Ground, floor: usize) -> bool {
        !self.is_smooth
            && ground.graph.map(floor).diagonal_mode() == DiagonalMode::Never
            && !ground.graph.lattice(floor).is_hex()
    }
}

pub(super) struct WaypointBuilder<'a> {
    pub ground: &'a Ground,
    pub steps: &'a Steps,
    pub style: Style,
    pub from: Location,
    /// Where the unit stops in the last cell, unless that is the centre.
    pub target: Option<Location>,
}

impl WaypointBuilder<'_> {
    /// Builds the waypoints. It adds the number of cells on the lines that it tests to `tested`.
    pub fn build(&self, tested: &mut u64) -> Result<Vec<Waypoint>> {
        let Self { ground: Ground { graph, .. }, steps, .. } = self;
        let kept = self.choose(tested)?;
        let (mut waypoints, mut walked) = (vec![Waypoint::at(self.from)], 0u32);
        let (least_weight, mut segment) = (graph.least_weight(), Segment::Walk);
        for (index, &place) in steps.places.iter().enumerate() {
            let onward = match steps.moves.get(index) {
                Some(&Move::Link { id, .. }) => Segment::Link(id),
                Some(_) if steps.walked(graph, index).is_none() => Segment::Wrap,
                _ => Segment::Walk,
            };
            if kept[index] || [segment, onward] != [Segment::Walk; 2] {
                let min_cost_so_far = least_weight * f64::from(walked);
                let centre = Waypoint::at(self.ground.centre(place));
                waypoints.push(Waypoint { segment, min_cost_so_far, ..centre });
            }
            (walked, segment) = (walked + u32::from(onward == Segment::Walk), onward);
        }
        waypoints.extend(self.target.map(Waypoint::at));
        waypoints
            .dedup_by(|next, last| next.segment == Segment::Walk && next.position == last.position);
        if waypoints.len() > 2 {
            let last = waypoints.len() - 1;
            self.square_off(&mut waypoints, last);
        }
        if waypoints.len() > 1 {
            self.square_off(&mut waypoints, 1);
        }
        Ok(waypoints)
    }

    /// Says for each cell whether its centre is a waypoint.
    fn choose(&self, tested: &mut u64) -> Result<Vec<bool>> {
        let Self { ground, steps, style, target, .. } = self;
        let last = steps.moves.len();
        if style.is_cell_to_cell {
            return Ok(vec![true; last + 1]);
        }
        let marks = |indices: &[usize]| {
            let mut marks = vec![false; last + 1];
            indices.iter().for_each(|&index| marks[index] = true);
            marks
        };
        // The second cell and the last but one are kept, so that a line that does not end at a
        // centre is only one step long.
        let mut turns = marks(&steps.turns);
        turns[last.min(1)] |= last > 1;
        turns[last.saturating_sub(1)] |= last > 1 && target.is_some();
        let mut kept = match style.is_smooth && last > 1 {
            true => marks(&steps.smooth(&ground.graph, style.radius, tested)?),
            false => turns.clone(),
        };
        kept[0] = false;
        kept[last] = target.is_none();
        kept[0] |= ground.place(self.from)? != ground.graph.place(steps.places[0]);
        if last == 0 {
            return Ok(kept);
        }

        // Smoothing tests lines between centres. The first and the last line do not end at a centre,
        // so they are tested again.
        let mut is_clear = |kept: &[bool], ends: [usize; 2]| {
            *tested += (ends[1] - ends[0]) as u64;
            self.is_clear(kept, ends)
        };
        let begin = (0..last).rfind(|&index| kept[index]).unwrap_or(0);
        if target.is_some() && !is_clear(&kept, [begin, last])? {
            let is_enough = begin + 1 < last
                && is_clear(&kept, [begin, last - 1])?
                && is_clear(&kept, [last - 1, last])?;
            kept[last - usize::from(is_enough)] = true;
        }
        let (mut first, end) = (0, (1..last).find(|&index| kept[index]).unwrap_or(last));
        while first < end && !is_clear(&kept, [first, end])? {
            if first == 0 && !kept[0] && !is_clear(&kept, [0, 1])? {
                kept[0] = true;
                continue;
            }
            first = (first + 1..end).find(|&index| turns[index]).unwrap_or(end);
            kept[first] = true;
        }
        Ok(kept)
    }

    /// Whether the line between the waypoints in two cells of the path is clear, and enters no cell
    /// that costs more than the most expensive cell of the path between them.
    fn is_clear(&self, kept: &[bool], [first, end]: [usize; 2]) -> Result<bool> {
        let Self { ground, steps, style, .. } = self;
        let location = |index: usize| match self.target {
            _ if index == 0 && !kept[0] => self.from,
            Some(target) if index == steps.moves.len() && !kept[index] => target,
            _ => ground.centre(steps.places[index]),
        };
        let mut max_weight = f32::INFINITY;
        if end == first + 1 {
            let lattice = ground.graph.lattice(steps.places[first].floor);
            let step = steps.walked(&ground.graph, first);
            // A line across a side touches no other cell.
            if step.is_none_or(|step| !lattice.is_diagonal(step) && style.radius == 0.0) {
                return Ok(true);
            }
        } else {
            max_weight = steps.places[first + 1..=end].iter().try_fold(0f32, |most, &place| {
                ground.graph.cell_cost(place).map(|cost| most.max(cost.weight))
            })?;
        }
        let ends = [first, end].map(location);
        let is_step = || ends == [first, end].map(|index| ground.centre(steps.places[index]));
        Ok((end == first + 1 && is_step()) || ground.is_clear(ends, max_weight, style.radius)?)
    }

    /// On a floor without diagonal steps, adds a corner to the leg that ends at `index` if that leg
    /// is slanted. The first leg begins with its sideways part, and the last leg ends with it.
    fn square_off(&self, waypoints: &mut Vec<Waypoint>, index: usize) {
        /// A sideways part of less than this much of a cell is rounding.
        const TOLERANCE: f64 = 1e-3;
        let (ground, ends) = (self.ground, [waypoints[index - 1], waypoints[index]]);
        if ends[1].segment != Segment::Walk
            || !self.style.keeps_to_axes(ground, ends[0].floor as usize)
        {
            return;
        }
        let [Some(from), Some(to)] = ends.map(|end| ground.point(end.location())) else { return };
        let ([x, y], floor) = (ground.graph.ray([from, to]).span, from.place.floor);
        let [start, end] = [from, to].map(|end| ground.graph.lattice(floor).point(end.place.cell));
        let sideways = match (start.x == end.x, start.y == end.y) {
            _ if x.abs().min(y.abs()) < TOLERANCE => return,
            (true, true) if x.abs() < y.abs() => [x, 0.0],
            (true, false) => [x, 0.0],
            (_, true) => [0.0, y],
            (false, false) => return,
        };
        let by = ground.graph.axes(floor).to_world(sideways);
        let (anchor, sign) = if index == 1 { (ends[0], 1.0) } else { (ends[1], -1.0) };
        let position =
            [0, 1].map(|axis| (f64::from(anchor.position[axis]) + sign * by[axis]) as f32);
        waypoints.insert(index, Waypoint { position, segment: Segment::Walk, ..ends[0] });
    }
}
