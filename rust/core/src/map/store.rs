//! The stored format, which `docs/format.md` describes.

use serde::{Deserialize, Serialize};

use super::Map;
use crate::geometry::{CellShape, Layout, Region, Size};
use crate::grid::{BitGrid, Grid, TILE, Weights, check_weight, parts_by_tile, place_in_tile};
use crate::{DiagonalMode, Error, Result, memory};

const MAGIC: [u8; 4] = *b"FGRD";
const VERSION: u16 = 1;
const SHAPES: [CellShape; 3] =
    [CellShape::Square, CellShape::IsometricRight, CellShape::IsometricDown];

/// The tags of sections. A section that would hold only defaults is left out.
const SOLIDS: u8 = 1;
const WEIGHTS: u8 = 2;

#[derive(Serialize, Deserialize)]
struct Head {
    region: [i32; 4],
    cell_size: [f32; 2],
    offset: [f32; 2],
    shape: u8,
    diagonal_mode: u8,
}

/// A tag and deflated bytes.
type Section<'a> = (u8, &'a [u8]);

impl Map {
    /// The map as compact bytes, the same on every platform. Baked tables are not part of them.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let (Region { x, y, width, height }, layout) = (self.region(), self.layout());
        let head = Head {
            region: [x, y, width, height],
            cell_size: layout.cell_size,
            offset: layout.offset,
            shape: layout.shape as u8,
            diagonal_mode: self.diagonal_mode() as u8,
        };
        let mut bytes = [&MAGIC[..], &VERSION.to_le_bytes()].concat();
        append(&mut bytes, &head)?;
        let grid = &self.state().grid;
        for (tag, plain) in [(SOLIDS, write_solids(grid)?), (WEIGHTS, write_weights(grid)?)] {
            if plain.iter().any(|&byte| byte != 0) {
                append(&mut bytes, &(tag, &miniz_oxide::deflate::compress_to_vec(&plain, 6)[..]))?;
            }
        }
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        Ok(bytes)
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote, in this release or an earlier one.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (head, mut rest) = take::<Head>(unwrap(bytes)?)?;
        let [x, y, width, height] = head.region;
        let region = Region::new(x, y, width, height);
        region.check_limits()?;
        let shape = *SHAPES
            .get(usize::from(head.shape))
            .ok_or(Error::Damaged("it has an unknown cell shape"))?;
        let mode = DiagonalMode::ALL.get(usize::from(head.diagonal_mode));
        let mut map = Self::default();
        map.set_diagonal_mode(*mode.ok_or(Error::Damaged("it has an unknown diagonal mode"))?);
        // Unchecked, since the map of a drop-in grid can have any layout that the engine takes.
        map.edit().layout = Layout { shape, cell_size: head.cell_size, offset: head.offset };

        let (size, mut solid, mut weights) = (region.size(), None, None);
        while !rest.is_empty() {
            let ((tag, deflated), after) = take::<Section>(rest)?;
            match tag {
                SOLIDS if solid.is_none() => solid = Some(read_solids(size, deflated)?),
                WEIGHTS if weights.is_none() => weights = Some(read_weights(size, deflated)?),
                _ => return Err(Error::Damaged("it has an unknown or repeated section")),
            }
            rest = after;
        }
        let solid = solid.map_or_else(|| BitGrid::new(size), Ok)?;
        map.edit()
            .replace_cells(region, Grid::from_parts(solid, weights.unwrap_or(Weights::new(size))));
        Ok(map)
    }
}

/// What lies between the version and the checksum, once both have been checked.
fn unwrap(bytes: &[u8]) -> Result<&[u8]> {
    const CUT_SHORT: Error = Error::Damaged("it is cut short");
    let rest = bytes.strip_prefix(&MAGIC).ok_or(if MAGIC.starts_with(bytes) {
        CUT_SHORT
    } else {
        Error::NotAMap
    })?;
    let (version, rest) = rest.split_first_chunk().ok_or(CUT_SHORT)?;
    let (body, checksum) = rest.split_last_chunk().ok_or(CUT_SHORT)?;
    match u16::from_le_bytes(*version) {
        found if found > VERSION => Err(Error::NewerFormat { found, known: VERSION }),
        VERSION if crc32fast::hash(&bytes[..bytes.len() - 4]) == u32::from_le_bytes(*checksum) => {
            Ok(body)
        }
        _ => Err(Error::Damaged("its checksum is wrong, so it was cut short or altered")),
    }
}

fn append(bytes: &mut Vec<u8>, value: &impl Serialize) -> Result<()> {
    *bytes = postcard::to_extend(value, std::mem::take(bytes)).map_err(|_| Error::OutOfMemory)?;
    Ok(())
}

fn take<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<(T, &'a [u8])> {
    postcard::take_from_bytes(bytes).map_err(|_| Error::Damaged("it ends in the middle of a value"))
}

const MISFIT: Error = Error::Damaged("its cells do not fit its region");

/// Memory is taken as bytes come out, never on the word of the header.
fn inflate(deflated: &[u8], most: usize) -> Result<Vec<u8>> {
    miniz_oxide::inflate::decompress_to_vec_with_limit(deflated, most).map_err(|_| MISFIT)
}

fn write_solids(grid: &Grid) -> Result<Vec<u8>> {
    let Size { width, height } = grid.size();
    let row_bytes = (width as usize).div_ceil(8);
    let mut bytes = memory::zeroed(row_bytes * height as usize)?;
    for (y, row) in (0..height).zip(bytes.chunks_mut(row_bytes.max(1))) {
        for (index, bytes) in row.chunks_mut(8).enumerate() {
            let inside = crate::bit_tricks::up_to((width as usize - 64 * index).min(64) - 1);
            let word = grid.solid().rows().word(y, index) & inside;
            bytes.copy_from_slice(&word.to_le_bytes()[..bytes.len()]);
        }
    }
    Ok(bytes)
}

fn read_solids(size: Size, deflated: &[u8]) -> Result<BitGrid> {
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

/// A count of cells in one square, and their weight.
type Run = (u16, f32);

fn write_weights(grid: &Grid) -> Result<Vec<u8>> {
    let (mut bytes, mut square) = (Vec::new(), Vec::new());
    for (corner, part) in
        parts_by_tile(&grid.size().window()).take_while(|_| grid.weights().census().is_some())
    {
        square.clear();
        for row in grid.weights().tile_at(corner).chunks(TILE).take(part.rows.len()) {
            square.extend_from_slice(&row[..part.columns.len()]);
        }
        bytes.try_reserve(6 * square.len())?;
        for run in square.chunk_by(|a, b| a.to_bits() == b.to_bits()) {
            append(&mut bytes, &(run.len() as u16, run[0]))?;
        }
    }
    Ok(bytes)
}

fn read_weights(size: Size, deflated: &[u8]) -> Result<Weights> {
    let bytes = inflate(deflated, 5 * size.cells())?;
    let mut rest = &bytes[..];
    let weights = Weights::from_tiles(size, |part, tile| {
        let mut spots = part.spots();
        while spots.len() > 0 {
            let ((count, weight), after) = take::<Run>(rest).map_err(|_| MISFIT)?;
            if !(1..=spots.len()).contains(&count.into()) {
                return Err(MISFIT);
            }
            check_weight(weight)?;
            spots.by_ref().take(count.into()).for_each(|spot| tile[place_in_tile(spot)] = weight);
            rest = after;
        }
        Ok(())
    })?;
    if rest.is_empty() { Ok(weights) } else { Err(MISFIT) }
}
