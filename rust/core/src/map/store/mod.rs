//! The stored format, which `docs/reference/stored-formats.md` describes.

mod cells;
mod links;

use cells::{read_plane, read_solids, write_plane, write_solids};
use serde::{Deserialize, Serialize};

use super::Map;
use crate::base::file_header::{append, check_end, inflate, take, unwrap, wrap};
use crate::geometry::{
    CellShape, DiagonalCost, Layout, Region, TileLayout, TileOffsetAxis, TileShape, Tiling,
};
use crate::grid::{
    BitGrid, CROSSING, EDGES, EdgeKinds, Grid, Height, KINDS, OPAQUE, Overlay, Plane, STOP,
    TRANSPARENT, Weights, check_weight,
};
use crate::{DiagonalMode, Error, Links, Result};

const MAGIC: [u8; 4] = *b"FGRD";

/// The tags of sections. A section that would hold only defaults is left out.
const SOLIDS: u8 = 1;
const WEIGHTS: u8 = 2;
const TERRAIN: u8 = 3;
const LAYERS: u8 = 4;
const MARKS: u8 = 5;
const RULES: u8 = 6;
const OPACITY: u8 = 7;
const HEIGHTS: u8 = 8;
const DIAGONAL_COST: u8 = 9;
const LINK_KINDS: u8 = 10;
/// The thin walls of kind 1. Each further kind has the next tag.
const EDGE_KINDS: u8 = 11;
const LAST_TAG: u8 = EDGE_KINDS + KINDS as u8 - 2;

/// The last tag of each version, from version 1. A map is written in the oldest version that has
/// all its sections.
const LAST_TAGS: [u8; 3] = [WEIGHTS, RULES, LAST_TAG];

/// An upper bound on the size of the rules section, with the most links and the longest names.
const MAX_RULE_BYTES: usize = 4 << 20;

#[derive(Serialize, Deserialize)]
struct Header {
    region: [i32; 4],
    cell_size: [f32; 2],
    offset: [f32; 2],
    shape: u8,
    diagonal_mode: u8,
}

/// The start of the rules section. The links follow it.
#[derive(Serialize, Deserialize)]
struct Rules<'a> {
    tiling: [u8; 3],
    wraps: [bool; 2],
    #[serde(borrow)]
    layer_names: [&'a str; 32],
}

fn choice<T: Copy>(choices: &[T], number: u8, problem: &'static str) -> Result<T> {
    choices.get(usize::from(number)).copied().ok_or(Error::Damaged(problem))
}

fn check_marks(marks: u32) -> Result<u32> {
    if marks & !(EDGES | STOP | CROSSING) == 0 {
        Ok(marks)
    } else {
        Err(Error::Damaged("it has an unknown mark"))
    }
}

fn check_opacity(byte: u8) -> Result<u8> {
    choice(&[0, OPAQUE, TRANSPARENT], byte, "it has an unknown opacity")
}

impl Map {
    /// The map as compact bytes, the same on every platform. Baked tables are not part of them.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let (Region { x, y, width, height }, layout) = (self.region(), self.layout());
        let header = Header {
            region: [x, y, width, height],
            cell_size: layout.cell_size,
            offset: layout.offset,
            shape: layout.shape as u8,
            diagonal_mode: self.diagonal_mode() as u8,
        };
        let (mut body, mut version) = (Vec::new(), 1);
        append(&mut body, &header)?;
        let (grid, overlay, size) =
            (&self.plain().grid, &self.state().overlay, self.region().size());
        for tag in SOLIDS..=LAST_TAG {
            let plain = match tag {
                SOLIDS => write_solids(grid),
                WEIGHTS => write_plane(size, grid.weights(), grid.weights().histogram().is_none()),
                TERRAIN => write_plane(size, &overlay.terrain, !overlay.terrain.has_values()),
                LAYERS => write_plane(size, &overlay.layers, overlay.layers.present() == 0),
                MARKS => write_plane(size, &overlay.marks, overlay.marks.present() == 0),
                RULES => self.write_rules(),
                OPACITY => write_plane(size, &overlay.opacity, !overlay.opacity.has_values()),
                HEIGHTS => write_plane(size, &overlay.heights, overlay.heights.is_flat()),
                DIAGONAL_COST if self.plain().diagonal == DiagonalCost::SQRT_2 => continue,
                DIAGONAL_COST => Ok(self.diagonal_cost().to_le_bytes().into()),
                LINK_KINDS => Ok(self.links().kinds()),
                _ => match overlay.edge_kinds.0.get(usize::from(tag - EDGE_KINDS)) {
                    Some(walls) => write_plane(size, walls, walls.present() == 0),
                    None => continue,
                },
            }?;
            if plain.iter().any(|&byte| byte != 0) {
                append(&mut body, &(tag, &miniz_oxide::deflate::compress_to_vec(&plain, 6)[..]))?;
                version = 1 + LAST_TAGS.partition_point(|&last| last < tag) as u16;
            }
        }
        Ok(wrap(MAGIC, version, &body))
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote, in this release or an earlier one.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (version, mut rest) = unwrap(MAGIC, LAST_TAGS.len() as u16, bytes)?;
        let header = take::<Header>(&mut rest)?;
        let [x, y, width, height] = header.region;
        let region = Region::new(x, y, width, height);
        region.check_limits()?;
        let shapes = [CellShape::Square, CellShape::IsometricRight, CellShape::IsometricDown];
        let shape = choice(&shapes, header.shape, "it has an unknown cell shape")?;
        let mut map = Self::default();
        map.set_diagonal_mode(choice(
            &DiagonalMode::ALL,
            header.diagonal_mode,
            "it has an unknown diagonal mode",
        )?);
        // The layout is not checked, because a drop-in grid can have any layout that the engine
        // accepts.
        map.edit().layout = Layout {
            shape,
            cell_size: header.cell_size,
            offset: header.offset,
            ..Layout::default()
        };

