//! Keeps the colours of a map's cells in square chunks. A chunk is painted only when it is in view
//! and out of date.

use std::collections::HashMap;
use std::time::Instant;

use fast_grid::debug_info::{self, AreaCount, Nearness};
use fast_grid::{Cell, Field, Layout, Map, Region, Search, TileShape};
use godot::classes::{CanvasItem, RenderingServer};
use godot::prelude::*;

use super::View;
use super::colours::Palette;
use super::content::Content;
use crate::support::convert::{rect, region};
use crate::support::engine::{Canvas, Image, ImageTexture};
use crate::support::real::VectorConv;

const SIDE: i32 = 64;
/// With more cells than this in view, each cell gets its colour but no lines or text.
pub const MAX_DETAILED_CELLS: i64 = 12_000;
/// With more chunks than this, the chunks that are out of view are dropped.
const MAX_CHUNKS: usize = 4096;
/// Larger maps show no connected areas, which take two bytes for each cell.
const MAX_CELLS_FOR_AREAS: i64 = 1 << 26;

struct Chunk {
    pixels: PackedByteArray,
    /// A chunk that has always been transparent has no texture.
    texture: Option<ImageTexture>,
    /// The generation in which the chunk was painted. It is out of date if that is not the current
    /// one.
    generation: u64,
}

#[derive(Default)]
pub struct Chunks {
    chunks: HashMap<Vector2i, Chunk>,
    generation: u64,
    greatest_cost: Option<f64>,
    areas: Vec<u16>,
    are_areas_stale: bool,
    counting: Option<AreaCount>,
}

fn area(rect: Rect2i) -> i64 {
    i64::from(rect.size.x) * i64::from(rect.size.y)
}

pub fn cells(rect: Rect2i) -> impl Iterator<Item = Cell> {
    (rect.position.y..rect.end().y)
        .flat_map(move |y| (rect.position.x..rect.end().x).map(move |x| Cell::new(x, y)))
}

impl View {
    /// Returns the bounding box of the cells that are on the screen.
    pub fn cells(&self, map: &Map) -> Rect2i {
        let (all, inverse, Rect2 { position, size }) =
            (rect(map.region()), crate::support::node::inverse(self.to_screen), self.screen);
        let corners = [Vector2::ZERO, Vector2::RIGHT, Vector2::DOWN, Vector2::ONE]
            .map(|corner| map.layout().cell_at((inverse * (position + size * corner)).as_f32()));
        let Ok(corners) = corners.into_iter().collect::<fast_grid::Result<Vec<_>>>() else {
            return all;
        };
        let corners = corners.into_iter().map(|cell| Vector2i::new(cell.x, cell.y));
        let (least, most) = corners.fold((Vector2i::MAX, Vector2i::MIN), |(least, most), at| {
            (least.coord_min(at), most.coord_max(at))
        });
        let bound = |at: Vector2i, by: i32| {
            Vector2i::new(at.x.saturating_add(by), at.y.saturating_add(by))
                .coord_max(all.position)
                .coord_min(all.end())
        };
        Rect2i::from_position_end(bound(least, -2), bound(most, 3))
    }

    /// Returns the cells on the screen, if there are few enough to draw one by one.
    pub fn detailed_cells(&self, map: &Map) -> Option<Rect2i> {
        Some(self.cells(map)).filter(|&cells| area(cells) <= MAX_DETAILED_CELLS)
    }
}

/// Returns the key and the cells of each chunk that overlaps `within`.
fn chunks_in(map: Region, within: Rect2i) -> impl Iterator<Item = (Vector2i, Rect2i)> {
    let all = rect(map);
    let (first, end) = (
        (within.position - all.position) / SIDE,
        (within.end() - all.position + Vector2i::splat(SIDE - 1)) / SIDE,
    );
    cells(Rect2i::from_position_end(first, if area(within) > 0 { end } else { first })).map(
        move |Cell { x, y }| {
            let corner = all.position + Vector2i::new(x, y) * SIDE;
            (
                Vector2i::new(x, y),
                Rect2i::new(corner, (all.end() - corner).coord_min(Vector2i::splat(SIDE))),
            )
        },
    )
}

