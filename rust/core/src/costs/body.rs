//! Finds where an agent with a size fits, and how far it is from walls there.
//!
//! The work is done in axial coordinates, where the body is a rectangle on every tiling. The body is
//! a dilation (a sliding window), and the distance from walls is a distance transform in two phases:
//! first along the columns, and then along the rows.

use std::ops::{BitAnd, BitOrAssign};

use wide::i16x8;

use super::raster::{ANY_THIN_WALL, BLOCKED, OUT, Raster, STOPS, WALL, thin_wall, wall_sides};
use crate::Result;
use crate::agent::CostProfile;
use crate::base::memory;
use crate::geometry::{Lattice, LocalCell, Window};

#[derive(Clone)]
pub(super) struct Body {
    /// The offset from the agent's cell to the opposite corner of its body.
    last: LocalCell,
    distance: i32,
    /// The offsets from the agent's cell to the cells that can affect it lie in this window.
    extent: Window,
}

/// The cells at any of `offsets` from any cell of `window`.
fn widened(window: &Window, offsets: &Window) -> Window {
    let (Window { columns, rows }, by) = (window, offsets);
    Window {
        columns: columns.start + by.columns.start..columns.end + by.columns.end - 1,
        rows: rows.start + by.rows.start..rows.end + by.rows.end - 1,
    }
}

fn square(first: i32, last: i32) -> Window {
    Window { columns: first..last + 1, rows: first..last + 1 }
}

/// The offsets from (0, 0) to `last`.
fn rectangle(last: LocalCell) -> Window {
    Window { columns: 0..last.x + 1, rows: 0..last.y + 1 }
}

const ONE: LocalCell = LocalCell::new(1, 1);

/// The values of an image at the cells of `window`, row by row.
fn by_cell(lattice: &Lattice, image: Image<u16>, window: &Window) -> Result<Vec<u16>> {
    match lattice.tiling().is_square_like() {
        true => Ok(image.cropped(window)?.values),
        false => memory::collect(window.cells().map(|cell| image.get(lattice.point(cell)))),
    }
}

fn bounding(cells: impl Iterator<Item = LocalCell>) -> Window {
    let include = |mut all: Window, next| {
        all.include(&next);
        all
    };
    cells.map(LocalCell::window).reduce(include).unwrap_or_default()
}

impl Body {
    pub fn new(lattice: &Lattice, profile: &CostProfile) -> Self {
        let ([width, height], distance) = (profile.footprint, i32::from(profile.wall_distance));
        let last = LocalCell::new(width.into(), height.into()) - ONE;
        let (near, far) = (-distance, last + ONE * distance);
        let cut = i32::from(lattice.is_hex()) * distance;
        let outline = [
            (near, near + cut),
            (near, far.y),
            (far.x - cut, far.y),
            (far.x, far.y - cut),
            (far.x, near),
            (near + cut, near),
        ];
        let extent = bounding(
            outline.into_iter().flat_map(|(x, y)| lattice.offsets_to(LocalCell::new(x, y))),
        );
        Self { last, distance, extent }
    }

    /// The longest offset to a cell that can affect the agent.
    pub fn reach(&self) -> i32 {
        let Window { columns, rows } = &self.extent;
        (-columns.start).max(-rows.start).max(columns.end.max(rows.end) - 1)
    }

    /// The cells that can affect an agent in `window`.
    pub fn surroundings(&self, window: &Window) -> Window {
        widened(window, &self.extent)
    }

