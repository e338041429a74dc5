//! Thin walls, which block the step between two neighbours, and their kinds.

use super::put_bits;
use crate::geometry::{Cell, LocalCell};
use crate::grid::{check_kind, edge_bit};
use crate::{Error, Map, Result};

impl Map {
    /// Whether the step from one cell to a neighbour is blocked.
    pub fn is_edge_blocked(&self, from: Cell, to: Cell) -> Result<bool> {
        self.has_mark(from, self.edge_bits(from, to)?)
    }

    /// Blocks or unblocks the step from one cell to a neighbour and, unless `one_way`, the step
    /// back. The new thin wall is of kind 0.
    pub fn set_edge_blocked(
        &mut self,
        from: Cell,
        to: Cell,
        is_blocked: bool,
        one_way: bool,
    ) -> Result<()> {
        self.set_edge(from, to, is_blocked.then_some(0), one_way)
    }

    /// The kind of the thin wall that blocks the step from one cell to a neighbour, if there is one.
    pub fn edge_kind(&self, from: Cell, to: Cell) -> Result<Option<u8>> {
        let (bits, cell) = (self.edge_bits(from, to)?, self.region().to_local(from)?);
        Ok(self.kind_at(cell, bits).map(|kind| kind as u8))
    }

    /// Like [`set_edge_blocked`](Self::set_edge_blocked), for a thin wall of a kind from 0 to 31.
    /// Each agent has a [cost](crate::Agent::edge_cost) for each kind.
    pub fn set_edge_kind(&mut self, from: Cell, to: Cell, kind: u8, one_way: bool) -> Result<()> {
        self.set_edge(from, to, Some(check_kind(kind)?), one_way)
    }

    fn set_edge(&mut self, from: Cell, to: Cell, kind: Option<usize>, one_way: bool) -> Result<()> {
        let side =
            |from, to| Result::Ok((self.edge_bits(from, to)?, self.region().to_local(from)?));
        let sides = [side(from, to)?, side(to, from)?];
        let sides = &sides[..if one_way { 1 } else { 2 }];
        let old = [0, sides.len() - 1].map(|index| self.kind_at(sides[index].1, sides[index].0));
        let mut put = |kinds: [Option<usize>; 2]| {
            let mut sides = sides.iter().zip(kinds);
            sides.try_for_each(|(&(bits, cell), kind)| self.put_wall(cell, bits, kind))
        };
        put([kind; 2]).inspect_err(|_| _ = put(old))
    }

    fn kind_at(&self, cell: LocalCell, bits: u32) -> Option<usize> {
        let overlay = &self.state().overlay;
        (overlay.marks.get(cell) & bits != 0).then(|| overlay.edge_kinds.get(cell, bits))
    }

    /// A wall has a kind only while it is marked, even if memory runs out half way.
    fn put_wall(&mut self, cell: LocalCell, bits: u32, kind: Option<usize>) -> Result<()> {
        let (size, overlay) = (self.region().size(), &mut self.edit().overlay);
        if kind.is_some() {
            put_bits(&mut overlay.marks, cell, bits, true)?;
        }
        overlay.edge_kinds.set(size, cell, bits, kind.unwrap_or(0))?;
        put_bits(&mut overlay.marks, cell, bits, kind.is_some())
    }

    fn edge_bits(&self, from: Cell, to: Cell) -> Result<u32> {
        let (lattice, start, end) =
            (self.state().lattice(), self.region().to_local(from)?, self.region().to_local(to)?);
        let bits = lattice
            .directions_to(start, end)
            .map(|direction| edge_bit(lattice.beside(start, direction) - start));
        Some(bits.sum())
            .filter(|&bits| bits != 0 && from != to)
            .ok_or(Error::NotNeighbours(from, to))
    }
}
