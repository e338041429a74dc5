//! Chooses the step of one unit among its neighbours and the walls.
//!
//! The unit first bends its wish to pass the units ahead, and then yields to those that outrank it.
//! Last, it takes the closest step that uses at most its own share of the gap to each neighbour. Two
//! units therefore never come closer than [`MAX_OVERLAP`] allows, without any iteration.
//!
//! A unit that yields borrows the rank of the unit that pushes it, so a push passes through a whole
//! crowd. The unit that is nearest to its target has the highest rank, which breaks up jams. A
//! unit that blocks an oncoming one of higher rank backs away to its right, as do those behind it.
//!
//! The choice reads only the state before the step, so units can be handled in any order.

use super::half_planes::HalfPlanes;
use super::neighbours::ONCOMING;
use super::outline::Outline;
use super::progress::STUCK;
use super::skirting::{skirt, turned_back};
use super::unit::{Body, Order, Stance, Then, Unit, Waypoint};
use super::vector::{Vector, max, min};

/// How far two units may overlap, as a share of the smaller radius.
const MAX_OVERLAP: f32 = 0.17;
/// A unit that is not approaching claims as much of a gap as one that steps this share of a radius.
const LEAST_CLAIM: f32 = 0.04;
/// Units that overlap by more than this were put on top of each other.
const PILED: f32 = 0.25;
/// Resting units ignore a smaller overlap than this, so that they come to a complete stop.
const RESTING_OVERLAP: f32 = 0.03;
/// An arrived unit that nobody pushes takes no step that is shorter than this share of its radius.
const FRICTION: f32 = 0.02;
/// The longest step, as a share of the unit's radius and of the room in a cell.
pub(super) const LONGEST_STEP: f32 = 0.4;
/// The share of an overlap that a unit removes in one step, if it is outranked and if it is not.
const STIFFNESS: f32 = 0.5;
const SPREADING: f32 = 0.25;
/// How far a unit moves aside for each length that it is pushed.
const SIDESTEP: f32 = 0.2;
/// How far a unit moves sideways for each length ahead: in two-way traffic, and at most.
const KEEP_RIGHT: f32 = 0.9;
const MAX_SWERVE: f32 = 1.5;
/// The low bits of a rank count down with each unit that a push passes through.
pub(super) const HOPS: u64 = 0xff;

/// The result of one unit's choice.
#[derive(Clone, Copy, Default)]
pub(super) struct Choice {
    pub step: Vector,
    pub tried: Vector,
    /// The rank that the unit borrows, or 0.
    pub borrowed_rank: u64,
    /// Whether a unit from outside its group has pushed it.
    pub is_displaced: bool,
    /// Whether it has to back away.
    pub is_turned_back: bool,
    /// Whether a wall is in the way of its route, and in the way of the step that it wanted.
    pub touches_wall: bool,
    pub is_wall_ahead: bool,
    /// Whether it touches a unit of its group that has arrived.
    pub touches_group: bool,
    /// Whether it touches a unit that holds its ground on this unit's last waypoint.
    pub is_end_taken: bool,
    /// The side on which it goes around units that hold their ground, or 0.
    pub skirting: i8,
}

/// Everything that a choice depends on.
pub(super) struct Scene<'a> {
    pub bodies: &'a [Body],
    pub outline: &'a Outline,
    /// No step is longer than this share of the unit's radius.
    pub stride: f32,
}

struct Push {
    /// The direction to the pushing unit, and the most that a step should go that way.
    normal: Vector,
    limit: f32,
    rank: u64,
    from: u32,
    is_touching: bool,
}

/// Memory that one thread reuses for each unit.
#[derive(Default)]
pub(super) struct Scratch {
    limits: HalfPlanes,
    pushes: Vec<Push>,
    near: Vec<u32>,
}

/// A unit vector that looks random, and depends only on the two numbers.
fn scattered(one: u32, other: u32) -> Vector {
    let hash = one.wrapping_mul(0x9e37_79b9) ^ other.wrapping_mul(0x85eb_ca6b);
    let hash = (hash ^ hash >> 15).wrapping_mul(0xc2b2_ae35);
    Vector::new(f32::from((hash >> 16) as i16) + 0.5, f32::from(hash as i16)).with_length(1.0)
}

/// A direction for two units in the same place. Each gets the opposite of the other's.
fn apart(one: u32, other: u32) -> Vector {
    scattered(one.min(other), one.max(other)) * if one < other { 1.0 } else { -1.0 }
}

