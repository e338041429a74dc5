//! The colours of the cells and of the overlay.

use fast_grid::debug_info::{self, Nearness};
use fast_grid::{Cell, Field, Place, Search};
use godot::prelude::*;

use super::content::Content;

const fn rgba(code: u32) -> Color {
    Color::from_rgba8((code >> 24) as u8, (code >> 16) as u8, (code >> 8) as u8, code as u8)
}

pub const SOLID: Color = rgba(0x69748ae0);
pub const OPEN: Color = rgba(0x3fbf7fb0);
pub const CLOSED: Color = rgba(0x3d6fb6a0);
pub const PATH: Color = rgba(0xffd84dff);
pub const START: Color = rgba(0x4ddb7aff);
pub const GOAL: Color = rgba(0xff5d5dff);
pub const UNIT: Color = rgba(0x7fd4ffff);
pub const EDGE: Color = rgba(0xff8c42ff);
pub const LINK: Color = rgba(0xd98cffff);
pub const TEXT: Color = rgba(0xffffffff);
pub const FAINT: Color = rgba(0xffffff90);
pub const GRAPH: Color = rgba(0x7fd4ff50);
pub const PANEL: Color = rgba(0x101318e0);
const EXPENSIVE: Color = rgba(0xc98434ff);
const CHEAP: Color = rgba(0x2cc4c4ff);
const LAYER: Color = rgba(0xd9485f90);
/// The colours of a cost field, from the lowest cost to the highest.
const HEAT: [Color; 4] = [rgba(0xf6d743a0), rgba(0xe8664aa0), rgba(0x8c2f8fa0), rgba(0x232a6ea0)];

/// Returns a colour for a number. Consecutive numbers get very different hues, and 1 is blue.
fn hue(number: u16, alpha: f32) -> Color {
    Color::from_hsv(f64::from(number.wrapping_mul(40_503).wrapping_sub(2600)) / 65_536.0, 0.65, 0.9)
        .with_alpha(alpha)
}

/// Blends a colour over another one that has premultiplied alpha.
#[inline]
fn cover(under: &mut [f32; 4], Color { r, g, b, a }: Color) {
    let over = [r, g, b, 1.0];
    *under = [0, 1, 2, 3].map(|part| under[part] * (1.0 - a) + over[part] * a);
}

pub struct Palette<'a> {
    pub content: &'a Content,
    pub areas: &'a [u16],
    pub nearness: Option<Nearness>,
    /// The cost field and its greatest cost.
    pub field: Option<(&'a Field, f64)>,
    pub search: Option<&'a Search>,
}

impl Palette<'_> {
    /// Returns the colour of a cell of the map.
    #[inline]
    pub fn colour(&self, cell: Cell) -> fast_grid::Result<[u8; 4]> {
        let Content { map, switches, floor, .. } = self.content;
        let (place, weight, region, mut colour) =
            (Place { cell, floor: *floor }, map.weight(cell)?, map.region(), [0.0; 4]);
        let mut paint =
            |over: Option<Color>| over.into_iter().for_each(|over| cover(&mut colour, over));
        if map.is_solid(cell)? || weight == f32::INFINITY {
            paint(switches.show_solids.then_some(SOLID));
        } else {
            let terrain = map.terrain(cell)?;
            paint((switches.show_terrain && terrain > 0).then(|| hue(terrain.into(), 0.5)));
            paint((switches.show_weights && weight != 1.0).then(|| {
                if weight > 1.0 {
                    EXPENSIVE.with_alpha(0.7 - 0.7 / weight)
                } else {
                    CHEAP.with_alpha(0.7 - 0.7 * weight)
                }
            }));
            let area = self.areas.get(
                (cell.y - region.y) as usize * region.width as usize + (cell.x - region.x) as usize,
            );
            paint(area.filter(|&&area| area > 0).map(|&area| hue(area, 0.45)));
            paint(self.nearness.as_ref().map(|nearness| {
                nearness
                    .at(cell)
                    .map_or(LAYER, |nearness| GOAL.with_alpha(0.45 * nearness * nearness))
            }));
            if let Some((field, greatest)) = self.field
                && let cost @ ..f64::INFINITY = field.cost(place)?
            {
                let along = (cost / greatest.max(f64::MIN_POSITIVE)).min(0.999) * 3.0;
                paint(Some(HEAT[along as usize].lerp(HEAT[along as usize + 1], along.fract())));
            }
            paint((switches.show_layers && map.layers(cell)? != 0).then_some(LAYER));
            paint(
                (switches.show_edges && debug_info::has_edges(map, cell))
                    .then_some(EDGE.with_alpha(0.15)),
            );
            paint(
                self.search
                    .and_then(|search| search.visit_place(place))
                    .map(|visit| if visit.is_open { OPEN } else { CLOSED }),
            );
        }
        let scale = 255.0 / colour[3].max(1e-6);
        Ok([colour[0] * scale, colour[1] * scale, colour[2] * scale, colour[3] * 255.0]
            .map(|part| part as u8))
    }
}