impl Chunks {
    pub fn invalidate(&mut self, old: &Content, new: &Content) {
        let (switches, has_edits) = (new.switches, old.cells_version != new.cells_version);
        if old.map.region() != new.map.region() || !switches.show_areas {
            (self.areas, self.counting) = (Vec::new(), None);
        }
        if old.map.region() != new.map.region() {
            self.chunks.clear();
        }
        self.are_areas_stale |= has_edits || old.style != new.style;
        let is_local = old.style == new.style && old.progress == new.progress;
        self.greatest_cost.take_if(|_| !is_local);
        match is_local
            .then(|| {
                if has_edits { debug_info::changes(&old.map, &new.map) } else { Some(Vec::new()) }
            })
            .flatten()
        {
            None => self.generation += 1,
            Some(changes) => {
                let reach = if switches.show_clearance { 48 } else { 0 };
                let near = changes.into_iter().filter_map(|change| {
                    rect(change).grow(reach).intersect(rect(new.map.region()))
                });
                for (key, _) in near.flat_map(|near| chunks_in(new.map.region(), near)) {
                    self.chunks.entry(key).and_modify(|chunk| {
                        chunk.generation = chunk.generation.min(self.generation.wrapping_sub(1))
                    });
                }
            }
        }
    }

    /// Paints chunks until the deadline. Returns whether it painted any, and whether all chunks in
    /// view are now up to date.
    pub fn paint(&mut self, content: &Content, view: View, deadline: Instant) -> (bool, bool) {
        self.generation = self.generation.max(1);
        let (map, in_view) = (&content.map, view.cells(&content.map));
        let mut stale: Vec<_> = chunks_in(map.region(), in_view)
            .map(|(key, cells)| {
                (self.chunks.get(&key).map_or(0, |chunk| chunk.generation), key, cells)
            })
            .filter(|&(generation, ..)| generation != self.generation)
            .collect();
        // The oldest chunks are painted first, so that every chunk gets a turn while the map keeps
        // changing.
        stale.sort_by_key(|&(generation, ..)| std::cmp::Reverse(generation));
        let count = stale.len();
        let mut work = |field: Option<&Field>, search: Option<&Search>| {
            let field = field.filter(|_| content.switches.show_heat).map(|field| {
                (field, *self.greatest_cost.get_or_insert_with(|| debug_info::greatest_cost(field)))
            });
            let nearness = content
                .switches
                .show_clearance
                .then(|| Nearness::new(map, &content.agent).ok())
                .flatten();
            let palette = Palette { content, areas: &self.areas, nearness, field, search };
            while (stale.len() == count || Instant::now() < deadline)
                && let Some((_, key, bounds)) = stale.pop()
            {
                let colours: Vec<_> =
                    cells(bounds).map(|cell| palette.colour(cell).unwrap_or_default()).collect();
                let chunk = self.chunks.entry(key).or_insert_with(|| Chunk {
                    pixels: PackedByteArray::new(),
                    texture: None,
                    generation: 0,
                });
                chunk.fill(bounds.size, colours.as_flattened());
                chunk.generation = self.generation;
            }
        };
        if count > 0 {
            let mut with_field = |field: Option<&Field>| match &content.search {
                Some(search) => search.with(|search| work(field, Some(search))),
                None => work(field, None),
            };
            match &content.field {
                Some(field) => field.with(|field| with_field(Some(field))),
                None => with_field(None),
            }
        }
        if self.chunks.len() > MAX_CHUNKS {
            self.chunks = chunks_in(map.region(), in_view)
                .filter_map(|(key, _)| self.chunks.remove_entry(&key))
                .collect();
        }
        let is_counted = !content.switches.show_areas || self.count_areas(content, deadline);
        (count > 0, stale.is_empty() && is_counted)
    }

    /// Continues to label the connected areas, and returns true if there was nothing to do. The old
    /// labels are shown until the new ones are complete.
    fn count_areas(&mut self, content: &Content, deadline: Instant) -> bool {
        if self.counting.is_none()
            && std::mem::take(&mut self.are_areas_stale)
            && area(rect(content.map.region())) <= MAX_CELLS_FOR_AREAS
        {
            self.counting = AreaCount::new(&content.map, &content.agent).ok();
        }
        let Some(mut counting) = self.counting.take() else { return true };
        while counting.advance(4096) == Ok(false) {
            if Instant::now() >= deadline {
                self.counting = Some(counting);
                return false;
            }
        }
        (self.areas, self.generation) = (counting.areas, self.generation + 1);
        false
    }

