//! Finds where a unit can stand, and which steps it can take between those places. Heights are in
//! levels.

use godot::prelude::*;

use super::TOLERANCE;
use super::options::GridOptions;
use super::profile::{Climb, Profile, SIDES};
use crate::support::engine::PlacedItem;

/// The greatest thickness of a floor that a ladder leads through.
const THIN_FLOOR: f32 = 0.35;

/// The top of an item on which a unit can stand.
pub struct Surface {
    pub cell: Vector3i,
    /// The height of the middle, from the bottom of the cell. So are the other heights.
    pub middle: f32,
    sides: [Option<f32>; 4],
    ceiling: f32,
    climb: Option<Climb>,
    pub weight: f32,
}

pub fn column_of(cell: Vector3i) -> (i32, i32) {
    (cell.z, cell.x)
}

/// Lists the surfaces in the order of the items, which must be sorted by column and then by level.
pub fn find(
    items: &[PlacedItem],
    profile_of: impl Fn(&PlacedItem) -> Profile,
    options: &GridOptions,
) -> Vec<Surface> {
    let (mut surfaces, mut profiles) = (Vec::new(), Vec::new());
    for column in items.chunk_by(|a, b| column_of(a.cell) == column_of(b.cell)) {
        profiles.clear();
        profiles.extend(column.iter().map(&profile_of));
        // The highest top so far, because a tall item can reach through the cells above its own.
        let mut highest = f32::NEG_INFINITY;
        for (index, (&PlacedItem { cell, item, .. }, own)) in
            column.iter().zip(&profiles).enumerate()
        {
            let Some(middle) = own.middle else { continue };
            let ceiling = ceiling(&column[index..], &profiles[index..], options);
            let is_buried = highest > cell.y as f32 + middle + options.max_step;
            highest = highest.max(cell.y as f32 + middle);
            if options.is_floor(item) && !is_buried && has_room(ceiling - middle, options) {
                surfaces.push(Surface {
                    cell,
                    middle,
                    sides: own.sides,
                    ceiling,
                    climb: own.climb,
                    weight: options.item_weights.get(&item).copied().unwrap_or(1.0),
                });
            }
        }
    }
    surfaces
}

/// Returns the height of the ceiling over the first of some items in a column. A unit on a ladder
/// passes through other ladders, and through a thin floor at the ladder's top.
fn ceiling(column: &[PlacedItem], profiles: &[Profile], options: &GridOptions) -> f32 {
    let reach = ladder_reach(profiles[0].climb);
    let mut above = column.iter().zip(profiles).skip(1);
    let ceiling = above.find_map(|(placed, profile)| {
        let levels = (placed.cell.y - column[0].cell.y) as f32;
        let floor = profile.middle.filter(|_| options.is_floor(placed.item));
        let is_passed = reach.zip(floor).is_some_and(|(reach, middle)| {
            levels + middle <= reach || ladder_reach(profile.climb).is_some()
        });
        (!is_passed).then_some(levels + profile.bottom)
    });
    ceiling.unwrap_or(f32::INFINITY)
}

/// Returns the height of the highest floor that an item leads straight up to, if it is a ladder.
fn ladder_reach(climb: Option<Climb>) -> Option<f32> {
    climb.filter(|climb| climb.is_ladder).map(|climb| climb.span[1] + THIN_FLOOR)
}

fn has_room(gap: f32, options: &GridOptions) -> bool {
    gap > TOLERANCE && gap + TOLERANCE >= options.headroom
}

impl Surface {
    /// Lists the surfaces of the column on one side.
    pub fn beside<'a>(&self, side: usize, all: &'a [Self]) -> impl Iterator<Item = &'a Self> {
        let column = (self.cell.z + SIDES[side][1], self.cell.x + SIDES[side][0]);
        let first = all.partition_point(|other| column_of(other.cell) < column);
        all[first..].iter().take_while(move |other| column_of(other.cell) == column)
    }

    /// Whether this is a ladder that reaches a surface above it in the same column.
    pub fn leads_up_to(&self, other: &Self) -> bool {
        let height = (other.cell.y - self.cell.y) as f32 + other.middle;
        column_of(self.cell) == column_of(other.cell)
            && ladder_reach(self.climb).is_some_and(|reach| height <= reach)
    }

    /// Returns the lowest and the highest height at which a unit can cross a side.
    fn span(&self, side: usize) -> Option<[f32; 2]> {
        self.climb.map(|climb| climb.span).or_else(|| self.sides[side].map(|height| [height; 2]))
    }

    /// Returns whether a unit can step to a surface on one side, and whether it can step back.
    pub fn steps(&self, side: usize, other: &Self, options: &GridOptions) -> [bool; 2] {
        let levels = (other.cell.y - self.cell.y) as f32;
        let Some((own, theirs)) = self.span(side).zip(other.span(side ^ 1)) else {
            return [false; 2];
        };
        // These are the two heights that are nearest to each other.
        let theirs = theirs.map(|height| height + levels);
        let from = theirs[0].max(own[0]).min(own[1]);
        let to = from.max(theirs[0]).min(theirs[1]);
        let gap = self.ceiling.min(other.ceiling + levels) - from.max(to);
        let allowed = -options.max_drop - TOLERANCE..=options.max_step + TOLERANCE;
        [to - from, from - to].map(|rise| allowed.contains(&rise) && has_room(gap, options))
    }
}
