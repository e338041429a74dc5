//! Draws the lines and the text that go over the cells. They are drawn in screen coordinates, so
//! that they look the same at any zoom.

use fast_grid::{Cell, Field, Link, Path, Place, Walls, debug_info};
use godot::classes::CanvasItem;
use godot::prelude::*;

use super::View;
use super::chunks::cells;
use super::colours::*;
use super::content::Content;
use crate::support::engine::{Align, Canvas, Font, Geometry2D};
use crate::support::real::VectorConv;

pub struct Overlay<'a> {
    pub canvas: Gd<CanvasItem>,
    pub content: &'a Content,
    pub view: View,
    /// The width of a cell on the screen.
    pub cell_width: real,
    font: Font,
}

pub fn arrow(from: Vector2, to: Vector2, head: real) -> [Vector2; 6] {
    let back = (from - to).normalized_or_zero() * head;
    [from, to, to, to + back.rotated(0.6), to, to + back.rotated(-0.6)]
}

impl<'a> Overlay<'a> {
    pub fn new(canvas: Gd<CanvasItem>, content: &'a Content, view: View) -> Self {
        let [width, height] = content.map.layout().cell_size.map(real::from_f32);
        let cell_width =
            (view.to_screen.a * width).length().min((view.to_screen.b * height).length());
        let font = Font::fallback();
        Self { canvas, content, view, cell_width, font }
    }

    pub fn draw(mut self) {
        let content @ Content { switches, map, .. } = self.content;
        self.canvas.draw_set_transform_matrix(self.view.to_node);
        let in_view =
            self.view.detailed_cells(map).filter(|_| self.cell_width >= 4.0).unwrap_or_default();
        if switches.show_edges {
            self.edges(in_view);
        }
        if let Some(field) =
            content.field.as_ref().filter(|_| switches.show_arrows && self.cell_width >= 10.0)
        {
            field.with(|field| self.arrows(field, in_view));
        }
        if switches.show_links {
            let own = map.links().iter().map(|(_, mut link)| {
                (link.from.floor, link.to.floor) = (content.floor, content.floor);
                link
            });
            let links: Vec<_> =
                own.chain(content.world.links().iter().map(|(_, link)| link)).collect();
            self.links(&links);
        }
        content.walls.iter().for_each(|walls| self.walls(walls));
        content.path.iter().for_each(|path| self.path(path));
        self.route(
            &content
                .points
                .as_slice()
                .iter()
                .map(|&point| self.view.to_screen * point)
                .collect::<Vec<_>>(),
        );
        self.route(content.follower_path.as_slice());
        self.units();
        content.search.iter().for_each(|search| search.with(|search| self.search(search, in_view)));
    }

    pub fn place(&self, cell: Cell) -> Place {
        Place { cell, floor: self.content.floor }
    }

    pub fn on_screen(&self, position: [f32; 2]) -> Vector2 {
        self.view.to_screen * Vector2::from_f32(position)
    }

    pub fn centre(&self, cell: Cell) -> Vector2 {
        self.on_screen(self.content.map.layout().centre_of(cell))
    }

    /// Draws a line for each pair of points.
    pub fn lines(&mut self, points: &[Vector2], colour: Color, width: f32) {
        if !points.is_empty() {
            self.canvas.draw_multiline_ex(&points.into(), colour).width(width).done();
        }
    }

    pub fn outline(&self, corners: impl Iterator<Item = [f32; 2]>) -> Vec<Vector2> {
        let corners: Vec<_> = corners.map(|corner| self.on_screen(corner)).collect();
        corners
            .iter()
            .zip(corners.iter().cycle().skip(1))
            .flat_map(|(&from, &to)| [from, to])
            .collect()
    }

    /// Draws text on a baseline that starts at `at` and is `width` long.
    pub fn text(&mut self, text: &str, at: Vector2, align: Align, size: i64, width: real) {
        self.canvas.draw_text(&self.font, text, (at, width.as_f32()), align, size, TEXT);
    }

    /// Draws a line for each blocked edge, with an arrow if one direction is still open. A stop
    /// cell gets a cross, and a crossing gets a circle.
    fn edges(&mut self, in_view: Rect2i) {
        let (map, mut lines) = (&self.content.map, Vec::new());
        for cell in cells(in_view) {
            let (centre, reach) = (self.centre(cell), self.cell_width * 0.2);
            if map.is_stop(cell) == Ok(true) {
                lines.extend(
                    [(-1.0, -1.0), (1.0, 1.0), (-1.0, 1.0), (1.0, -1.0)]
                        .map(|(x, y)| centre + Vector2::new(x, y) * reach),
                );
            }
            if map.is_crossing(cell) == Ok(true) {
                self.canvas
                    .draw_circle_ex(centre, (reach * 1.3).as_f32(), EDGE)
                    .filled(false)
                    .width(2.0)
                    .done();
            }
            for other in debug_info::has_edges(map, cell)
                .then(|| debug_info::barred_steps(map, cell).ok())
                .flatten()
                .unwrap_or_default()
            {
                let (beyond, middle) = (self.centre(other), self.centre(other).lerp(centre, 0.5));
                let sides = self.outline(map.layout().outline_of(cell));
                let side = sides
                    .chunks(2)
                    .find(|side| side[0].lerp(side[1], 0.5).distance_to(middle) < reach / 2.0);
                let across = (beyond - centre).orthogonal() * 0.2;
                lines.extend(
                    side.map_or([middle - across, middle + across], |side| [side[0], side[1]]),
                );
                lines.extend(
                    (map.is_edge_blocked(other, cell) == Ok(false))
                        .then(|| arrow(middle.lerp(beyond, 0.5), middle.lerp(centre, 0.6), reach))
                        .into_iter()
                        .flatten(),
                );
            }
        }
        self.lines(&lines, EDGE, (self.cell_width / 10.0).clamp(1.0, 3.0).as_f32());
    }

