//! The goals of a search on a plain grid, indexed so that a scan along a line can find them.

use smallvec::SmallVec;

use crate::geometry::LocalCell;
use crate::movement::GridGraph;

type Cells = SmallVec<[LocalCell; 2]>;

#[derive(Default)]
pub(super) struct Goals {
    by_row: Cells,
    by_column: Cells,
    /// The corners of the bounding box of the goals.
    min: LocalCell,
    max: LocalCell,
}

fn row_order(cell: &LocalCell) -> (i32, i32) {
    (cell.y, cell.x)
}

fn column_order(cell: &LocalCell) -> (i32, i32) {
    (cell.x, cell.y)
}

impl Goals {
    pub fn new(problem: &super::Problem) -> Self {
        let by_row: Cells = problem.goals.iter().map(|goal| goal.cell).collect();
        let mut by_column = by_row.clone();
        by_column.sort_unstable_by_key(column_order);
        let corner = |pick: fn(&[LocalCell]) -> Option<&LocalCell>| {
            pick(&by_column)
                .zip(pick(&by_row))
                .map_or(LocalCell::default(), |(x, y)| LocalCell::new(x.x, y.y))
        };
        Self { min: corner(<[_]>::first), max: corner(<[_]>::last), by_row, by_column }
    }

    pub fn cells(&self) -> &[LocalCell] {
        &self.by_row
    }

    #[inline(always)]
    fn gap(&self, cell: LocalCell) -> LocalCell {
        let gap = |at: i32, min: i32, max: i32| at - at.max(min).min(max);
        LocalCell::new(gap(cell.x, self.min.x, self.max.x), gap(cell.y, self.min.y, self.max.y))
    }

    /// A lower bound on the length of a route to the nearest goal.
    #[inline(always)]
    pub fn distance(&self, graph: GridGraph, cell: LocalCell) -> f64 {
        graph.distance(self.gap(cell))
    }

    #[inline(always)]
    pub fn contains(&self, cell: LocalCell) -> bool {
        (cell.x.wrapping_sub(self.min.x) as u32 <= (self.max.x - self.min.x) as u32)
            && self.by_row.binary_search_by_key(&row_order(&cell), row_order).is_ok()
    }

    /// The goals in the square that extends `reach` cells to the right of `corner` and below it.
    pub fn within(&self, corner: LocalCell, reach: i32) -> impl Iterator<Item = LocalCell> {
        let from_top = &self.by_row[self.by_row.partition_point(|goal| goal.y < corner.y)..];
        let rows = from_top.iter().copied().take_while(move |goal| goal.y <= corner.y + reach);
        rows.filter(move |goal| (corner.x..=corner.x + reach).contains(&goal.x))
    }

    /// The first goal among the `length` cells beyond `origin`, by a straight `step`.
    #[inline(always)]
    pub fn first_along(
        &self,
        origin: LocalCell,
        step: LocalCell,
        length: i32,
    ) -> Option<LocalCell> {
        let within =
            |at: i32, min: i32, max: i32| at.wrapping_sub(min) as u32 <= (max - min) as u32;
        let crosses_box = match step.y {
            0 => within(origin.y, self.min.y, self.max.y),
            _ => within(origin.x, self.min.x, self.max.x),
        };
        if crosses_box { self.search_along(origin, step, length) } else { None }
    }

    #[cold]
    fn search_along(&self, origin: LocalCell, step: LocalCell, length: i32) -> Option<LocalCell> {
        let (list, order): (_, fn(&LocalCell) -> _) = match step.y {
            0 => (&self.by_row, row_order),
            _ => (&self.by_column, column_order),
        };
        let index = match step.x + step.y {
            1 => list.partition_point(|goal| order(goal) <= order(&origin)),
            _ => list.partition_point(|goal| order(goal) < order(&origin)).checked_sub(1)?,
        };
        let goal = *list.get(index)?;
        ((goal - origin).signum() == step && (goal - origin).longest() <= length).then_some(goal)
    }
}