    /// Returns the colour that a cell was last painted in.
    pub fn colour(&self, map: &Map, cell: Vector2i) -> Option<Color> {
        let within = map
            .region()
            .contains(crate::support::convert::cell(cell))
            .then_some(Rect2i::new(cell, Vector2i::ONE))?;
        let (key, bounds) = chunks_in(map.region(), within).next()?;
        let index = (cell.y - bounds.position.y) * bounds.size.x + cell.x - bounds.position.x;
        let &[r, g, b, a] =
            self.chunks.get(&key)?.pixels.as_slice().as_chunks().0.get(index as usize)?;
        Some(Color::from_rgba8(r, g, b, a))
    }

    pub fn draw(&self, canvas: &mut Gd<CanvasItem>, content: &Content, view: View) {
        let (map, layout, to_node) =
            (&content.map, content.map.layout(), view.to_node * view.to_screen);
        let in_view = chunks_in(map.region(), view.cells(map)).filter_map(|(key, bounds)| {
            Some((self.chunks.get(&key).filter(|chunk| chunk.texture.is_some())?, bounds))
        });
        match view.detailed_cells(map).filter(|_| layout.tiling.shape != TileShape::Square) {
            Some(detailed) => {
                canvas.draw_set_transform_matrix(to_node);
                in_view
                    .for_each(|(chunk, bounds)| chunk.draw_cells(canvas, layout, bounds, detailed));
            }
            None => {
                for (chunk, bounds) in in_view {
                    canvas.draw_set_transform_matrix(
                        to_node * chunk_transform(layout, bounds.position),
                    );
                    if let Some(texture) = &chunk.texture {
                        canvas.draw_image_texture(texture, Vector2::splat(-0.5));
                    }
                }
            }
        }
    }
}

/// Returns the transform from a chunk's pixels to map positions. For staggered tiles, it is correct
/// to within half a tile.
fn chunk_transform(layout: Layout, corner: Vector2i) -> Transform2D {
    let centre = |x, y| Vector2::from_f32(layout.centre_of(Cell::new(x, y)));
    Transform2D::from_cols(
        (centre(2, 0) - centre(0, 0)) / 2.0,
        (centre(0, 2) - centre(0, 0)) / 2.0,
        centre(corner.x, corner.y),
    )
}

impl Chunk {
    fn fill(&mut self, size: Vector2i, pixels: &[u8]) {
        if self.pixels.as_slice() == pixels {
            return;
        }
        self.pixels = pixels.into();
        let image = Image::create(size.x, size.y, Image::RGBA8, &self.pixels).unwrap_or_default();
        match &mut self.texture {
            Some(texture) => texture.update(&image),
            None if pixels.iter().all(|&part| part == 0) => {}
            None => self.texture = Some(ImageTexture::create(&image)),
        }
    }

    fn draw_cells(&self, canvas: &Gd<CanvasItem>, layout: Layout, bounds: Rect2i, within: Rect2i) {
        let (mut points, mut colours, mut indices) = (Vec::new(), Vec::new(), Vec::new());
        for (cell, &[r, g, b, a]) in cells(bounds)
            .zip(self.pixels.as_slice().as_chunks().0)
            .filter(|&(cell, colour)| colour[3] > 0 && region(within).contains(cell))
        {
            let first = points.len() as i32;
            points.extend(layout.outline_of(cell).map(Vector2::from_f32));
            colours.resize(points.len(), Color::from_rgba8(r, g, b, a));
            indices
                .extend((first + 2..points.len() as i32).flat_map(|last| [first, last - 1, last]));
        }
        if !indices.is_empty() {
            RenderingServer::singleton().canvas_item_add_triangle_array(
                canvas.get_canvas_item(),
                &indices[..].into(),
                &points[..].into(),
                &colours[..].into(),
            );
        }
    }
}