    fn arrows(&mut self, field: &Field, in_view: Rect2i) {
        let mut lines = Vec::new();
        for cell in cells(in_view).filter(|&cell| self.content.map.is_solid(cell) == Ok(false)) {
            if let Ok(direction) = field.direction(self.place(cell))
                && direction != [0.0; 2]
            {
                let half = self
                    .view
                    .to_screen
                    .basis_xform(Vector2::from_f32(direction))
                    .normalized_or_zero()
                    * self.cell_width
                    * 0.25;
                lines.extend(arrow(
                    self.centre(cell) - half,
                    self.centre(cell) + half,
                    self.cell_width * 0.2,
                ));
            }
        }
        self.lines(&lines, FAINT, -1.0);
    }

    fn links(&mut self, links: &[Link]) {
        let radius = (self.cell_width * 0.3).max(4.0);
        for link in links {
            let colour = LINK.with_alpha(if link.is_enabled { 1.0 } else { 0.3 });
            let ends = [link.from, link.to]
                .map(|end| (end.floor == self.content.floor).then(|| self.centre(end.cell)));
            for end in ends
                .into_iter()
                .flatten()
                .filter(|&end| self.view.screen.grow(radius).contains_point(end))
            {
                self.canvas
                    .draw_circle_ex(end, radius.as_f32(), colour)
                    .filled(false)
                    .width(2.0)
                    .antialiased(true)
                    .done();
            }
            if let [Some(from), Some(to)] = ends {
                let short = (to - from).normalized_or_zero() * radius;
                self.lines(
                    &arrow(from + short, to - short, if link.is_one_way { 10.0 } else { 0.0 }),
                    colour.with_alpha(colour.a * 0.6),
                    1.5,
                );
            }
        }
    }

    fn walls(&mut self, walls: &Walls) {
        let mut lines = Walls::rect_polygon(walls.bounds())
            .map(|corners| self.outline(corners.into_iter()))
            .unwrap_or_default();
        let mut geometry = Geometry2D::singleton();
        for polygon in walls
            .ids()
            .filter_map(|id| walls.polygon(id).ok())
            .filter(|_| self.content.switches.show_solids)
        {
            let corners: PackedVector2Array =
                polygon.iter().map(|&corner| self.on_screen(corner)).collect();
            // The engine logs an error for a polygon that is too small on the screen to
            // triangulate.
            if geometry.as_mut().is_some_and(|geometry| {
                corners.len() <= 256 && !geometry.triangulate_polygon(&corners).is_empty()
            }) {
                self.canvas.fill_polygon(&corners, SOLID);
            }
            lines.extend(self.outline(polygon.into_iter()));
        }
        self.lines(&lines, SOLID.with_alpha(1.0), 1.5);
        if self.content.switches.show_graph
            && let (Ok(nodes), Ok(arcs)) = (walls.nodes(), walls.arcs())
        {
            let nodes: Vec<_> = nodes.map(|node| self.on_screen(node)).collect();
            self.lines(&arcs.flatten().map(|node| nodes[node]).collect::<Vec<_>>(), GRAPH, -1.0);
            let dots = nodes
                .iter()
                .flat_map(|&node| [node - Vector2::RIGHT * 1.5, node + Vector2::RIGHT * 1.5]);
            self.lines(&dots.collect::<Vec<_>>(), GRAPH.with_alpha(1.0), 3.0);
        }
    }

    /// Draws a path, with a gap wherever it takes a link or wraps around the map.
    fn path(&mut self, path: &Path) {
        let (places, floor): (Vec<_>, _) = (path.places().collect(), self.content.floor);
        let mut breaks: Vec<_> = path
            .links()
            .map(|link| link.index)
            .chain(path.wrap_indices().iter().copied())
            .map(|index| index + 1)
            .chain([0, places.len()])
            .collect();
        breaks.sort_unstable();
        let centre = |overlay: &Self, place: &Place| {
            overlay.on_screen(path.layout_of(floor).centre_of(place.cell))
        };
        for stretch in breaks
            .windows(2)
            .map(|ends| &places[ends[0]..ends[1]])
            .filter(|stretch| stretch.len() > 1 && stretch[0].floor == floor)
        {
            let points = stretch.iter().map(|place| centre(self, place)).collect();
            self.canvas.draw_polyline_ex(&points, PATH).width(2.5).antialiased(true).done();
        }
        self.ends(
            [places.first(), places.last()]
                .map(|end| end.filter(|end| end.floor == floor).map(|end| centre(self, end))),
        );
    }

    fn route(&mut self, points: &[Vector2]) {
        if points.len() > 1 {
            self.canvas.draw_polyline_ex(&points.into(), PATH).width(2.5).antialiased(true).done();
            self.ends([points.first().copied(), points.last().copied()]);
        }
    }

    fn ends(&mut self, ends: [Option<Vector2>; 2]) {
        for (end, colour) in
            ends.into_iter().zip([START, GOAL]).filter_map(|(end, colour)| Some((end?, colour)))
        {
            self.canvas.draw_circle_ex(end, 5.0, colour).antialiased(true).done();
        }
    }
}
