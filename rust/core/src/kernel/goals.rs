//! The goals of a search on a plain grid, indexed so that a scan along a line can find them.

use smallvec::SmallVec;

use crate::DiagonalMode;
use crate::geometry::LocalCell;

type Cells = SmallVec<[LocalCell; 2]>;

#[derive(Default)]
pub(super) struct Goals {
    by_row: Cells,
    by_column: Cells,
    /// The corners of the box around them.
    least: LocalCell,
    most: LocalCell,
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
        Self { least: corner(<[_]>::first), most: corner(<[_]>::last), by_row, by_column }
    }

    pub fn cells(&self) -> &[LocalCell] {
        &self.by_row
    }

    #[inline(always)]
    fn gap(&self, cell: LocalCell) -> LocalCell {
        let gap = |at: i32, least: i32, most: i32| at - at.max(least).min(most);
        LocalCell::new(
            gap(cell.x, self.least.x, self.most.x),
            gap(cell.y, self.least.y, self.most.y),
        )
    }

    /// No more than the length of a route to the nearest.
    #[inline(always)]
    pub fn distance(&self, mode: DiagonalMode, cell: LocalCell) -> f64 {
        mode.distance(self.gap(cell))
    }

    #[inline(always)]
    pub fn contains(&self, cell: LocalCell) -> bool {
        (cell.x.wrapping_sub(self.least.x) as u32 <= (self.most.x - self.least.x) as u32)
            && self.by_row.binary_search_by_key(&row_order(&cell), row_order).is_ok()
    }

    /// Those in the square that reaches `reach` cells right of `corner` and below it.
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
            |at: i32, least: i32, most: i32| at.wrapping_sub(least) as u32 <= (most - least) as u32;
        let crosses_box = match step.y {
            0 => within(origin.y, self.least.y, self.most.y),
            _ => within(origin.x, self.least.x, self.most.x),
        };
        if crosses_box { self.search_along(origin, step, length) } else { None }
    }

    #[cold]
    fn search_along(&self, origin: LocalCell, step: LocalCell, length: i32) -> Option<LocalCell> {
        let (list, order): (_, fn(&LocalCell) -> _) = match step.y {
            0 => (&self.by_row, row_order),
            _ => (&self.by_column, column_order),
        };
        let place = match step.x + step.y {
            1 => list.partition_point(|goal| order(goal) <= order(&origin)),
            _ => list.partition_point(|goal| order(goal) < order(&origin)).checked_sub(1)?,
        };
        let goal = *list.get(place)?;
        ((goal - origin).signum() == step && (goal - origin).longest() <= length).then_some(goal)
    }
}
