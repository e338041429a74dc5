//! The colours of a map's cells, kept in squares that are painted only when in view and out of date.

use std::collections::HashMap;
use std::time::Instant;

use fast_grid::sketch::{self, AreaCount, Nearness};
use fast_grid::{Cell, Field, Layout, Map, Region, Search, TileShape};
use godot::classes::{CanvasItem, RenderingServer};
use godot::prelude::*;

use super::View;
use super::colours::Palette;
use super::subject::Subject;
use crate::support::convert::{rect, region};
use crate::support::engine::{Image, make};

const SIDE: i32 = 64;
/// With more cells than this in view, each is a dot of colour and no more.
pub const MOST_DETAILED: i64 = 12_000;
/// Past this many squares, those that are out of view are dropped.
const MOST_KEPT: usize = 4096;
/// Areas take two bytes a cell.
const MOST_COUNTED: i64 = 1 << 26;

struct Chunk {
    pixels: PackedByteArray,
    /// None if it has no colour.
    texture: Option<Gd<Resource>>,
    /// The round of changes that it is right for.
    round: u64,
}

#[derive(Default)]
pub struct Chunks {
    chunks: HashMap<Vector2i, Chunk>,
    round: u64,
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
    /// A box round the cells that are on the screen.
    pub fn cells(&self, map: &Map) -> Rect2i {
        let (all, inverse, Rect2 { position, size }) =
            (rect(map.region()), crate::support::node::inverse(self.to_screen), self.screen);
        let corners = [Vector2::ZERO, Vector2::RIGHT, Vector2::DOWN, Vector2::ONE]
            .map(|corner| map.layout().cell_at((inverse * (position + size * corner)).to_array()));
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

    /// The same, if they are few enough to draw one by one.
    pub fn detailed_cells(&self, map: &Map) -> Option<Rect2i> {
        Some(self.cells(map)).filter(|&cells| area(cells) <= MOST_DETAILED)
    }
}

/// The squares that a box of a map's cells reaches, each with its own box.
fn squares(map: Region, within: Rect2i) -> impl Iterator<Item = (Vector2i, Rect2i)> {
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
    pub fn take_in(&mut self, old: &Subject, new: &Subject) {
        let (switches, has_edits) = (new.switches, old.cells_stamp != new.cells_stamp);
        if old.map.region() != new.map.region() || !switches.show_areas {
            (self.areas, self.counting) = (Vec::new(), None);
        }
        if old.map.region() != new.map.region() {
            self.chunks.clear();
        }
        self.are_areas_stale |= has_edits || old.kind != new.kind;
        let is_local = old.kind == new.kind && old.progress == new.progress;
        self.greatest_cost.take_if(|_| !is_local);
        match is_local
            .then(|| if has_edits { sketch::changes(&old.map, &new.map) } else { Some(Vec::new()) })
            .flatten()
        {
            None => self.round += 1,
            Some(changes) => {
                let reach = if switches.show_clearance { 48 } else { 0 };
                let near = changes.into_iter().filter_map(|change| {
                    rect(change).grow(reach).intersect(rect(new.map.region()))
                });
                for (key, _) in near.flat_map(|near| squares(new.map.region(), near)) {
                    self.chunks.entry(key).and_modify(|chunk| {
                        chunk.round = chunk.round.min(self.round.wrapping_sub(1))
                    });
                }
            }
        }
    }

    /// Says whether it has painted anything, and whether all that is in view is right.
    pub fn paint(&mut self, subject: &Subject, view: View, deadline: Instant) -> (bool, bool) {
        self.round = self.round.max(1);
        let (map, in_view) = (&subject.map, view.cells(&subject.map));
        let mut stale: Vec<_> = squares(map.region(), in_view)
            .map(|(key, cells)| (self.chunks.get(&key).map_or(0, |chunk| chunk.round), key, cells))
            .filter(|&(round, ..)| round != self.round)
            .collect();
        // The oldest go first, so that all get their turn under constant change.
        stale.sort_by_key(|&(round, ..)| std::cmp::Reverse(round));
        let count = stale.len();
        let mut work = |field: Option<&Field>, search: Option<&Search>| {
            let field = field.filter(|_| subject.switches.show_heat).map(|field| {
                (field, *self.greatest_cost.get_or_insert_with(|| sketch::greatest_cost(field)))
            });
            let nearness = subject
                .switches
                .show_clearance
                .then(|| Nearness::new(map, &subject.agent).ok())
                .flatten();
            let palette = Palette { subject, areas: &self.areas, nearness, field, search };
            while (stale.len() == count || Instant::now() < deadline)
                && let Some((_, key, square)) = stale.pop()
            {
                let colours: Vec<_> =
                    cells(square).map(|cell| palette.colour(cell).unwrap_or_default()).collect();
                let chunk = self.chunks.entry(key).or_insert_with(|| Chunk {
                    pixels: PackedByteArray::new(),
                    texture: None,
                    round: 0,
                });
                chunk.fill(square.size, colours.as_flattened());
                chunk.round = self.round;
            }
        };
        if count > 0 {
            let mut with_field = |field: Option<&Field>| match &subject.search {
                Some(search) => search.with(|search| work(field, Some(search))),
                None => work(field, None),
            };
            match &subject.field {
                Some(field) => field.with(|field| with_field(Some(field))),
                None => with_field(None),
            }
        }
        if self.chunks.len() > MOST_KEPT {
            self.chunks = squares(map.region(), in_view)
                .filter_map(|(key, _)| self.chunks.remove_entry(&key))
                .collect();
        }
        let is_counted = !subject.switches.show_areas || self.count_areas(subject, deadline);
        (count > 0, stale.is_empty() && is_counted)
    }

    /// The old areas stay until the new ones are whole. True if there was nothing to do.
    fn count_areas(&mut self, subject: &Subject, deadline: Instant) -> bool {
        if self.counting.is_none()
            && std::mem::take(&mut self.are_areas_stale)
            && area(rect(subject.map.region())) <= MOST_COUNTED
        {
            self.counting = AreaCount::new(&subject.map, &subject.agent).ok();
        }
        let Some(mut counting) = self.counting.take() else { return true };
        while counting.advance(4096) == Ok(false) {
            if Instant::now() >= deadline {
                self.counting = Some(counting);
                return false;
            }
        }
        (self.areas, self.round) = (counting.areas, self.round + 1);
        false
    }

    /// As it was last painted.
    pub fn colour(&self, map: &Map, cell: Vector2i) -> Option<Color> {
        let within = map
            .region()
            .contains(crate::support::convert::cell(cell))
            .then_some(Rect2i::new(cell, Vector2i::ONE))?;
        let (key, square) = squares(map.region(), within).next()?;
        let index = (cell.y - square.position.y) * square.size.x + cell.x - square.position.x;
        let &[r, g, b, a] =
            self.chunks.get(&key)?.pixels.as_slice().as_chunks().0.get(index as usize)?;
        Some(Color::from_rgba8(r, g, b, a))
    }

    pub fn draw(&self, canvas: &mut Gd<CanvasItem>, subject: &Subject, view: View) {
        let (map, layout, to_node) =
            (&subject.map, subject.map.layout(), view.to_node * view.to_screen);
        let in_view = squares(map.region(), view.cells(map)).filter_map(|(key, square)| {
            Some((self.chunks.get(&key).filter(|chunk| chunk.texture.is_some())?, square))
        });
        match view.detailed_cells(map).filter(|_| layout.tiling.shape != TileShape::Square) {
            Some(detailed) => {
                canvas.draw_set_transform_matrix(to_node);
                in_view
                    .for_each(|(chunk, square)| chunk.draw_cells(canvas, layout, square, detailed));
            }
            None => {
                for (chunk, square) in in_view {
                    canvas.draw_set_transform_matrix(to_node * placing(layout, square.position));
                    canvas.call("draw_texture", vslice![chunk.texture, Vector2::splat(-0.5)]);
                }
            }
        }
    }
}

/// From offsets in cells to positions. For staggered tiles it is right to within half a tile.
fn placing(layout: Layout, corner: Vector2i) -> Transform2D {
    let centre = |x, y| Vector2::from_array(layout.centre_of(Cell::new(x, y)));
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
        let image = Image::new(size.x, size.y, Image::RGBA8, &self.pixels).unwrap_or_default();
        match &mut self.texture {
            Some(texture) => _ = texture.call("update", vslice![image]),
            None if pixels.iter().all(|&part| part == 0) => {}
            None => _ = self.texture.insert(make("ImageTexture")).call("set_image", vslice![image]),
        }
    }

    fn draw_cells(&self, canvas: &Gd<CanvasItem>, layout: Layout, square: Rect2i, within: Rect2i) {
        let (mut points, mut colours, mut indices) = (Vec::new(), Vec::new(), Vec::new());
        for (cell, &[r, g, b, a]) in cells(square)
            .zip(self.pixels.as_slice().as_chunks().0)
            .filter(|&(cell, colour)| colour[3] > 0 && region(within).contains(cell))
        {
            let first = points.len() as i32;
            points.extend(layout.outline_of(cell).map(Vector2::from_array));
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
