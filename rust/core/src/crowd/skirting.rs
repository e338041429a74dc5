//! Leads a unit around units that hold their ground, which its route knows nothing about.
//!
//! A unit that they have stopped picks a side and follows their outline, as the bug algorithms of
//! robotics do. It leaves the outline when its way is free and it is nearer to its target than before.

use super::unit::{Body, Stance, Unit};
use super::vector::{Vector, max, min};

/// A unit begins to skirt when it has made no progress for this long. See `STUCK` for the measure.
const DELAY: f32 = 0.5;

/// The side of a unit that a wall has stopped. It overrules the side that led there.
pub(super) fn turned_back(side: i8) -> i8 {
    -side.signum() * (side.abs() % i8::MAX + 1)
}

/// Returns the unit's side, as in [`Unit::skirting`], and the step that it wants.
/// Returns `None` if the unit should follow its route. `near` holds the units that it could touch.
pub(super) fn skirt<'a>(
    own: &Body,
    unit: &Unit,
    near: impl Iterator<Item = &'a Body> + Clone,
) -> Option<(i8, Vector)> {
    if own.pace == 0.0 || unit.skirting == 0 && unit.stalled_for <= DELAY {
        return None;
    }
    let holders = near.clone().filter(|other| other.stance == Stance::Holding).map(|other| {
        let offset = other.position - own.position;
        (offset.with_length(1.0), max(offset.length() - own.radius - other.radius, 0.0))
    });
    let blocks = |(normal, gap): (Vector, f32), way: Vector| way.dot(normal) * own.pace > gap;
    let mut contact = holders.clone().min_by(|one, other| one.1.total_cmp(&other.1))?;
    let is_blocked = holders.clone().any(|holder| blocks(holder, own.heading));
    let side = match unit.skirting {
        0 if is_blocked => {
            if own.heading.right().dot(contact.0) > 0.0 {
                -1
            } else {
                1
            }
        }
        side if side != 0 && (is_blocked || unit.cost_left() >= unit.skirted_from) => side,
        _ => return None,
    };
    // Units that touch agree on one side, or they would block each other.
    let sides = near.filter(|other| other.skirting != 0).map(|other| (other.skirting, other.rank));
    let (side, _) =
        sides.chain([(side, own.rank)]).max_by_key(|&(side, rank)| (side.abs(), rank, side))?;
    let tangent = |(normal, _): (Vector, f32)| normal.right() * f32::from(side.signum());
    for holder in holders.clone().chain(holders) {
        if holder != contact && blocks(holder, tangent(contact)) {
            contact = holder;
        }
    }
    let way = tangent(contact) + contact.0 * min(contact.1 / own.pace, 0.5);
    Some((side, way.with_length(own.pace)))
}
