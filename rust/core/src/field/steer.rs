//! Reads a field as a flow field: a direction of movement for each cell or position.

use std::sync::atomic::Ordering::Relaxed;

use super::Field;
use super::flood::Flood;
use super::labels::FAR;
use crate::geometry::{
    Cell, Direction, Directions, Lattice, Layout, LocalCell, LocalPlace, Place, TileShape,
};
use crate::graph::Move;
use crate::{DiagonalMode, Result};

/// A cell's heading: the direction of its step in the low bits, and these flags.
const HAS_STEP: u16 = 1 << 3;
const KNOWN: u16 = 1 << 4;
/// The square of 2 by 2 cells with this cell at its top left is reached, and has no wall inside.
/// This is computed separately, because few cells need it.
const CLEAR: u16 = 1 << 5;
const CLEAR_KNOWN: u16 = 1 << 6;
/// The cell's diagonal step could also be made as two straight steps, first along x or first along
/// y.
const AROUND_X: u16 = 1 << 7;
const AROUND_Y: u16 = 1 << 8;
const AROUND_KNOWN: u16 = 1 << 9;

/// A distance, in cells, that is too short to see but longer than the rounding of a position.
const MARGIN: f32 = 1.0 / 256.0;

pub(super) type Vector = [f32; 2];

pub(super) fn vector(offset: LocalCell) -> Vector {
    [offset.x as f32, offset.y as f32]
}

fn unit([x, y]: Vector) -> Vector {
    let length = (f64::from(x) * f64::from(x) + f64::from(y) * f64::from(y)).sqrt();
    if length > 0.0 && length.is_finite() {
        [x, y].map(|part| (f64::from(part) / length) as f32)
    } else {
        [0.0; 2]
    }
}

/// The offset in the world of one step along each axis of the lattice.
pub(crate) struct Basis([Vector; 2]);

impl Basis {
    pub fn of(layout: Layout) -> Self {
        let lattice = Lattice::new(layout.tiling, Default::default(), [false; 2]);
        let (layout, zero) = (Layout { offset: [0.0; 2], ..layout }, LocalCell::default());
        let centre = |cell: LocalCell| layout.centre_of(Cell::new(cell.x, cell.y));
        let ends = [1, 2].map(|index| centre(lattice.beside(zero, Direction::from_index(index))));
        let origin = centre(zero);
        Self(ends.map(|end| [end[0] - origin[0], end[1] - origin[1]]))
    }

    pub fn to_world(&self, [x, y]: Vector) -> Vector {
        [0, 1].map(|axis| x * self.0[0][axis] + y * self.0[1][axis])
    }

    fn to_points(&self, [x, y]: Vector) -> Vector {
        let [[a, b], [c, d]] = self.0;
        [x * d - y * c, y * a - x * b].map(|part| part / (a * d - b * c))
    }
}

/// The direction for a cell that has no step, which is zero but for one case. A unit that squeezes
/// between two walls can land exactly on the corner where they touch, and so in one of the walls. It
/// then heads for the cheaper of the two cells beside that corner.
#[inline]
fn leave_corner(flood: &Flood, place: LocalPlace, within: Vector) -> Result<Vector> {
    let lattice = flood.graph.lattice(place.floor);
    if within.iter().any(|part| part.abs() < 0.5 - MARGIN)
        || lattice.is_hex()
        || flood.cost(place) < FAR
    {
        return Ok([0.0; 2]);
    }
    let [x, y] = within.map(|part| part.signum() as i32);
    let cost =
        |side| lattice.shifted(place.cell, side).map_or(FAR, |cell| flood.cost(place.at(cell)));
    let [across, down] = [LocalCell::new(x, 0), LocalCell::new(0, y)];
    let side = vector(if cost(across) < cost(down) { across } else { down });
    let is_between = cost(across).max(cost(down)) < FAR;
    Ok([0, 1].map(|axis| if is_between { side[axis] - within[axis] } else { 0.0 }))
}

impl Field {
    /// The unit vector from the middle of a cell to that of the next. It is zero on a seed, at a
    /// link and where the field has not reached.
    pub fn direction(&self, place: Place) -> Result<[f32; 2]> {
        let Some((flood, local)) = self.locate(place) else { return Ok([0.0; 2]) };
        let basis = Basis::of(flood.graph.map(local.floor).layout());
        Ok(self.step(flood, local)?.map_or([0.0; 2], |step| unit(basis.to_world(vector(step)))))
    }