    /// Gives each cell of `window` the flags of all the cells that an agent there would stand on,
    /// and its shortfall. `raster` must cover the [surroundings](Self::surroundings).
    pub fn fit<'a>(&self, mut raster: Raster<'a>, window: Window) -> Result<Raster<'a>> {
        let lattice = raster.lattice;
        let (points, flags) = self.flags_by_point(&mut raster, &window)?;
        let by_cell = |image| by_cell(lattice, image, &window);
        let shortfalls = self.shortfalls(lattice, &flags, &points)?.map(by_cell).transpose()?;
        let flags = by_cell(self.covered(lattice, &flags, &points)?)?;
        let modes = Image { window: raster.window, values: raster.travel_modes };
        let travel_modes = modes.cropped(&window)?.values;
        Ok(Raster { lattice, window, flags, travel_modes, shortfalls })
    }

    /// For each cell of `window`, the union of the flags of the cells that an agent there would stand
    /// on. `raster` must cover the [surroundings](Self::surroundings).
    pub fn spread(&self, mut raster: Raster, window: &Window) -> Result<Vec<u16>> {
        let (points, flags) = self.flags_by_point(&mut raster, window)?;
        let mut image = flags.cropped(&widened(&points, &rectangle(self.last)))?;
        image.slide(self.last + ONE, |a, b| a | b);
        by_cell(raster.lattice, image, window)
    }

    /// Returns the points around the cells of `window`, and the flags in axial coordinates.
    fn flags_by_point(&self, raster: &mut Raster, window: &Window) -> Result<(Window, Image<u16>)> {
        let (lattice, values) = (raster.lattice, std::mem::take(&mut raster.flags));
        if lattice.tiling().is_square_like() {
            return Ok((window.clone(), Image { window: raster.window.clone(), values }));
        }
        let Window { columns, rows } = window;
        let corners = [columns.start, columns.end - 1]
            .into_iter()
            .flat_map(|x| [rows.start, rows.end - 1].map(|y| LocalCell::new(x, y)));
        // On a staggered map, the cell beside a corner can lie one farther out than the corner.
        let points = bounding(corners.map(|cell| lattice.point(cell))).grown(1);
        let all = widened(&points, &rectangle(self.last).grown(self.distance));
        let mut image = Image { values: memory::zeroed(all.area())?, window: all };
        let Window { columns, rows } = &raster.window;
        for (y, row) in rows.clone().zip(values.chunks(columns.len())) {
            for (x, &flags) in columns.clone().zip(row).filter(|&(_, &flags)| flags != 0) {
                let point = lattice.point(LocalCell::new(x, y));
                if image.window.contains(point) {
                    let index = image.index(point);
                    image.values[index] = flags;
                }
            }
        }
        Ok((points, image))
    }

    /// The flags under the body at each of `points`. A thin wall within the body blocks it.
    fn covered(
        &self,
        lattice: &Lattice,
        flags: &Image<u16>,
        points: &Window,
    ) -> Result<Image<u16>> {
        let mut image = flags.cropped(&widened(points, &rectangle(self.last)))?;
        // The body is up to four overlapping rectangles that are one cell smaller than it.
        let corners = rectangle(self.last.signum());
        image.slide(self.last, |a, b| a | b);
        let probes = corners.cells().map(|corner| {
            let inner =
                wall_sides(lattice).filter(|(_, to)| corners.contains(corner + to.offset()));
            (
                corner,
                inner.fold(BLOCKED | WALL | STOPS | OUT, |all, (index, _)| all | thin_wall(index)),
            )
        });
        image.probe(probes)?;
        for flags in &mut image.values {
            *flags |= u16::from(*flags & ANY_THIN_WALL != 0) * BLOCKED;
        }
        Ok(image)
    }

    /// By how many cells the body at each of `points` is too close to a wall. Returns `None` if no
    /// wall is near.
    fn shortfalls(
        &self,
        lattice: &Lattice,
        flags: &Image<u16>,
        points: &Window,
    ) -> Result<Option<Image<u16>>> {
        let (is_hex, last, distance) = (lattice.is_hex(), self.last, self.distance);
        let has_walls = || flags.values.iter().fold(0, |a, b| a | b) & (WALL | ANY_THIN_WALL) != 0;
        if distance == 0 || !has_walls() {
            return Ok(None);
        }
        let mut gaps = touching_walls(lattice, flags)?;
        gaps.values.iter_mut().for_each(|gap| *gap = if *gap == 0 { distance as u8 } else { 0 });
        gaps.sweep_columns(is_hex);
        let needed = Window { columns: 1 - distance..last.x + distance, rows: 0..last.y + 1 };
        let mut gaps = gaps.cropped(&widened(points, &needed))?;
        gaps.slide(last + ONE, u8::min);

        // On squares, the row phase adds squares of distances. On hexagons it adds the distances.
        let measure = |gap: i16| if is_hex { gap } else { gap * gap };
        let (width, margin) = (points.columns.len(), distance as usize - 1);
        let mut shortfalls: Vec<u16> = memory::zeroed(points.area())?;
        let (mut line, mut least) = (vec![0; width + 2 * margin + 8], vec![0; width + 8]);
        let rows = gaps.values.chunks(gaps.window.columns.len());
        for (gaps, shortfalls) in rows.zip(shortfalls.chunks_mut(width)) {
            let gaps = &gaps[..width + 2 * margin];
            if gaps.iter().fold(u8::MAX, |a, &b| a.min(b)) == distance as u8 {
                continue;
            }
            line.iter_mut().zip(gaps).for_each(|(value, &gap)| *value = measure(gap.into()));
            let eight =
                |at: usize| i16x8::from_array(*line[at..].first_chunk().expect("it is padded"));
            for (least, x) in least.as_chunks_mut().0.iter_mut().zip((margin..).step_by(8)) {
                let mut best = eight(x);
                for apart in 1..=margin {
                    let across = i16x8::splat(measure(apart as i16));
                    if best.min(across) == best {
                        break;
                    }
                    best = best.min(eight(x - apart).min(eight(x + apart)) + across);
                }
                *least = best.to_array();
            }
            for (shortfall, &least) in shortfalls.iter_mut().zip(&least) {
                let gap = if is_hex { least as u16 } else { f32::from(least).sqrt() as u16 };
                *shortfall = distance as u16 - gap;
            }
        }
        Ok(Some(Image { window: points.clone(), values: shortfalls }))
    }
}

