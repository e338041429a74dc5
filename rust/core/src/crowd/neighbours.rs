//! Looks around each unit, once in several steps. A look lists the neighbours that the unit could
//! touch before the next look, and decides how it swerves to pass the units ahead.

use super::bins::Bins;
use super::unit::{Body, Stance};
use super::vector::{Vector, max, min};

/// The lists hold until a unit may have moved by this share of its radius.
pub(super) const MARGIN: f32 = 0.5;
/// A unit sees another one that is at most this many times as far away as if they touched.
const SIGHT: f32 = 2.0;
/// How far a unit moves aside for each length ahead, to pass a unit that it touches head on.
const SWERVE: f32 = 2.0;
/// Two units are oncoming if the dot product of their headings is less than this.
pub(super) const ONCOMING: f32 = -0.5;
/// The most units that one unit is pushed out of at a time, when many were put in one place.
const MAX_DEEP_OVERLAPS: u32 = 12;

/// The neighbours of a run of units.
#[derive(Default)]
pub(super) struct Neighbours {
    /// Where the list of each unit ends.
    ends: Vec<u32>,
    indices: Vec<u32>,
}

/// How a unit reacts to the units ahead.
#[derive(Clone, Copy, Default)]
pub(super) struct Outlook {
    /// How far it moves to its right for each length that it moves ahead.
    pub swerve: f32,
    /// How strongly it keeps to the right, from 0 to 1.
    pub keeps_right: f32,
}

impl Outlook {
    /// Takes a unit ahead into account. `nearness` is 0 at the limit of sight, and 1 when the units
    /// touch. `aside` is how far that unit is to the right, where 1 is far enough to pass it.
    #[inline]
    fn notice(&mut self, own: &Body, other: &Body, nearness: f32, aside: f32) {
        let is_oncoming = other.heading.dot(own.heading) < ONCOMING;
        // The urge grows with each oncoming unit, and fades as it is passed back along a queue.
        let percent = if is_oncoming {
            (own.keeps_right + 17).min(100)
        } else {
            other.keeps_right.saturating_sub(3)
        };
        self.keeps_right = max(self.keeps_right, f32::from(percent) / 100.0);
        let closing = min(max(1.0 - other.taken.dot(own.heading) / own.pace, 0.0), 1.0);
        // In two-way traffic, a unit passes on the right even if the left is nearer.
        let goes_right = aside < if is_oncoming && own.keeps_right > 30 { 0.5 } else { 0.02 };
        let way = if goes_right { max(1.0 + min(aside, 0.0), 0.0) } else { min(aside - 1.0, 0.0) };
        let is_overtaking = !is_oncoming && other.stance == Stance::Moving;
        self.swerve += SWERVE * nearness * closing * way * if is_overtaking { 0.5 } else { 1.0 };
    }
}

impl Neighbours {
    pub fn clear(&mut self) {
        self.ends.clear();
        self.indices.clear();
    }

    /// Looks around the next unit. `circles` holds where the units were when `bins` was filled.
    #[inline]
    pub fn add_list(
        &mut self,
        index: usize,
        bodies: &[Body],
        circles: &[(Vector, f32)],
        bins: &Bins,
    ) -> Outlook {
        let (own, (centre, radius)) = (&bodies[index], circles[index]);
        let (mut outlook, mut deep_overlaps) = (Outlook::default(), 0);
        bins.each_near(centre, SIGHT * radius, SIGHT, |other_index| {
            let other = &bodies[other_index];
            if other_index == index || other.layers & own.mask == 0 {
                return true;
            }
            let (offset, touching) = (circles[other_index].0 - centre, radius + other.radius);
            let distance = offset.length() / touching;
            if distance < 1.0 + MARGIN {
                self.indices.push(other_index as u32);
            }
            let nearness = min((SIGHT - distance) / (SIGHT - 1.0), 1.0);
            if (offset.dot(own.heading) > 0.0) & (nearness > 0.0) {
                outlook.notice(own, other, nearness, offset.dot(own.heading.right()) / touching);
            }
            deep_overlaps += u32::from(distance < 0.5);
            deep_overlaps < MAX_DEEP_OVERLAPS
        });
        self.ends.push(self.indices.len() as u32);
        outlook
    }

    /// The list of each unit in turn.
    pub fn lists(&self) -> impl Iterator<Item = &[u32]> {
        self.ends.iter().scan(0, |start, &end| {
            Some(&self.indices[std::mem::replace(start, end) as usize..end as usize])
        })
    }
}
