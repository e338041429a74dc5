//! Finds where a unit can stand, and which steps it can take between those places. Heights are in
//! levels.

use godot::prelude::*;

use super::TOLERANCE;
use super::options::GridOptions;
use super::profile::{Profile, SIDES};
use crate::support::engine::PlacedItem;

/// The top of an item on which a unit can stand.
pub struct Surface {
    pub cell: Vector3i,
    /// The height of the middle, from the bottom of the cell. So are the other heights.
    pub middle: f32,
    sides: [Option<f32>; 4],
    ceiling: f32,
    is_ramp: bool,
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
            let above = column.get(index + 1).map(|above| (above.cell.y - cell.y) as f32);
            let ceiling = above.map_or(f32::INFINITY, |levels| levels + profiles[index + 1].bottom);
            let is_buried = highest > cell.y as f32 + middle + options.max_step;
            highest = highest.max(cell.y as f32 + middle);
            if options.is_floor(item) && !is_buried && has_room(ceiling - middle, options) {
                surfaces.push(Surface {
                    cell,
                    middle,
                    sides: own.sides,
                    ceiling,
                    is_ramp: options.ramp_items.contains(&item),
                    weight: options.item_weights.get(&item).copied().unwrap_or(1.0),
                });
            }
        }
    }
    surfaces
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

    /// Returns whether a unit can step to a surface on one side, and whether it can step back.
    pub fn steps(&self, side: usize, other: &Self, options: &GridOptions) -> [bool; 2] {
        let levels = other.cell.y - self.cell.y;
        let ceiling = self.ceiling.min(other.ceiling + levels as f32);
        if (self.is_ramp && (-1..=0).contains(&levels))
            || (other.is_ramp && (0..=1).contains(&levels))
        {
            return [has_room(ceiling - self.middle.max(other.middle + levels as f32), options); 2];
        }
        let Some((from, to)) = self.sides[side].zip(other.sides[side ^ 1]) else {
            return [false; 2];
        };
        let to = to + levels as f32;
        let allowed = -options.max_drop - TOLERANCE..=options.max_step + TOLERANCE;
        [to - from, from - to]
            .map(|rise| allowed.contains(&rise) && has_room(ceiling - from.max(to), options))
    }
}
