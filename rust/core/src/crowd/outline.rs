//! The shape of a cell, on any tiling: its sides and corners, measured from its centre.

use wide::f32x4;

use super::vector::{Vector, max, min};
use crate::Cell;
use crate::field::Basis;
use crate::geometry::{Direction, Layout};

/// Which sides of a cell a unit may not cross, and at which other corners a wall touches the cell.
/// Corner `n` lies between side `n` and the next side.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct CellWalls {
    pub sides: u8,
    pub corners: u8,
}

impl CellWalls {
    pub fn is_empty(self) -> bool {
        self.sides | self.corners == 0
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Side {
    /// The step that crosses this side.
    pub direction: Direction,
    /// The offset to the centre of the cell on the other side.
    pub across: Vector,
    /// The unit vector that points out of the cell.
    normal: Vector,
    /// The distance from the centre.
    height: f32,
    /// The corner that this side shares with the next side.
    corner: Vector,
    /// The middle of the side, and half of its length.
    middle: Vector,
    half: f32,
    /// The side that continues this one in a straight line. Only bricks have such sides.
    twin: Option<usize>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Outline {
    /// The sides, in order around the cell. There are none if the cells are too small or too large
    /// to compute with.
    pub sides: Vec<Side>,
    /// The radius of the largest circle that can pass along any line of cells.
    pub room: f32,
    /// The average length of a step across a side.
    pub step_length: f32,
    /// The x and y of the normals, and the heights, of the first four sides and of the last four.
    planes: [[f32x4; 3]; 2],
}

impl Outline {
    pub fn of(mut layout: Layout) -> Self {
        layout.offset = [0.0; 2];
        let basis = Basis::of(layout);
        let centre = Vector::from(layout.centre_of(Cell::default()));
        let corners: Vec<_> =
            layout.outline_of(Cell::default()).map(|at| Vector::from(at) - centre).collect();
        let order: &[usize] =
            if layout.tiling.has_six_sides() { &[0, 5, 1, 2, 7, 3] } else { &[0, 1, 2, 3] };
        let across = |index: usize| {
            let offset = Direction::from_index(order[index % order.len()]).offset();
            Vector::from(basis.to_world([offset.x as f32, offset.y as f32]))
        };
        let (mut sides, mut room, mut total) = (Vec::new(), f32::MAX, 0.0);
        for (index, &direction) in order.iter().enumerate() {
            // Halfway to the neighbour is the middle of the side that the two cells share.
            let middle = across(index) * 0.5;
            let edges = corners.iter().zip(corners.iter().cycle().skip(1));
            let Some((normal, half)) = edges
                .map(|(&from, &to)| {
                    let normal = (to - from).right().with_length(1.0);
                    let half = min(middle.distance(from), middle.distance(to));
                    ((from - middle).dot(normal).abs(), normal, half)
                })
                .min_by(|a, b| a.0.total_cmp(&b.0))
                .map(|(_, normal, half)| (normal * normal.dot(middle).signum(), half))
            else {
                return Self::default();
            };
            let turn = middle.right().dot(across(index + 1)).signum();
            let (height, corner) = (normal.dot(middle), middle + normal.right() * (half * turn));
            if !((1e-4..=2e9).contains(&height) && (1e-4..=2e9).contains(&half)) {
                return Self::default();
            }
            let direction = Direction::from_index(direction);
            sides.push(Side {
                direction,
                across: across(index),
                normal,
                height,
                corner,
                middle,
                half,
                twin: None,
            });
            (room, total) = (min(room, min(height, half)), total + across(index).length());
        }
        for (index, next) in (0..sides.len()).map(|index| (index, (index + 1) % order.len())) {
            if sides[index].normal == sides[next].normal {
                (sides[index].twin, sides[next].twin) = (Some(next), Some(index));
            }
        }
        let planes = [0, sides.len() - 4].map(|first| {
            let part = |read: fn(&Side) -> f32| {
                f32x4::from([0, 1, 2, 3].map(|at| read(&sides[first + at])))
            };
            [part(|side| side.normal.x), part(|side| side.normal.y), part(|side| side.height)]
        });
        Self { sides, room, step_length: total / order.len() as f32, planes }
    }

    /// Whether an offset from the centre is in the cell, or at most `slack` outside it.
    #[inline]
    pub fn contains(&self, offset: Vector, slack: f32) -> bool {
        let [first, last] =
            self.planes.map(|[x, y, height]| (x * offset.x + y * offset.y).simd_le(height + slack));
        (first & last).all()
    }

    /// Whether a point is nearer to the twin of a side than to the side itself.
    fn belongs_to_twin(&self, side: &Side, offset: Vector) -> bool {
        side.twin.is_some_and(|twin| (self.sides[twin].across - side.across).dot(offset) > 0.0)
    }

    /// The side through which the line `offset + t * along` leaves the cell, and its `t` there.
    #[inline]
    pub fn exit(&self, offset: Vector, along: Vector) -> (usize, f32) {
        let (mut exit, mut first) = (0, f32::INFINITY);
        for (index, side) in self.sides.iter().enumerate() {
            let rate = side.normal.dot(along);
            let time = (side.height - side.normal.dot(offset)) / rate;
            if rate > 0.0 && time < first {
                (exit, first) = (index, time);
            }
        }
        let side = &self.sides[exit];
        let twin = side.twin.filter(|_| self.belongs_to_twin(side, offset + along * first));
        (twin.unwrap_or(exit), first)
    }

    /// Visits the direction to each wall of a cell and the distance to it, and says whether that
    /// wall is a corner.
    #[inline]
    pub fn each_wall(
        &self,
        walls: CellWalls,
        offset: Vector,
        mut visit: impl FnMut(Vector, f32, bool),
    ) {
        if walls.is_empty() {
            return;
        }
        for (index, side) in self.sides.iter().enumerate() {
            if walls.sides >> index & 1 != 0 && !self.belongs_to_twin(side, offset) {
                // Beside an obtuse corner, the nearest point of a side may be its end.
                let along = side.normal.right().dot(offset - side.middle);
                if along.abs() <= side.half {
                    visit(side.normal, side.height - side.normal.dot(offset), false);
                } else {
                    let toward =
                        side.middle + side.normal.right() * side.half.copysign(along) - offset;
                    visit(toward.with_length(1.0), toward.length(), true);
                }
            }
            if walls.corners >> index & 1 != 0 {
                let toward = side.corner - offset;
                visit(toward.with_length(1.0), toward.length(), true);
            }
        }
    }

    /// Whether a wall along one of the two sides at a corner also keeps units away from the corner.
    pub fn is_sharp(&self, corner: usize) -> bool {
        self.sides[corner].twin != Some((corner + 1) % self.sides.len())
    }

    /// Moves an offset into the cell, and toward the centre until it is `clearance` from the walls.
    pub fn clamp(&self, walls: CellWalls, mut offset: Vector, clearance: f32) -> Vector {
        self.each_wall(walls, offset, |normal, distance, _| {
            offset -= normal * max(clearance - distance, 0.0)
        });
        let inside = offset * min(0.999 * self.exit(Vector::ZERO, offset).1, 1.0);
        // Where walls meet at a slant, a move away from one can lead toward the other.
        let is_clear = |offset: &Vector| {
            let mut is_clear = true;
            self.each_wall(walls, *offset, |_, distance, _| {
                is_clear &= distance >= 0.99 * clearance
            });
            is_clear
        };
        (0..8u8).map(|n| inside * (1.0 - f32::from(n) / 8.0)).find(is_clear).unwrap_or_default()
    }
}
