//! Draws a running search: the parent and the scores of each visited cell, and the open list.

use fast_grid::schedule::Job;
use fast_grid::{Place, Search};
use godot::prelude::*;

use super::chunks::cells;
use super::colours::{FAINT, PANEL, TEXT};
use super::overlay::{Overlay, arrow};
use crate::support::engine::Align;

/// The number of cells of the open list that are shown.
const QUEUE_LINES: usize = 10;
/// After this many steps, sorting the open list takes too long, so it is not shown.
const MAX_LISTED_STEPS: u64 = 20_000;

impl Overlay<'_> {
    pub fn search(&mut self, search: &Search, in_view: Rect2i) {
        let (cell_width, shows_scores, mut arrows) =
            (self.cell_width, self.content.switches.show_scores, Vec::new());
        for cell in cells(in_view).filter(|_| cell_width >= 10.0) {
            let (Some(visit), centre) = (search.visit_place(self.place(cell)), self.centre(cell))
            else {
                continue;
            };
            let has_scores = shows_scores && cell_width >= 36.0;
            if self.content.switches.show_arrows
                && visit.parent != cell
                && visit.parent_floor == self.content.floor
            {
                let toward = (self.centre(visit.parent) - centre).normalized_or_zero()
                    * cell_width
                    * if has_scores { 0.13 } else { 0.25 };
                arrows.extend(arrow(centre - toward, centre + toward, toward.length() * 0.8));
            }
            if has_scores && self.view.screen.grow(cell_width).contains_point(centre) {
                self.lines(&self.outline(self.content.map.layout().outline_of(cell)), PANEL, 1.5);
                let (left, width, small) = (
                    centre.x - cell_width * 0.44,
                    cell_width * 0.88,
                    (cell_width * 0.19).min(20.0) as i64,
                );
                self.text(
                    &format!("{:.1}", visit.g + visit.h),
                    Vector2::new(left, centre.y - cell_width * 0.2),
                    Align::Centre,
                    small + 3,
                    width,
                );
                self.text(
                    &format!("{:.1}", visit.g),
                    Vector2::new(left, centre.y + cell_width * 0.43),
                    Align::Left,
                    small,
                    width,
                );
                self.text(
                    &format!("{:.1}", visit.h),
                    Vector2::new(left, centre.y + cell_width * 0.43),
                    Align::Right,
                    small,
                    width,
                );
            }
        }
        self.lines(&arrows, FAINT, 1.5);
        let current = search.current_place();
        if search.is_done() {
            return;
        } else if current.floor == self.content.floor {
            self.lines(
                &self.outline(self.content.map.layout().outline_of(current.cell)),
                TEXT,
                3.0,
            );
        }
        if shows_scores && search.steps() <= MAX_LISTED_STEPS {
            self.queue(search);
        }
    }

    /// Lists the first cells of the open list at the right of the screen.
    fn queue(&mut self, search: &Search) {
        let open = search.open_places();
        let corner =
            Vector2::new(self.view.screen.end().x - 172.0, self.view.screen.position.y + 72.0);
        self.canvas.draw_rect(
            Rect2::new(
                corner,
                Vector2::new(160.0, 34.0 + 18.0 * open.len().min(QUEUE_LINES) as real),
            ),
            PANEL,
        );
        let line = |&place: &Place| {
            [
                place.cell.to_string(),
                search
                    .visit_place(place)
                    .map(|visit| format!("{:.1}", visit.g + visit.h))
                    .unwrap_or_default(),
            ]
        };
        let lines = [[format!("Queue of {}", open.len()), "F".into()]]
            .into_iter()
            .chain(open.iter().take(QUEUE_LINES).map(line));
        for ([left, right], row) in lines.zip(0u8..) {
            let at = corner + Vector2::new(10.0, 22.0 + 18.0 * real::from(row));
            self.text(&left, at, Align::Left, 14, 140.0);
            self.text(&right, at, Align::Right, 14, 140.0);
        }
    }
}