    /// Calls `take` with a unit direction for each position on a floor. In open space it blends the
    /// directions of the nearby cells. Near a wall it points into the next cell, along a line that
    /// avoids the wall.
    pub fn directions(
        &self,
        floor: i32,
        positions: impl Iterator<Item = [f32; 2]>,
        take: impl FnMut([f32; 2]),
    ) -> Result<()> {
        let steer = |flood: &_, place, within| self.steer(flood, place, within);
        self.each_direction(floor, [0.0; 2], positions, steer, take)
    }

    /// Finds the cell of each position, and converts what `steer` gives for it to a unit direction.
    /// A position lies `shift` beyond the cell that it stands for, in lattice coordinates.
    #[inline]
    pub(super) fn each_direction(
        &self,
        floor: i32,
        shift: Vector,
        positions: impl Iterator<Item = [f32; 2]>,
        steer: impl Fn(&Flood, LocalPlace, Vector) -> Result<Vector>,
        mut take: impl FnMut([f32; 2]),
    ) -> Result<()> {
        let layout = self.world.floor(floor)?.layout();
        let basis = Basis::of(layout);
        let shift = basis.to_world(shift);
        for position in positions.map(|[x, y]| [x - shift[0], y - shift[1]]) {
            let cell = layout.cell_at(position).ok();
            let Some(((flood, place), cell)) =
                cell.and_then(|cell| self.locate(Place { cell, floor })).zip(cell)
            else {
                take([0.0; 2]);
                continue;
            };
            let centre = layout.centre_of(cell);
            let within = basis.to_points([position[0] - centre[0], position[1] - centre[1]]);
            take(unit(basis.to_world(steer(flood, place, within)?)));
        }
        Ok(())
    }

    /// `within` is the offset from the centre of the cell. It and the result are in lattice
    /// coordinates.
    fn steer(&self, flood: &Flood, place: LocalPlace, within: Vector) -> Result<Vector> {
        let Some(step) = self.step(flood, place)? else {
            return leave_corner(flood, place, within);
        };
        let lattice = flood.graph.lattice(place.floor);
        let shifted =
            |offset: LocalCell| lattice.shifted(place.cell, offset).map(|cell| place.at(cell));
        let toward = LocalCell::new(
            if within[0] < 0.0 { -1 } else { 1 },
            if within[1] < 0.0 { -1 } else { 1 },
        );
        if self.is_clear_toward(flood, place, toward)? {
            let least_agreement =
                i32::from(flood.graph.map(place.floor).diagonal_mode() != DiagonalMode::Never);
            let ([across, down], mut sum) = (within.map(f32::abs), [0.0; 2]);
            for (x, y, share) in [
                (0, 0, (1.0 - across) * (1.0 - down)),
                (1, 0, across * (1.0 - down)),
                (0, 1, (1.0 - across) * down),
                (1, 1, across * down),
            ] {
                let other = shifted(LocalCell::new(x * toward.x, y * toward.y))
                    .map_or(Ok(None), |other| self.step(flood, other))?;
                // Where routes split, a blend of their directions would follow neither.
                let other = vector(
                    other
                        .filter(|other| other.x * step.x + other.y * step.y >= least_agreement)
                        .unwrap_or(step),
                );
                sum = [sum[0] + share * other[0], sum[1] + share * other[1]];
            }
            return Ok(sum);
        }
        self.head_for_next(flood, place, within)
    }

    /// Like [`steer`](Self::steer), but it always points into the next cell.
    pub(super) fn head_for_next(
        &self,
        flood: &Flood,
        place: LocalPlace,
        within: Vector,
    ) -> Result<Vector> {
        let Some(step) = self.step(flood, place)? else {
            return leave_corner(flood, place, within);
        };
        let (lattice, own) = (flood.graph.lattice(place.floor), vector(step));
        // A line to the next cell's centre could cross a wall, but a line to where the cells touch
        // cannot.
        let is_tight = match lattice.is_hex() {
            true => lattice.tiling().shape == TileShape::HalfOffsetSquare,
            false => step.x != 0 && step.y != 0 && !self.is_clear_toward(flood, place, step)?,
        };
        // Rounding can put a unit on either side of a corner, so it passes on an open side if it can.
        let shares = match is_tight {
            true if !lattice.is_hex() => match self.ways_around(flood, place, step)? {
                0 => [0.5; 2],
                AROUND_Y => [0.5 - MARGIN, 0.5 + MARGIN],
                _ => [0.5 + MARGIN, 0.5 - MARGIN],
            },
            true => [0.5; 2],
            false => [1.0; 2],
        };
        let aim = [0, 1].map(|axis| own[axis] * shares[axis] - within[axis]);
        Ok(if aim[0].abs() + aim[1].abs() < 1e-3 { own } else { aim })
    }

