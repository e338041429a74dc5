//! Maps from the shades of a picture, and back.

use crate::base::{check_range, memory};
use crate::{Error, Map, Result};

/// How the shades of a picture, from 0 for dark to 1 for light, become cells.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shading {
    /// A pixel that is darker than this is a wall.
    pub threshold: f32,
    /// Whether pixels lighter than the threshold are walls instead.
    pub light_is_wall: bool,
    /// The weight of a pixel at the threshold. Weights fall linearly to 1 at the open end of the
    /// scale.
    pub max_weight: f32,
    /// Each pixel within this many pixels of a wall becomes a wall too.
    pub thicken: i64,
    /// The number of pixels along each side of a cell. A cell is solid if any of its pixels is a
    /// wall.
    pub downscale: i64,
}

impl Default for Shading {
    fn default() -> Self {
        Self { threshold: 0.5, light_is_wall: false, max_weight: 1.0, thicken: 0, downscale: 1 }
    }
}

fn check_number(name: &'static str, value: f64, least: f64, most: f64) -> Result<()> {
    let is_within = (least..=most).contains(&value);
    if is_within { Ok(()) } else { Err(Error::BadNumber { name, value, least, most }) }
}

impl Shading {
    fn check(&self) -> Result<()> {
        check_number("threshold", self.threshold.into(), 0.0, 1.0)?;
        check_number("max_weight", self.max_weight.into(), 1.0, 1e9)?;
        check_range("thicken", self.thicken, 0, 4096)?;
        check_range("downscale", self.downscale, 1, 4096)
    }

    /// The weight for a shade, or `None` for a wall. NaN is a wall.
    #[inline]
    fn weight(&self, shade: f32) -> Option<f32> {
        let (own, most) = if self.light_is_wall {
            (shade, self.threshold)
        } else {
            (1.0 - shade, 1.0 - self.threshold)
        };
        let own = own.clamp(0.0, 1.0);
        (own <= most).then(|| 1.0 + (self.max_weight - 1.0) * own / most.max(f32::MIN_POSITIVE))
    }
}

impl Map {
    /// A map whose positions are in the pixels of a picture. `read_row` fills in the shades of each
    /// row in turn, from the top.
    pub fn from_picture(
        width: usize,
        height: usize,
        shading: Shading,
        mut read_row: impl FnMut(&mut [f32]),
    ) -> Result<Self> {
        shading.check()?;
        let (pixels, scale) = (super::blank(width, height)?.region(), shading.downscale as usize);
        let (columns, rows) = (width.div_ceil(scale), height.div_ceil(scale));
        let mut map = super::blank(columns, rows)?;
        map.set_layout(crate::Layout { cell_size: [scale as f32; 2], ..map.layout() })?;
        let (mut walls, mut shades) =
            (memory::zeroed::<u8>(pixels.size().area())?, vec![0.0; width]);
        let mut weights =
            memory::zeroed::<f32>(if shading.max_weight > 1.0 { columns * rows } else { 0 })?;
        for (y, walls) in walls.chunks_mut(width.max(1)).enumerate() {
            read_row(&mut shades);
            for (x, (wall, &shade)) in walls.iter_mut().zip(&shades).enumerate() {
                let weight = shading.weight(shade);
                *wall = weight.is_none().into();
                if !weights.is_empty() {
                    let cell = &mut weights[y / scale * columns + x / scale];
                    *cell = cell.max(weight.unwrap_or(1.0));
                }
            }
        }
        if shading.thicken > 0 && !walls.is_empty() {
            thicken(&mut walls, width, shading.thicken as u16)?;
        }
        if scale > 1 {
            let mut cells = memory::zeroed::<u8>(columns * rows)?;
            for (y, row) in walls.chunks(width.max(1)).enumerate() {
                for (cell, pixels) in cells[y / scale * columns..].iter_mut().zip(row.chunks(scale))
                {
                    *cell |= u8::from(pixels.contains(&1));
                }
            }
            walls = cells;
        }
        map.set_solids(&walls)?;
        if !weights.is_empty() {
            map.set_weights(&weights)?;
        }
        Ok(map)
    }

    /// A shade for each cell, row by row. A solid cell is 0. Open cells go from 255 at a weight of
    /// 1 down to 128 at `max_weight`.
    pub fn to_picture(&self, max_weight: f32) -> Result<Vec<u8>> {
        Shading { max_weight, ..Shading::default() }.check()?;
        let span = (max_weight - 1.0).max(f32::MIN_POSITIVE);
        let shade = |(is_solid, weight): (bool, f32)| match is_solid || weight == f32::INFINITY {
            true => 0,
            false => (255.5 - 127.0 * (weight.clamp(1.0, max_weight) - 1.0) / span) as u8,
        };
        memory::collect(self.solids().zip(self.weights()).map(shade))
    }
}

/// Dilates the walls by a disc, in time that does not depend on the radius.
fn thicken(walls: &mut [u8], width: usize, radius: u16) -> Result<()> {
    // The distance from each pixel to the nearest wall in its column.
    let mut gaps =
        memory::collect(walls.iter().map(|&wall| if wall == 0 { radius + 1 } else { 0 }))?;
    (width..gaps.len()).for_each(|at| gaps[at] = gaps[at].min(gaps[at - width] + 1));
    (0..gaps.len() - width).rev().for_each(|at| gaps[at] = gaps[at].min(gaps[at + width] + 1));
    let reaches: Vec<u32> = (0..=u32::from(radius) + 1)
        .map(|gap| {
            u32::from(radius).pow(2).checked_sub(gap * gap).map_or(0, |rest| rest.isqrt() + 1)
        })
        .collect();
    let spread = |left: u32, (wall, &gap): (&mut u8, &u16)| {
        let left = left.saturating_sub(1).max(reaches[usize::from(gap)]);
        *wall |= u8::from(left > 0);
        left
    };
    for (walls, gaps) in walls.chunks_mut(width).zip(gaps.chunks(width)) {
        walls.iter_mut().zip(gaps).fold(0, spread);
        walls.iter_mut().zip(gaps).rfold(0, spread);
    }
    Ok(())
}
