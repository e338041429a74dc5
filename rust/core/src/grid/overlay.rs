//! The terrain, layers, marks (blocked edges, stop cells and crossings), opacity and height of each
//! cell.

use super::plane::{Plane, Tile, Value};
use super::{EdgeKinds, Height};
use crate::Result;
use crate::base::bits::{put_bit, set_bits};
use crate::geometry::{LocalCell, Size, Window};

/// The bits of a cell's marks. The lowest 25 block steps; see [`edge_bit`].
pub(crate) const EDGES: u32 = (1 << 25) - 1;
pub(crate) const STOP: u32 = 1 << 25;
pub(crate) const CROSSING: u32 = 1 << 26;

/// The mark that blocks the step to a cell up to two away. Marks use offsets rather than
/// directions, so they separate the same two cells on any tiling.
#[inline]
pub(crate) fn edge_bit(offset: LocalCell) -> u32 {
    1 << (12 + 5 * offset.y + offset.x)
}

#[derive(Clone, Default)]
pub(crate) struct Overlay {
    pub terrain: Plane<u8>,
    /// A bit for each layer.
    pub layers: Plane<u32>,
    pub marks: Plane<u32>,
    /// See [`OpaqueCells`](super::OpaqueCells).
    pub opacity: Plane<u8>,
    pub edge_kinds: EdgeKinds,
    pub heights: Plane<Height>,
    /// The [class](super::slope_class) of each cell's slope. It follows from the heights and from
    /// which cells are neighbours.
    pub slopes: Plane<u8>,
}

impl Overlay {
    pub fn new(size: Size) -> Self {
        Self {
            terrain: Plane::new(size),
            layers: Plane::new(size),
            marks: Plane::new(size),
            opacity: Plane::new(size),
            edge_kinds: EdgeKinds::default(),
            heights: Plane::new(size),
            slopes: Plane::new(size),
        }
    }

    /// Like [`Plane::moved`]. A blocked edge is kept if both its cells are. An edge that wraps
    /// around the map is kept along each axis for which `is_unchanged` is set. The slopes are left
    /// empty.
    pub fn moved(
        &self,
        size: Size,
        kept: &Window,
        shift: LocalCell,
        is_unchanged: [bool; 2],
    ) -> Result<Self> {
        let is_kept = |cell: LocalCell| {
            (is_unchanged[0] || kept.columns.contains(&cell.x))
                && (is_unchanged[1] || kept.rows.contains(&cell.y))
        };
        let without_loose_edges = |cell: LocalCell, marks: u32| {
            let leads_out = |&bit: &usize| {
                !is_kept(cell + LocalCell::new(bit as i32 % 5 - 2, bit as i32 / 5 - 2))
            };
            set_bits((marks & EDGES).into())
                .filter(leads_out)
                .fold(marks, |marks, bit| marks ^ 1 << bit)
        };
        let kinds = self.edge_kinds.0.iter();
        let kinds = kinds.map(|plane| plane.moved(size, kept, shift, without_loose_edges));
        Ok(Self {
            edge_kinds: EdgeKinds(kinds.collect::<Result<_>>()?),
            heights: self.heights.moved(size, kept, shift, |_, height| height)?,
            slopes: Plane::new(size),
            terrain: self.terrain.moved(size, kept, shift, |_, terrain| terrain)?,
            layers: self.layers.moved(size, kept, shift, |_, layers| layers)?,
            marks: self.marks.moved(size, kept, shift, without_loose_edges)?,
            opacity: self.opacity.moved(size, kept, shift, |_, opacity| opacity)?,
        })
    }

    /// A bit for each kind of terrain that the map has. Kind 0 always counts.
    #[inline]
    pub fn kinds(&self) -> [u64; 4] {
        let [first, b, c, d] = self.terrain.tally().map_or([0; 4], |kinds| kinds.present);
        [first | 1, b, c, d]
    }
}

impl Plane<u8> {
    /// Whether any cell has a value other than 0.
    #[inline]
    pub fn has_values(&self) -> bool {
        self.tally().is_some_and(|values| values.present != [0; 4])
    }

    /// How many cells have a value above `value`.
    #[inline]
    pub fn count_above(&self, value: u8) -> usize {
        let above = |values: &Counts<256, 4>| values.counts[usize::from(value) + 1..].iter().sum();
        self.tally().map_or(0u32, above) as usize
    }
}

impl Plane<u32> {
    /// How many of these bits are set, over all cells.
    pub fn count(&self, bits: u32) -> usize {
        let counts = |tally: &Counts<32, 1>| {
            set_bits((bits & self.present()).into()).map(|bit| tally.counts[bit] as usize).sum()
        };
        self.tally().map_or(0, counts)
    }

    /// The bits that some cell has.
    #[inline]
    pub fn present(&self) -> u32 {
        self.tally().map_or(0, |bits| bits.present[0] as u32)
    }
}

/// How many cells are of each class, and a bit for each class that has any.
#[derive(Clone)]
pub(crate) struct Counts<const CLASSES: usize, const WORDS: usize> {
    pub(super) counts: [u32; CLASSES],
    pub(super) present: [u64; WORDS],
}

impl<const CLASSES: usize, const WORDS: usize> Default for Counts<CLASSES, WORDS> {
    fn default() -> Self {
        Self { counts: [0; _], present: [0; _] }
    }
}

impl<const CLASSES: usize, const WORDS: usize> Counts<CLASSES, WORDS> {
    #[inline]
    pub(super) fn record(&mut self, class: usize, change: i32) {
        self.counts[class] = self.counts[class].wrapping_add_signed(change);
        put_bit(&mut self.present, class, self.counts[class] > 0);
    }

    pub fn total(&self) -> usize {
        self.counts.iter().map(|&count| count as usize).sum()
    }
}

impl Value for u8 {
    type Tally = Counts<256, 4>;

    #[inline]
    fn plain() -> &'static Tile<u8> {
        static PLAIN: Tile<u8> = [0; _];
        &PLAIN
    }

    #[inline]
    fn record(self, tally: &mut Counts<256, 4>, change: i32) {
        if self != 0 {
            tally.record(self.into(), change);
        }
    }
}

impl Value for u32 {
    type Tally = Counts<32, 1>;

    #[inline]
    fn plain() -> &'static Tile<u32> {
        static PLAIN: Tile<u32> = [0; _];
        &PLAIN
    }

    #[inline]
    fn record(self, tally: &mut Counts<32, 1>, change: i32) {
        set_bits(self.into()).for_each(|bit| tally.record(bit, change));
    }
}
