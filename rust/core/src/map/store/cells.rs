//! The sections that hold a value for each cell.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Result;
use crate::base::file_header::{MISFIT, append, inflate, take};
use crate::base::memory;
use crate::geometry::Size;
use crate::grid::{BitGrid, Grid, Plane, TILE, Value, index_in_tile, parts_by_tile};

pub(super) fn write_solids(grid: &Grid) -> Result<Vec<u8>> {
    let Size { width, height } = grid.size();
    let row_bytes = (width as usize).div_ceil(8);
    let mut bytes = memory::zeroed(row_bytes * height as usize)?;
    for (y, row) in (0..height).zip(bytes.chunks_mut(row_bytes.max(1))) {
        for (index, bytes) in row.chunks_mut(8).enumerate() {
            let inside = crate::base::bits::up_to((width as usize - 64 * index).min(64) - 1);
            let word = grid.solid().rows().word(y, index) & inside;
            bytes.copy_from_slice(&word.to_le_bytes()[..bytes.len()]);
        }
    }
    Ok(bytes)
}

pub(super) fn read_solids(size: Size, deflated: &[u8]) -> Result<BitGrid> {
    let (row_bytes, height) = ((size.width as usize).div_ceil(8), size.height as usize);
    let bytes = inflate(deflated, row_bytes * height)?;
    if bytes.len() != row_bytes * height {
        return Err(MISFIT);
    }
    let mut rows = memory::zeroed::<u64>(row_bytes.div_ceil(8) * height)?;
    for (word, bytes) in
        rows.iter_mut().zip(bytes.chunks(row_bytes.max(1)).flat_map(|row| row.chunks(8)))
    {
        *word = bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
    }
    BitGrid::from_rows(size, &rows)
}

/// Run-length encodes each tile as pairs of a count and a value. Returns no bytes if `is_plain`.
pub(super) fn write_plane<T: Value + Serialize>(
    size: Size,
    plane: &Plane<T>,
    is_plain: bool,
) -> Result<Vec<u8>> {
    let (mut bytes, mut square) = (Vec::new(), Vec::new());
    for (corner, part) in parts_by_tile(&size.window()).take_while(|_| !is_plain) {
        square.clear();
        for row in plane.tile_at(corner).chunks(TILE).take(part.rows.len()) {
            square.extend_from_slice(&row[..part.columns.len()]);
        }
        bytes.try_reserve(7 * square.len())?;
        for run in square.chunk_by(|a, b| bytemuck::bytes_of(a) == bytemuck::bytes_of(b)) {
            append(&mut bytes, &(run.len() as u16, run[0]))?;
        }
    }
    Ok(bytes)
}

pub(super) fn read_plane<T: Value + DeserializeOwned>(
    size: Size,
    deflated: &[u8],
    check: fn(T) -> Result<T>,
) -> Result<Plane<T>> {
    let bytes = inflate(deflated, (2 + size_of::<T>()) * size.area())?;
    let mut rest = &bytes[..];
    let plane = Plane::from_tiles(size, |part, tile| {
        let mut cells = part.cells();
        while cells.len() > 0 {
            let (count, value) = take::<(u16, T)>(&mut rest).map_err(|_| MISFIT)?;
            if !(1..=cells.len()).contains(&count.into()) {
                return Err(MISFIT);
            }
            check(value)?;
            cells.by_ref().take(count.into()).for_each(|cell| tile[index_in_tile(cell)] = value);
        }
        Ok(())
    })?;
    if rest.is_empty() { Ok(plane) } else { Err(MISFIT) }
}
