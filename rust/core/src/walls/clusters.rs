//! Groups the walls that touch each other into clusters.

use super::obstacles::Obstacles;
use super::point::{Point, extent};
use super::ring::is_convex;
use crate::components::union_find::{join, root};

#[derive(Clone, Copy, Default)]
pub(super) struct Cluster {
    pub corners: usize,
    rings: usize,
    is_concave_or_on_border: bool,
}

impl Cluster {
    /// Whether the cluster may cut the free space in two. One or two convex rings cannot do that,
    /// unless they touch the border.
    pub fn may_enclose(&self) -> bool {
        self.rings > 2 || self.is_concave_or_on_border
    }
}

/// The cluster of each ring.
pub(super) fn clusters(rings: &[Vec<Point>], obstacles: &Obstacles) -> Vec<Cluster> {
    let mut parents: Vec<_> = (0..rings.len() as u32).collect();
    obstacles.for_each_neighbour(|a, b, touch| {
        if root(&mut parents, a) != root(&mut parents, b) && touch() {
            join(&mut parents, a, b);
        }
    });
    let roots: Vec<_> =
        (0..rings.len() as u32).map(|ring| root(&mut parents, ring) as usize).collect();
    let ([min, max], mut clusters) = (obstacles.bounds, vec![Cluster::default(); rings.len()]);
    for (ring, &root) in rings.iter().zip(&roots) {
        let [low, high] = extent(ring.iter().copied()).unwrap_or_default();
        let is_inside = min.x < low.x && min.y < low.y && high.x < max.x && high.y < max.y;
        clusters[root].corners += ring.len();
        clusters[root].rings += 1;
        clusters[root].is_concave_or_on_border |= !is_inside || !is_convex(ring);
    }
    roots.into_iter().map(|root| clusters[root]).collect()
}
