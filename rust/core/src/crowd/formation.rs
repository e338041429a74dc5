//! Finds the places of units that keep their formation.

use super::ground::Ground;
use super::unit::check_point;
use super::vector::{Vector, max, min};

pub(super) struct Member<'a> {
    pub ground: &'a Ground,
    /// The unit's offset from the middle of the formation.
    pub offset: Vector,
}

impl Member<'_> {
    /// The unit's place. If a wall hides that place from the middle, this also returns false, and
    /// the place is the centre of the last cell before the wall, for such units to gather around.
    pub fn place(&self, middle: Vector) -> (Vector, bool) {
        let Some(share) = reach(self.ground, middle, self.offset) else { return (middle, false) };
        let gap =
            if share < 1.0 { 0.1 * self.ground.outline.room / self.offset.length() } else { 0.0 };
        let point = middle + self.offset * max(share - gap, 0.0);
        let cell = self.ground.to_local(self.ground.cell_at(point)).filter(|_| share < 1.0);
        let point = cell.map_or(point, |cell| self.ground.centre(cell));
        (check_point(point.into()).unwrap_or(middle), share == 1.0)
    }
}

/// The share of an offset from a point that lies before the first wall.
fn reach(ground: &Ground, from: Vector, offset: Vector) -> Option<f32> {
    let spot = ground.spot(ground.to_local(ground.cell_at(from))?)?;
    Some(ground.trace(spot.cell, [from, from + offset], |_, _, _| true))
}

/// The middle of a formation. It is the target, unless far more places fit away from the walls.
/// Returns `None` if more than a sixth of the places do not fit.
pub(super) fn find_middle(members: &[Member], target: Vector) -> Option<Vector> {
    let ground = members.first()?.ground;
    let mut middle = target;
    for axis in [Vector::new(1.0, 0.0), Vector::new(0.0, 1.0)] {
        // How far the formation reaches into a wall in a direction.
        let excess = |way: Vector| {
            let extent = members.iter().fold(0.0, |most, member| max(most, member.offset.dot(way)));
            let extent = extent + ground.outline.room;
            extent * (1.0 - reach(ground, middle, way * extent).unwrap_or(1.0))
        };
        let (ahead, behind) = (excess(axis), excess(axis * -1.0));
        let offset = axis * ((behind - ahead) * if min(ahead, behind) > 0.0 { 0.5 } else { 1.0 });
        (middle, _) = Member { ground, offset }.place(middle);
    }
    let misfits = |middle| members.iter().filter(|member| !member.place(middle).1).count();
    let (moved, unmoved) = (misfits(middle), misfits(target));
    let (middle, misfits) = if 2 * moved < unmoved { (middle, moved) } else { (target, unmoved) };
    (6 * misfits <= members.len()).then_some(middle)
}
