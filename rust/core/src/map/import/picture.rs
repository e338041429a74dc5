//! Maps from the shades of a picture, and back.

use crate::base::{check_range, memory};
use crate::{Error, Map, Result};

/// How the shades of a picture, from 0 for dark to 1 for light, become cells.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shading {
    /// A pixel that is darker than this is wall.
    pub threshold: f32,
    /// Whether one that is lighter is wall instead.
    pub light_is_wall: bool,
    /// The weight of a pixel at the threshold. It falls evenly to 1 at the far end of the scale.
    pub max_weight: f32,
    /// Each pixel within this many of a wall is wall too.
    pub thicken: i64,
    /// The pixels along each side of a cell. A cell is solid if any of them is wall.
    pub downscale: i64,
}

impl Default for Shading {
    fn default() -> Self {
        Self { threshold: 0.5, light_is_wall: false, max_weight: 1.0, thicken: 0, downscale: 1 }
    }
}

impl Shading {
    fn check(&self) -> Result<()> {
        for (name, value, least, most) in
            [("threshold", self.threshold, 0.0, 1.0), ("max_weight", self.max_weight, 1.0, 1e9)]
        {
            if !(least..=most).contains(&value) {
                return Err(Error::BadNumber {
                    name,
                    value: value.into(),
                    least: least.into(),
                    most: most.into(),
                });
            }
        }
        check_range("thicken", self.thicken, 0, 4096).and(check_range(
            "downscale",
            self.downscale,
            1,
            4096,
        ))
    }

    /// How far a shade is from the open end of the scale, as a share of the way to the threshold.
    /// NaN is wall.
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

    /// A shade for each cell, row by row: 0 if it is solid, and else from 255 at a weight of 1 down
    /// to 128 at `max_weight`.
    pub fn to_picture(&self, max_weight: f32) -> Result<Vec<u8>> {
        Shading { max_weight, ..Shading::default() }.check()?;
        let shade = |(is_solid, weight): (bool, f32)| match is_solid || weight == f32::INFINITY {
            true => 0,
            false => {
                (255.5
                    - 127.0 * (weight.clamp(1.0, max_weight) - 1.0)
                        / (max_weight - 1.0).max(f32::MIN_POSITIVE)) as u8
            }
        };
        memory::collect(self.solids().zip(self.weights()).map(shade))
    }
}

/// Grows the walls by a disc, in time that does not depend on its size.
fn thicken(walls: &mut [u8], width: usize, radius: u16) -> Result<()> {
    // To the nearest wall in the same column.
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