        let (size, mut sections) = (region.size(), [None; LAST_TAG as usize + 1]);
        while !rest.is_empty() {
            let (tag, deflated) = take::<(u8, &[u8])>(&mut rest)?;
            let is_known = (SOLIDS..=LAST_TAGS[usize::from(version) - 1]).contains(&tag);
            if !is_known || sections[usize::from(tag)].replace(deflated).is_some() {
                return Err(Error::Damaged("it has an unknown or repeated section"));
            }
        }
        let [
            _,
            solids,
            weights,
            terrain,
            layers,
            marks,
            rules,
            opacity,
            heights,
            diagonal_cost,
            link_kinds,
            edge_kinds @ ..,
        ] = sections;
        let solids = solids.map_or_else(|| BitGrid::new(size), |bytes| read_solids(size, bytes))?;
        let weights = weights
            .map_or(Ok(Weights::new(size)), |bytes| read_plane(size, bytes, check_weight))?;
        map.edit().replace_cells(region, Grid::from_parts(solids, weights));
        let plain = Overlay::new(size);
        map.edit().overlay = Overlay {
            terrain: terrain.map_or(Ok(plain.terrain), |bytes| read_plane(size, bytes, Ok))?,
            layers: layers.map_or(Ok(plain.layers), |bytes| read_plane(size, bytes, Ok))?,
            marks: marks.map_or(Ok(plain.marks), |bytes| read_plane(size, bytes, check_marks))?,
            opacity: opacity
                .map_or(Ok(plain.opacity), |bytes| read_plane(size, bytes, check_opacity))?,
            ..plain
        };
        map.read_edge_kinds(&edge_kinds)?;
        let link_kinds = link_kinds.map(|bytes| inflate(bytes, Links::MAX_COUNT)).transpose()?;
        if let Some(bytes) = rules {
            map.read_rules(&inflate(bytes, MAX_RULE_BYTES)?, link_kinds.as_deref())?;
        }
        if let Some(bytes) = heights {
            map.replace_heights(read_plane(size, bytes, |height: Height| Height::new(height.0))?)?;
        }
        if let Some(bytes) = diagonal_cost {
            let mut rest = &inflate(bytes, size_of::<f64>())?[..];
            map.set_diagonal_cost(take(&mut rest)?).and(check_end(rest))?;
        }
        Ok(map)
    }

    fn read_edge_kinds(&mut self, sections: &[Option<&[u8]>]) -> Result<()> {
        let (size, overlay) = (self.region().size(), &mut self.edit().overlay);
        let count = sections.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        let planes = sections[..count].iter().map(|section| {
            section.map_or(Ok(Plane::new(size)), |bytes| read_plane(size, bytes, Ok))
        });
        overlay.edge_kinds = EdgeKinds(planes.collect::<Result<_>>()?);
        match overlay.edge_kinds.agrees_with(&overlay.marks, size) {
            true => Ok(()),
            false => Err(Error::Damaged("its thin walls and their kinds do not match")),
        }
    }

    fn write_rules(&self) -> Result<Vec<u8>> {
        let (Tiling { shape, layout, offset_axis }, mut bytes) = (self.layout().tiling, Vec::new());
        let rules = Rules {
            tiling: [shape as u8, layout as u8, offset_axis as u8],
            wraps: self.wraps(),
            layer_names: std::array::from_fn(|index| {
                self.layer_name(index as u8 + 1).unwrap_or_default()
            }),
        };
        append(&mut bytes, &rules)?;
        self.links().write(&mut bytes).map(|()| bytes)
    }

    fn read_rules(&mut self, mut bytes: &[u8], link_kinds: Option<&[u8]>) -> Result<()> {
        use TileLayout::{
            DiamondDown, DiamondRight, Stacked, StackedOffset, StairsDown, StairsRight,
        };
        const PROBLEM: &str = "it has an unknown tiling";
        let Rules { tiling: [shape, layout, axis], wraps, layer_names } = take(&mut bytes)?;
        let shapes = [
            TileShape::Square,
            TileShape::Isometric,
            TileShape::HalfOffsetSquare,
            TileShape::Hexagon,
        ];
        let layouts = [Stacked, StackedOffset, StairsRight, StairsDown, DiamondRight, DiamondDown];
        self.edit().layout.tiling = Tiling {
            shape: choice(&shapes, shape, PROBLEM)?,
            layout: choice(&layouts, layout, PROBLEM)?,
            offset_axis: choice(
                &[TileOffsetAxis::Horizontal, TileOffsetAxis::Vertical],
                axis,
                PROBLEM,
            )?,
        };
        self.set_wraps(wraps)?;
        (1..=32).zip(layer_names).try_for_each(|(layer, name)| self.set_layer_name(layer, name))?;
        Links::read(bytes, link_kinds).map(|links| *self.links_mut() = links)
    }
}
