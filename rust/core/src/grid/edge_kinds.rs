//! The kind of each thin wall. An agent has a cost for each kind.

use super::{EDGES, Plane};
use crate::Result;
use crate::base::bits::set_bits;
use crate::base::check_range;
use crate::geometry::{LocalCell, Size};

/// The number of kinds of thin wall, and of link.
pub(crate) const KINDS: usize = 32;

pub(crate) fn check_kind(kind: u8) -> Result<usize> {
    check_range("kind", kind.into(), 0, KINDS as i64 - 1).map(|()| kind.into())
}

/// For each kind from 1 up to the highest that was used, the [edge bits](super::edge_bit) of its
/// walls. Each of these bits is also set in the cell's marks. Any other wall is of kind 0.
#[derive(Clone, Default)]
pub(crate) struct EdgeKinds(pub Vec<Plane<u32>>);

impl EdgeKinds {
    /// The kind of the wall with these edge bits.
    pub fn get(&self, cell: LocalCell, bits: u32) -> usize {
        self.0.iter().position(|plane| plane.get(cell) & bits != 0).map_or(0, |index| index + 1)
    }

    pub fn set(&mut self, size: Size, cell: LocalCell, bits: u32, kind: usize) -> Result<()> {
        self.0.resize(self.0.len().max(kind), Plane::new(size));
        for (plane, _) in self.0.iter_mut().zip(1..).filter(|&(_, own)| own != kind) {
            plane.set(cell, plane.get(cell) & !bits)?;
        }
        match self.0.get_mut(kind.wrapping_sub(1)) {
            Some(plane) => plane.set(cell, plane.get(cell) | bits),
            None => Ok(()),
        }
    }

    /// The edge bits in a cell's marks whose walls are of one of these kinds.
    #[inline]
    pub fn among(&self, cell: LocalCell, marks: u32, kinds: u32) -> u32 {
        let walls = marks & EDGES;
        if kinds == 0 || walls == 0 {
            return 0;
        }
        // Kind 0 has no plane, so a set that includes it is found from the kinds that it lacks.
        let has_plain = kinds & 1 != 0;
        let listed = self.planes(if has_plain { !kinds } else { kinds });
        let listed = listed.fold(0, |bits, plane| bits | plane.get(cell));
        if has_plain { walls & !listed } else { listed }
    }

    /// The number of walls that are of one of these kinds. Each direction counts separately.
    pub fn count(&self, marks: &Plane<u32>, kinds: u32) -> usize {
        let listed = |kinds| self.planes(kinds).map(|plane| plane.count(EDGES)).sum::<usize>();
        if kinds & 1 != 0 { marks.count(EDGES) - listed(!kinds) } else { listed(kinds) }
    }

    fn planes(&self, kinds: u32) -> impl Iterator<Item = &Plane<u32>> {
        set_bits((kinds >> 1).into()).map_while(|index| self.0.get(index))
    }

    /// A fast check. True means that the kinds are equal; false proves nothing.
    #[inline]
    pub fn is_copy_of(&self, other: &Self) -> bool {
        self.0.len() == other.0.len() && self.0.iter().zip(&other.0).all(|(a, b)| a.is_copy_of(b))
    }

    /// Like [`Plane::differences`], for the planes of all kinds.
    pub fn differences(
        &self,
        other: &Self,
        size: Size,
        mut note: impl FnMut(LocalCell, u32) -> Option<()>,
    ) -> Option<()> {
        let empty = Plane::new(size);
        (0..self.0.len().max(other.0.len())).try_for_each(|index| {
            let [own, other] = [self, other].map(|kinds| kinds.0.get(index).unwrap_or(&empty));
            own.differences(other, |a, b| a != b, &mut note)
        })
    }

    /// Whether each listed wall is in `marks`, and has only one kind.
    pub fn agrees_with(&self, marks: &Plane<u32>, size: Size) -> bool {
        let is_clean = |own: &Plane<u32>, other, is_faulty: fn(u32, u32) -> bool| {
            own.differences(other, is_faulty, |_, bits| (bits == 0).then_some(())).is_some()
        };
        // Equal rows are skipped by the comparison, so overlaps are looked for cell by cell.
        let has_own_kind = |(index, plane): (usize, &Plane<u32>)| {
            let note = |first: LocalCell, bits: u32| {
                let mut cells = set_bits(bits.into()).map(|x| first + LocalCell::new(x as i32, 0));
                cells.all(|cell| self.get(cell, plane.get(cell)) == index + 1).then_some(())
            };
            plane.differences(&Plane::new(size), |bits, _| bits != 0, note).is_some()
        };
        self.0.iter().all(|plane| {
            plane.present() & !EDGES == 0 && is_clean(plane, marks, |own, marks| own & !marks != 0)
        }) && self.0.iter().enumerate().all(has_own_kind)
    }
}
