//! Finds the allowed step that is closest to a wanted one, by incremental linear programming.

use super::vector::{Vector, max, min};

/// Limits on a step. Standing still satisfies all of them, so there is always an answer.
#[derive(Default)]
pub(super) struct HalfPlanes(Vec<(Vector, f32)>);

impl HalfPlanes {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Allows a step to go at most `limit` in the direction of the unit vector `normal`.
    #[inline]
    pub fn add(&mut self, normal: Vector, limit: f32) {
        self.0.push((normal, max(limit, 0.0)));
    }

    /// The result is never longer than `wanted`.
    #[inline]
    pub fn closest(&self, wanted: Vector) -> Vector {
        let mut step = wanted;
        for (index, &(normal, limit)) in self.0.iter().enumerate() {
            if step.dot(normal) <= limit {
                continue;
            }
            // The answer now lies on this line, in the part that the earlier limits allow.
            let (foot, along) = (normal * limit, normal.right());
            let (mut least, mut most) = (f32::MIN, f32::MAX);
            for &(other, other_limit) in &self.0[..index] {
                let (slope, room) = (along.dot(other), other_limit - foot.dot(other));
                if slope > 1e-6 {
                    most = min(most, room / slope);
                } else if slope < -1e-6 {
                    least = max(least, room / slope);
                }
            }
            // Rounding can leave no such part, when the step is already as good as allowed.
            step = match least <= most {
                true => foot + along * min(max(wanted.dot(along), least), most),
                false => step * (limit / step.dot(normal)),
            };
        }
        step
    }
}