/// An image that is not 0 where an agent of one cell would touch a wall. It touches a thin wall if
/// it touches the cells on both sides.
fn touching_walls(lattice: &Lattice, flags: &Image<u16>) -> Result<Image<u8>> {
    let high_byte = |flags: &u16| (flags >> 8) as u8;
    let values = memory::collect(flags.values.iter().map(high_byte))?;
    let mut image = Image { window: widened(&flags.window, &square(1, 1)), values };
    let touches =
        |to: LocalCell| to.longest() <= 1 && !(lattice.is_hex() && (to.x + to.y).abs() > 1);
    image.probe(square(-1, 1).cells().filter(|&to| touches(to)).map(|to| {
        let thin = wall_sides(lattice).filter(|(_, side)| touches(to + side.offset()));
        let flags = thin.fold(WALL, |all, (index, _)| all | thin_wall(index));
        (to + LocalCell::new(1, 1), high_byte(&flags))
    }))?;
    Ok(image)
}

/// A value for each point of a window, row by row. A filter leaves values without meaning, or no
/// values, where it would read past the right or the bottom edge.
struct Image<T> {
    window: Window,
    values: Vec<T>,
}

impl<T: bytemuck::Pod + BitAnd<Output = T> + BitOrAssign> Image<T> {
    #[inline]
    fn index(&self, point: LocalCell) -> usize {
        let within = point - self.window.corner();
        within.y as usize * self.window.columns.len() + within.x as usize
    }

    #[inline]
    fn get(&self, point: LocalCell) -> T {
        self.values[self.index(point)]
    }

    fn cropped(&self, window: &Window) -> Result<Self> {
        let mut values = Vec::new();
        values.try_reserve_exact(window.area())?;
        for first in window.rows.clone().map(|y| LocalCell::new(window.columns.start, y)) {
            values.extend_from_slice(&self.values[self.index(first)..][..window.columns.len()]);
        }
        Ok(Self { window: window.clone(), values })
    }

    /// Combines each value with the rectangle of values that has it as its top left corner. Each
    /// pass doubles the length that is covered.
    fn slide(&mut self, size: LocalCell, combine: impl Fn(T, T) -> T) {
        let mut next = Vec::new();
        for (stride, side) in [(self.window.columns.len(), size.y), (1, size.x)] {
            let mut covered = 1;
            while covered < side {
                let shift = covered.min(side - covered);
                let pairs = self.values.iter().zip(&self.values[shift as usize * stride..]);
                next.clear();
                next.extend(pairs.map(|(&a, &b)| combine(a, b)));
                std::mem::swap(&mut self.values, &mut next);
                covered += shift;
            }
        }
    }

    /// Replaces each value by the union of some bits of the values at some offsets from it. No
    /// offset may be negative.
    fn probe(&mut self, probes: impl Iterator<Item = (LocalCell, T)>) -> Result<()> {
        let mut all: Vec<T> = memory::zeroed(self.values.len())?;
        for (offset, bits) in probes {
            let values = &self.values[self.index(self.window.corner() + offset)..];
            all.iter_mut().zip(values).for_each(|(all, &value)| *all |= value & bits);
        }
        self.values = all;
        Ok(())
    }
}

impl Image<u8> {
    /// Lowers each distance to 1 more than those of its neighbours in the rows above and below.
    fn sweep_columns(&mut self, is_hex: bool) {
        let lower = |row: &mut [u8], from: &[u8]| {
            row.iter_mut().zip(from).for_each(|(gap, from)| *gap = (*gap).min(from + 1));
        };
        let width = self.window.columns.len();
        let starts = (width..self.values.len()).step_by(width);
        for start in starts.clone() {
            let (above, row) = self.values[start - width..start + width].split_at_mut(width);
            (0..=usize::from(is_hex)).for_each(|shift| lower(row, &above[shift..]));
        }
        for start in starts.rev() {
            let (row, below) = self.values[start - width..start + width].split_at_mut(width);
            (0..=usize::from(is_hex)).for_each(|shift| lower(&mut row[shift..], below));
        }
    }
}