    /// Returns a cell's heading, and first computes the flags that `known` stands for if they are
    /// not cached.
    #[inline]
    fn cached(
        &self,
        flood: &Flood,
        place: LocalPlace,
        known: u16,
        compute: impl FnOnce() -> Result<u16>,
    ) -> Result<u16> {
        let Some(heading) = self.headings.get(flood, place) else { return compute() };
        if heading.load(Relaxed) & known == 0 {
            heading.fetch_or(compute()? | known, Relaxed);
        }
        Ok(heading.load(Relaxed))
    }

    /// The offset of the step from a cell toward its seed, in lattice coordinates.
    #[inline]
    pub(super) fn step(&self, flood: &Flood, place: LocalPlace) -> Result<Option<LocalCell>> {
        let heading = self.cached(flood, place, KNOWN, || {
            Ok(match self.trail(flood, place, false)?.unwrap_or_default().first() {
                Some(&(_, Move::Step(step))) => {
                    HAS_STEP | if flood.is_toward { step } else { step.opposite() }.index() as u16
                }
                _ => 0,
            })
        })?;
        Ok((heading & HAS_STEP != 0).then(|| Direction::from_index(heading.into()).offset()))
    }

    /// Which of [`AROUND_X`] and [`AROUND_Y`] hold for a cell whose step is the diagonal `step`.
    fn ways_around(&self, flood: &Flood, place: LocalPlace, step: LocalCell) -> Result<u16> {
        let [across, down] =
            [LocalCell::new(step.x, 0), LocalCell::new(0, step.y)].map(Direction::of);
        let heading = self.cached(flood, place, AROUND_KNOWN, || {
            let (graph, mut ways) = (&flood.graph, 0);
            for (first, second, way) in [(across, down, AROUND_X), (down, across, AROUND_Y)] {
                if let Some(beside) = graph.exit(place, first)?
                    && flood.cost(beside) < FAR
                    && !graph.cell_cost(beside)?.is_stop
                    && graph.exit(beside, second)?.is_some()
                {
                    ways |= way;
                }
            }
            Ok(ways)
        })?;
        Ok(heading & (AROUND_X | AROUND_Y))
    }

    /// Whether a cell and its three neighbours in a diagonal direction are [clear](CLEAR).
    #[inline]
    pub(super) fn is_clear_toward(
        &self,
        flood: &Flood,
        place: LocalPlace,
        toward: LocalCell,
    ) -> Result<bool> {
        let lattice = flood.graph.lattice(place.floor);
        match lattice.shifted(place.cell, LocalCell::new(toward.x.min(0), toward.y.min(0))) {
            Some(corner) if !lattice.is_hex() => self.is_clear(flood, place.at(corner)),
            _ => Ok(false),
        }
    }

    #[inline]
    fn is_clear(&self, flood: &Flood, corner: LocalPlace) -> Result<bool> {
        let heading = self.cached(flood, corner, CLEAR_KNOWN, || {
            // Right, down, left and up lead around the four cells. Each step must be allowed in
            // both directions.
            let mut place = corner;
            for direction in [1, 2, 3, 0].map(Direction::from_index) {
                let cell_cost = flood.graph.cell_cost(place)?;
                let next = flood.graph.lattice(place.floor).neighbour(place.cell, direction);
                let needed_exits =
                    Directions(1 << direction.index() | 1 << ((direction.index() + 1) % 4));
                let is_free = cell_cost.is_open()
                    && !cell_cost.is_stop
                    && cell_cost.exits.0 & needed_exits.0 == needed_exits.0;
                let Some(next) =
                    next.filter(|_| is_free && flood.cost(place) < FAR).map(|cell| place.at(cell))
                else {
                    return Ok(0);
                };
                place = next;
            }
            Ok(CLEAR)
        })?;
        Ok(heading & CLEAR != 0)
    }
}