impl Scene<'_> {
    #[inline]
    pub fn choose(
        &self,
        index: usize,
        unit: &Unit,
        neighbours: &[u32],
        scratch: &mut Scratch,
    ) -> Choice {
        let own = &self.bodies[index];
        let Some(spot) = unit.spot.as_ref().filter(|_| own.stance != Stance::Holding) else {
            return Choice::default();
        };
        if scratch.near.len() < neighbours.len() {
            scratch.near.resize(neighbours.len(), 0);
        }
        let mut count = 0;
        for &other_index in neighbours {
            let other = &self.bodies[other_index as usize];
            let reach = (own.radius + other.radius) * (1.0 + self.stride);
            scratch.near[count] = other_index;
            count += usize::from((other.position - own.position).length_squared() < reach * reach);
        }
        let wanted = swerve(own, unit);
        if count == 0 && spot.walls.is_empty() {
            return Choice { step: wanted, tried: wanted, ..Choice::default() };
        }
        self.choose_in_contact(index, unit, wanted, count, scratch)
    }

    /// `count` is the number of units in `scratch.near`, which this unit could touch in this step.
    fn choose_in_contact(
        &self,
        index: usize,
        unit: &Unit,
        mut wanted: Vector,
        count: usize,
        scratch: &mut Scratch,
    ) -> Choice {
        let (own, mut choice) = (&self.bodies[index], Choice::default());
        scratch.limits.clear();
        scratch.pushes.clear();
        let near = scratch.near[..count].iter().map(|&other| &self.bodies[other as usize]);
        (choice.skirting, wanted) = skirt(own, unit, near).unwrap_or((0, wanted));
        let spread = self.meet_units(index, unit, count, scratch, &mut choice)
            + self.meet_walls(own, unit, &mut wanted, &mut scratch.limits, &mut choice);
        let pushed_pace = self.give_way(own, &mut wanted, &mut scratch.pushes, &mut choice);
        let longest = min(self.stride * own.radius, LONGEST_STEP * self.outline.room);
        // A group that is at rest stays at rest, whatever the length of the tick.
        let is_settling = own.stance == Stance::Ended && pushed_pace == 0.0;
        let longest = if is_settling { min(longest, 3.0 * FRICTION * own.radius) } else { longest };
        let pace = max(max(own.pace, pushed_pace), spread.length());
        choice.tried = (wanted + spread).limited(min(pace, longest));
        choice.step = scratch.limits.closest(choice.tried);

        if choice.skirting != 0 && choice.is_wall_ahead && choice.step.length() < 0.2 * own.pace {
            choice.skirting = turned_back(choice.skirting);
        }
        if own.stance != Stance::Moving {
            // Without friction, a group that arrived under pressure would creep apart for a long time.
            let least = if is_settling {
                min(FRICTION * own.radius, 0.5 * longest)
            } else {
                0.003 * longest
            };
            if choice.step.length_squared() < least * least {
                choice.step = Vector::ZERO;
            }
        }
        choice
    }

    /// Adds the limits and pushes of nearby units. Returns a step out of the unit's overlaps.
    #[inline]
    fn meet_units(
        &self,
        index: usize,
        unit: &Unit,
        count: usize,
        scratch: &mut Scratch,
        choice: &mut Choice,
    ) -> Vector {
        let (own, Scratch { limits, pushes, near }) = (&self.bodies[index], scratch);
        let tolerated =
            if own.stance == Stance::Moving { 1.05 * MAX_OVERLAP } else { RESTING_OVERLAP };
        let mut spread = Vector::ZERO;
        for &from in &near[..count] {
            let other = &self.bodies[from as usize];
            let (offset, touching) = (other.position - own.position, own.radius + other.radius);
            let distance = offset.length();
            let (gap, smaller) = (distance - touching, min(own.radius, other.radius));
            let normal = if distance > 1e-4 * touching {
                offset * (1.0 / distance)
            } else {
                apart(index as u32, from)
            };
            let is_close = gap < 0.1 * smaller;
            choice.touches_group |=
                (own.group == other.group) & (other.stance == Stance::Ended) & is_close;
            if other.stance == Stance::Holding {
                limits.add(normal, gap);
                spread += normal * (SPREADING * min(gap + RESTING_OVERLAP * smaller, 0.0));
                let is_covered = |end: Waypoint| {
                    end.is_last() && end.position.distance(other.position) < touching
                };
                choice.is_end_taken |= is_close && unit.waypoint.is_some_and(is_covered);
                continue;
            }
            if gap < -PILED * smaller {
                // In a pile, the limits of all neighbours together would allow no step at all.
                spread += normal * (SPREADING * gap);
                continue;
            }
            // The two units share the gap by how far each tried to close it, so a queue can move at speed.
            let claim = |approach: f32| max(approach, 0.0) + LEAST_CLAIM * smaller;
            let (ours, theirs) = (claim(own.tried.dot(normal)), claim(-other.tried.dot(normal)));
            limits.add(normal, (gap + MAX_OVERLAP * smaller) * ours / (ours + theirs));
            if (other.rank > own.rank) | (other.mask & own.layers == 0) {
                // The other unit may come as far as it tried to, and may leave only as far as it did.
                let retreat = other.tried.dot(normal);
                let retreat =
                    if retreat < 0.0 { retreat } else { max(other.taken.dot(normal), 0.0) };
                let limit = STIFFNESS * gap + retreat;
                pushes.push(Push { normal, limit, rank: other.rank, from, is_touching: gap < 0.0 });
            } else if gap < -tolerated * smaller {
                spread += normal * (SPREADING * gap);
            }
        }
        spread
    }

    /// Adds the limits of nearby walls, and turns `wanted` along them. Returns a step away from the
    /// walls that are too close.
    #[inline]
    fn meet_walls(
        &self,
        own: &Body,
        unit: &Unit,
        wanted: &mut Vector,
        limits: &mut HalfPlanes,
        choice: &mut Choice,
    ) -> Vector {
        let mut spread = Vector::ZERO;
        let Some(spot) = unit.spot.as_ref().filter(|spot| !spot.walls.is_empty()) else {
            return spread;
        };
        let clearance = unit.clearance_now();
        let has_a_route = unit.is_travelling() || matches!(unit.order, Order::Steer(..));
        self.outline.each_wall(
            spot.walls,
            own.position - spot.centre,
            |normal, distance, is_corner| {
                let gap = distance - clearance;
                limits.add(normal, gap);
                if gap < -0.01 * clearance {
                    spread += normal * (0.5 * gap);
                }
                let excess = wanted.dot(normal) - max(gap, 0.0);
                choice.is_wall_ahead |= excess > 0.0;
                if excess > 0.0 && has_a_route {
                    choice.touches_wall |= own.heading.dot(normal) * own.pace > gap;
                    let along = *wanted - normal * excess;
                    let keeps_pace = is_corner || along.dot(own.heading) > 0.1 * own.pace;
                    *wanted = if keeps_pace { along.with_length(wanted.length()) } else { along };
                }
            },
        );
        spread
    }

    /// Changes `wanted` to obey the pushes. Returns the length of step that they call for.
    #[inline]
    fn give_way(
        &self,
        own: &Body,
        wanted: &mut Vector,
        pushes: &mut [Push],
        choice: &mut Choice,
    ) -> f32 {
        // The push of the highest rank comes last, so that it is obeyed in full.
        pushes.sort_unstable_by_key(|push| (push.rank, push.from));
        let mut pace = 0.0;
        for &Push { normal, limit, rank, from, is_touching } in &*pushes {
            let (other, excess) = (&self.bodies[from as usize], wanted.dot(normal) - limit);
            let (agreement, borrowed) =
                (other.heading.dot(own.heading), if rank & HOPS > 0 { rank - 1 } else { 0 });
            let needs_room = match other.is_backing {
                true => agreement > 0.0,
                false => agreement < ONCOMING && other.taken.dot(other.heading) < 0.3 * other.pace,
            };
            if needs_room && is_touching && normal.dot(own.heading) > 0.1 {
                (choice.is_turned_back, choice.borrowed_rank) = (true, borrowed);
            }
            if excess <= 0.0 {
                continue;
            }
            *wanted -= normal * excess;
            choice.is_displaced |= limit < 0.0 && (own.group != other.group || own.group == 0);
            pace = max(pace, -1.6 * limit);
            if limit < 0.0 && other.tried.dot(normal) < 0.0 {
                // Stepping aside keeps a unit from being pushed along for ever.
                let side = other.tried.right().with_length(SIDESTEP * limit);
                let goes_left = agreement < ONCOMING || other.is_backing || side.dot(normal) < 0.0;
                *wanted += if goes_left { side } else { side * -1.0 };
                choice.borrowed_rank = borrowed;
            }
        }
        pace
    }
}

/// The step that a unit wants after it has turned to pass the units ahead.
#[inline]
fn swerve(own: &Body, unit: &Unit) -> Vector {
    let bias = KEEP_RIGHT * unit.keeps_right * unit.keeps_right;
    let mut swerve = min(max(unit.swerve + bias, -MAX_SWERVE), MAX_SWERVE);
    // A unit that is almost there walks straight on, or it would circle its target.
    if let Some(end) = unit.waypoint.as_ref().filter(|next| next.then != Then::Continue) {
        swerve *= min(
            (end.position - own.position).length_squared() / (16.0 * own.radius * own.radius),
            1.0,
        );
    }
    // A unit that is stuck tries other directions, so that no jam can stand still.
    let is_stuck = unit.stalled_for > 2.0 * STUCK;
    let shake = if is_stuck {
        scattered(unit.id as u32, unit.stalled_for as u32).x * MAX_SWERVE
    } else {
        0.0
    };
    if own.is_backing {
        return (own.heading * -0.8 + own.heading.right() * (0.6 + shake)).limited(1.0) * own.pace;
    }
    swerve += shake;
    (own.heading + own.heading.right() * swerve) * (own.pace / (1.0 + swerve * swerve).sqrt())
}
