//! Measures the top of an item. Positions are in cells, from the low corner of the item's cell.

use super::TOLERANCE;
use super::geometry::{ItemGeometry, Segment};
use super::options::GridOptions;

/// The step to the neighbour on each side, in x and z. The side opposite to `side` is `side ^ 1`.
pub const SIDES: [[i32; 2]; 4] = [[1, 0], [-1, 0], [0, 1], [0, -1]];

/// How far from the middle of a cell its sides are measured. This stays clear of a bevelled edge.
const SIDE_DISTANCE: f32 = 0.45;

/// How far from the middle of a cell a wall closes a side. It may stand just outside the cell.
const WALL_DISTANCE: f32 = 0.6;

/// The middle of stairs is at least this far from both their foot and their top.
const LEAST_RISE: f32 = 0.2;

/// How a unit climbs an item of `ramp_items`.
#[derive(Clone, Copy)]
pub struct Climb {
    /// The heights of the foot and the top. A unit can get on or off anywhere between them.
    pub span: [f32; 2],
    /// Whether the item has no slope to walk on. Such an item also leads straight up.
    pub is_ladder: bool,
}

#[derive(Clone, Copy)]
pub struct Profile {
    /// The height of the lowest point.
    pub bottom: f32,
    /// The height of the top in the middle of the cell, unless the item misses the middle.
    pub middle: Option<f32>,
    /// The height of the top at each side, unless something like a railing closes that side.
    pub sides: [Option<f32>; 4],
    pub climb: Option<Climb>,
}

impl Profile {
    /// Measures an item around the point at which a unit stands. An item that has no geometry fills
    /// its cell.
    pub fn of(item: &ItemGeometry, [x, z]: [f32; 2], options: &GridOptions) -> Self {
        if item.is_empty() {
            return Self { bottom: 0.0, middle: Some(1.0), sides: [Some(1.0); 4], climb: None };
        }
        let sections = [0, 2].map(|axis| item.section(axis, [x, 0.0, z]));
        let middle = heights(&sections[0], 0.0).reduce(f32::max);
        let sides = SIDES.map(|[dx, dz]| {
            side_height(&sections[usize::from(dx == 0)], (dx + dz) as f32, middle?, options)
        });
        Self { bottom: item.extent(1)[0], middle, sides, climb: None }
    }

    /// Makes this the profile of an item of `ramp_items`. A unit stands at the foot of a ladder.
    pub fn climbable(self, item: &ItemGeometry) -> Self {
        let [foot, top] = if item.is_empty() { [0.0, 1.0] } else { item.extent(1) };
        let top = top.max(foot + 1.0);
        let middle = self.middle.filter(|&middle| middle < top - LEAST_RISE).unwrap_or(foot);
        let climb = Climb { span: [foot, top], is_ladder: middle < foot + LEAST_RISE };
        Self { middle: Some(middle), climb: Some(climb), ..self }
    }
}

/// Lists the heights at which a section has a surface, at one distance.
fn heights(section: &[Segment], at: f32) -> impl Iterator<Item = f32> + Clone {
    let crossing = section.iter().filter(move |[a, b]| (a[0] < at) != (b[0] < at));
    crossing.map(move |[a, b]| a[1] + (b[1] - a[1]) * ((at - a[0]) / (b[0] - a[0])))
}

/// Follows the ground from the middle of a section to the side that `sign` gives. Returns `None` if
/// a unit cannot walk there.
fn side_height(section: &[Segment], sign: f32, middle: f32, options: &GridOptions) -> Option<f32> {
    let step = options.max_step + TOLERANCE;
    let head = (options.headroom - TOLERANCE).max(step + TOLERANCE);
    // What is over a unit's head, such as the top of a doorway, is not the ground.
    let ground = |distance: f32, before: f32| {
        let all = heights(section, sign * distance);
        let near = all.clone().filter(|height| (height - before).abs() <= head);
        near.reduce(f32::max).or_else(|| all.reduce(f32::max))
    };
    let half_way = ground(SIDE_DISTANCE / 2.0, middle)?;
    let side = ground(SIDE_DISTANCE, half_way).unwrap_or(half_way);
    // A slope rises as much in both halves of the way, and a ledge rises only in one.
    let [first, second] = [half_way - middle, side - half_way].map(f32::abs);
    let above_ground = |[along, height]: [f32; 2]| {
        [sign * along, height - middle - (side - middle) * (sign * along / SIDE_DISTANCE)]
    };
    let body = [[0.0, WALL_DISTANCE], [step, head]];
    let has_wall = section.iter().any(|ends| enters(ends.map(above_ground), body));
    ((first - second).abs() <= step && !has_wall).then_some(side)
}

/// Whether a segment enters the rectangle that has these ranges on its two axes (Liang-Barsky).
fn enters([a, b]: Segment, ranges: [[f32; 2]; 2]) -> bool {
    let (mut first, mut last) = (0.0f32, 1.0f32);
    for (axis, [low, high]) in ranges.into_iter().enumerate() {
        let length = b[axis] - a[axis];
        if length != 0.0 {
            let [from, to] = [low, high].map(|end| (end - a[axis]) / length);
            (first, last) = (first.max(from.min(to)), last.min(from.max(to)));
        } else if !(low..=high).contains(&a[axis]) {
            return false;
        }
    }
    first <= last
}
