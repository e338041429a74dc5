//! Finds the units near a point, by sorting all units into square bins.
//!
//! Each class of sizes has its own bins, so one large unit does not slow down the small ones. The
//! bins wrap around, so their number depends on the units and not on the size of the map.

use wide::f32x4;

use super::vector::{Vector, max, min};

const LANES: usize = 4;
/// The side of a bin, in radii of the largest unit of its class.
const SIDE: f32 = 4.0;

#[derive(Default)]
pub(super) struct Bins {
    classes: Vec<SizeClass>,
    /// The class and the bin of each unit.
    homes: Vec<(u32, u32)>,
}

/// The units whose radii lie within a factor of two.
#[derive(Default)]
struct SizeClass {
    count: usize,
    radius: f32,
    low: Vector,
    high: Vector,
    bins_per_length: f32,
    /// The numbers of columns and rows, which are powers of two.
    size: [u32; 2],
    /// Where each bin starts in the three lists below.
    starts: Vec<u32>,
    xs: Vec<f32>,
    ys: Vec<f32>,
    indices: Vec<u32>,
}

impl Bins {
    /// Sorts circles, which are given as a centre and a radius.
    pub fn fill(&mut self, circles: &[(Vector, f32)]) {
        let smallest = circles.iter().fold(f32::MAX, |least, &(_, radius)| min(least, radius));
        self.classes.iter_mut().for_each(|class| class.count = 0);
        self.homes.clear();
        for &(centre, radius) in circles {
            // The bits of a positive float grow by 2^23 each time that it doubles.
            let class = (radius.to_bits() - smallest.to_bits()).saturating_sub(1) >> 23;
            if class as usize >= self.classes.len() {
                self.classes.resize_with(class as usize + 1, SizeClass::default);
            }
            self.classes[class as usize].include(centre, radius);
            self.homes.push((class, 0));
        }
        self.classes.iter_mut().filter(|class| class.count > 0).for_each(SizeClass::prepare);
        for (&(centre, _), (class, bin)) in circles.iter().zip(&mut self.homes) {
            let class = &mut self.classes[*class as usize];
            let ([column, row], [columns, rows]) = (class.bin_at(centre), class.size);
            *bin = (row & (rows - 1)) * columns + (column & (columns - 1));
            class.starts[*bin as usize] += 1;
        }
        for class in self.classes.iter_mut().filter(|class| class.count > 0) {
            let mut end = 0;
            for start in &mut class.starts {
                end += *start;
                *start = end;
            }
        }
        for (index, (&(centre, _), &(class, bin))) in circles.iter().zip(&self.homes).enumerate() {
            let class = &mut self.classes[class as usize];
            class.starts[bin as usize] -= 1;
            let at = class.starts[bin as usize] as usize;
            (class.xs[at], class.ys[at], class.indices[at]) = (centre.x, centre.y, index as u32);
        }
    }

    /// Visits the index of each circle that would come within `reach` of `centre` if its radius
    /// were multiplied by `growth`, and of some that are farther away, until `visit` returns false.
    #[inline(always)]
    pub fn each_near(
        &self,
        centre: Vector,
        reach: f32,
        growth: f32,
        mut visit: impl FnMut(usize) -> bool,
    ) {
        for class in self.classes.iter().filter(|class| class.count > 0) {
            let reach = reach + growth * class.radius;
            let corner = Vector::new(reach, reach);
            let ([left, top], [right, bottom]) =
                (class.bin_at(centre - corner), class.bin_at(centre + corner));
            let [columns, rows] = class.size;
            let (first, width) = (left & (columns - 1), (right - left).min(columns - 1) + 1);
            let (mut from, mut to) = (first, (first + width).min(columns));
            // The second round takes the columns that wrap around.
            loop {
                for row in top..top + (bottom - top).min(rows - 1) + 1 {
                    let row = (row & (rows - 1)) * columns;
                    let mut at = class.starts[(row + from) as usize] as usize;
                    let end = class.starts[(row + to) as usize] as usize;
                    while at < end {
                        let mut near =
                            class.near(at, centre, reach) & ((1 << (end - at).min(8)) - 1);
                        while near != 0 {
                            if !visit(class.indices[at + near.trailing_zeros() as usize] as usize) {
                                return;
                            }
                            near &= near - 1;
                        }
                        at += 2 * LANES;
                    }
                }
                if from == 0 || first + width <= columns {
                    break;
                }
                (from, to) = (0, first + width - columns);
            }
        }
    }
}

impl SizeClass {
    #[inline]
    fn include(&mut self, centre: Vector, radius: f32) {
        if self.count == 0 {
            (self.low, self.high, self.radius) = (centre, centre, radius);
        }
        self.count += 1;
        self.radius = max(self.radius, radius);
        self.low = Vector::new(min(self.low.x, centre.x), min(self.low.y, centre.y));
        self.high = Vector::new(max(self.high.x, centre.x), max(self.high.y, centre.y));
    }

    fn prepare(&mut self) {
        self.bins_per_length = 1.0 / (SIDE * self.radius);
        self.size = self.bin_at(self.high).map(|last| (last + 1).next_power_of_two());
        while u64::from(self.size[0]) * u64::from(self.size[1]) > 8 * self.count as u64 {
            self.size[usize::from(self.size[1] > self.size[0])] /= 2;
        }
        self.starts.clear();
        self.starts.resize((self.size[0] * self.size[1]) as usize + 1, 0);
        self.xs.resize(self.count + 2 * LANES, 0.0);
        self.ys.resize(self.count + 2 * LANES, 0.0);
        self.indices.resize(self.count, 0);
    }

    /// The column and the row of a position, before they wrap around.
    #[inline(always)]
    fn bin_at(&self, position: Vector) -> [u32; 2] {
        let bin = (position - self.low) * self.bins_per_length;
        let whole = |part| min(max(part, 0.0), 1e9) as i32 as u32;
        [whole(bin.x), whole(bin.y)]
    }

    /// A bit for each of the eight circles from `at` on whose centre is within `reach`.
    #[inline(always)]
    fn near(&self, at: usize, centre: Vector, reach: f32) -> u32 {
        let (xs, ys) = (&self.xs[at..at + 2 * LANES], &self.ys[at..at + 2 * LANES]);
        let half = |half: usize| {
            let x = f32x4::from(xs.as_chunks::<LANES>().0[half]) - centre.x;
            let y = f32x4::from(ys.as_chunks::<LANES>().0[half]) - centre.y;
            (x * x + y * y).simd_le(f32x4::splat(reach * reach)).to_bitmask()
        };
        half(0) | half(1) << LANES
    }
}
