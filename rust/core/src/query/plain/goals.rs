//! The open cells at which a search may end.

use smallvec::SmallVec;

use crate::DiagonalMode;
use crate::geometry::Spot;

pub(super) type Spots = SmallVec<[Spot; 2]>;

#[derive(Default)]
pub(super) struct Goals {
    by_row: Spots,
    by_column: Spots,
    /// The corners of the box around them.
    least: Spot,
    most: Spot,
}

fn row_order(spot: &Spot) -> (i32, i32) {
    (spot.y, spot.x)
}

fn column_order(spot: &Spot) -> (i32, i32) {
    (spot.x, spot.y)
}

impl Goals {
    pub fn new(mut by_row: Spots) -> Self {
        by_row.sort_unstable_by_key(row_order);
        by_row.dedup();
        let mut by_column = by_row.clone();
        by_column.sort_unstable_by_key(column_order);
        let corner = |pick: fn(&[Spot]) -> Option<&Spot>| {
            pick(&by_column)
                .zip(pick(&by_row))
                .map_or(Spot::default(), |(x, y)| Spot::new(x.x, y.y))
        };
        Self { least: corner(<[_]>::first), most: corner(<[_]>::last), by_row, by_column }
    }

    pub fn spots(&self) -> &[Spot] {
        &self.by_row
    }

    /// Whether they are few enough to be joined to baked tables one by one.
    pub fn are_few(&self) -> bool {
        self.by_row.len() <= 8
    }

    #[inline(always)]
    fn gap(&self, spot: Spot) -> Spot {
        let gap = |at: i32, least: i32, most: i32| at - at.max(least).min(most);
        Spot::new(gap(spot.x, self.least.x, self.most.x), gap(spot.y, self.least.y, self.most.y))
    }

    /// No more than the length of a route to the nearest.
    #[inline(always)]
    pub fn distance(&self, mode: DiagonalMode, spot: Spot) -> f64 {
        mode.distance(self.gap(spot))
    }

    #[inline(always)]
    pub fn contains(&self, spot: Spot) -> bool {
        (spot.x.wrapping_sub(self.least.x) as u32 <= (self.most.x - self.least.x) as u32)
            && self.by_row.binary_search_by_key(&row_order(&spot), row_order).is_ok()
    }

    /// Those in the square that reaches `reach` cells right of `corner` and below it.
    pub fn within(&self, corner: Spot, reach: i32) -> impl Iterator<Item = Spot> {
        let from_top = &self.by_row[self.by_row.partition_point(|goal| goal.y < corner.y)..];
        let rows = from_top.iter().copied().take_while(move |goal| goal.y <= corner.y + reach);
        rows.filter(move |goal| (corner.x..=corner.x + reach).contains(&goal.x))
    }

    /// The first goal among the `length` cells beyond `origin`, by a straight `step`.
    #[inline(always)]
    pub fn first_along(&self, origin: Spot, step: Spot, length: i32) -> Option<Spot> {
        let within =
            |at: i32, least: i32, most: i32| at.wrapping_sub(least) as u32 <= (most - least) as u32;
        let crosses_box = match step.y {
            0 => within(origin.y, self.least.y, self.most.y),
            _ => within(origin.x, self.least.x, self.most.x),
        };
        if crosses_box { self.search_along(origin, step, length) } else { None }
    }

    #[cold]
    fn search_along(&self, origin: Spot, step: Spot, length: i32) -> Option<Spot> {
        let (list, order): (_, fn(&Spot) -> _) = match step.y {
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
