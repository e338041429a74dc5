//! Paths among walls against a brute-force visibility graph.
//!
//! The judge has no exact predicates and no rule for seams. It grows each wall by a hair, which
//! closes them, and goes round the corners by two hairs.

use fast_grid::{Cursor, Error, WallBake, WallStatus, Walls};
use fastrand::Rng;

type Point = [f64; 2];

const HAIR: f64 = 1e-8;
const NUDGE: f64 = 1e-6;

fn cross(a: Point, b: Point, c: Point) -> f64 {
    (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
}

fn distance(a: Point, b: Point) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

fn sides(polygon: &[Point]) -> impl Iterator<Item = (Point, Point)> {
    (0..polygon.len()).map(|index| (polygon[index], polygon[(index + 1) % polygon.len()]))
}

struct Scene {
    walls: Walls,
    /// Convex, and anticlockwise with y up.
    parts: Vec<Vec<Point>>,
    side: f64,
    /// Coordinates are whole multiples of this, so that adding `shift` rounds nothing.
    grain: f64,
    shift: f64,
    dice: Rng,
}

impl Scene {
    fn new(seed: u64, side: f64, count: usize) -> Self {
        let (grain, shift) =
            ([1.0, 1.0 / 16.0][seed as usize % 2], [0.0, 1e6, -999_999.0][seed as usize % 3]);
        let mut scene = Self {
            walls: Walls::default(),
            parts: Vec::new(),
            side,
            grain,
            shift,
            dice: Rng::with_seed(seed),
        };
        scene.walls.set_bounds([shift, shift, side, side].map(|part| part as f32)).unwrap();
        (0..count).for_each(|_| scene.add());
        scene
    }

    fn number(&mut self, least: f64, most: f64) -> f64 {
        f64::from(self.dice.i32((least / self.grain) as i32..=(most / self.grain) as i32))
            * self.grain
    }

    fn point(&mut self) -> Point {
        [(); 2].map(|()| self.number(0.0, self.side))
    }

    fn shifted(&self, point: Point) -> [f32; 2] {
        point.map(|part| (part + self.shift) as f32)
    }

    fn unshifted(&self, point: [f32; 2]) -> Point {
        point.map(|part| f64::from(part) - self.shift)
    }

    fn add(&mut self) {
        let ([x, y], [w, h]) =
            (self.point().map(|part| part - 1.0), [(); 2].map(|()| self.number(1.0, 3.0)));
        let rect = |w: f64, h: f64| vec![[x, y], [x + w, y], [x + w, y + h], [x, y + h]];
        let (mut outline, parts) = match self.dice.u8(..4) {
            0 => {
                let mut corners: Vec<_> = (0..3)
                    .map(|_| [x + self.number(0.0, 4.0), y + self.number(0.0, 4.0)])
                    .collect();
                match cross(corners[0], corners[1], corners[2]) {
                    0.0 => return,
                    ..0.0 => corners.reverse(),
                    _ => {}
                }
                (corners.clone(), vec![corners])
            }
            1 => {
                let bent = [
                    [0.0, 0.0],
                    [1.0, 0.0],
                    [w + 1.0, 0.0],
                    [w + 1.0, 1.0],
                    [1.0, 1.0],
                    [1.0, h + 1.0],
                    [0.0, h + 1.0],
                ];
                (
                    bent.map(|[dx, dy]| [x + dx, y + dy]).into(),
                    vec![rect(w + 1.0, 1.0), rect(1.0, h + 1.0)],
                )
            }
            _ => (rect(w, h), vec![rect(w, h)]),
        };
        if self.dice.bool() {
            outline.reverse();
        }
        self.walls
            .add(&outline.iter().map(|&corner| self.shifted(corner)).collect::<Vec<_>>())
            .unwrap();
        self.parts.extend(parts);
    }

    /// Whether a segment stays in the bounds and clear of the walls, were those `grown`.
    fn is_clear(&self, from: Point, to: Point, grown: f64) -> bool {
        let enters = |part: &Vec<Point>| {
            let (mut first, mut last) = (0.0f64, 1.0f64);
            for (a, b) in sides(part) {
                let [start, end] =
                    [from, to].map(|point| cross(a, b, point) / distance(a, b) + grown);
                match (start > 0.0, end > 0.0) {
                    (false, false) => return false,
                    (false, true) => first = first.max(start / (start - end)),
                    (true, false) => last = last.min(start / (start - end)),
                    (true, true) => {}
                }
            }
            first < last
        };
        from.iter().chain(&to).all(|at| (grown..=self.side - grown).contains(at))
            && !self.parts.iter().any(enters)
    }

    /// A point on a wall stands for those just off it.
    fn stand_ins(&self, point: Point) -> Vec<Point> {
        let around = (0..96).map(|step| (f64::from(step) + 0.5) * std::f64::consts::TAU / 96.0);
        let around =
            around.map(|angle| [point[0] + NUDGE * angle.cos(), point[1] + NUDGE * angle.sin()]);
        let is_open = |&point: &Point| self.is_clear(point, point, HAIR);
        if is_open(&point) { vec![point] } else { around.filter(is_open).collect() }
    }

    fn corners(&self) -> Vec<Point> {
        let corner = |part: &Vec<Point>, index: usize| {
            let [before, at, after] =
                [part.len() - 1, 0, 1].map(|step| part[(index + step) % part.len()]);
            let sine = cross(before, at, after) / (distance(before, at) * distance(at, after));
            [0, 1].map(|axis| {
                at[axis]
                    + 2.0 * HAIR / sine
                        * [before, after]
                            .iter()
                            .map(|other| (at[axis] - other[axis]) / distance(at, *other))
                            .sum::<f64>()
            })
        };
        let all = self
            .parts
            .iter()
            .flat_map(|part| (0..part.len()).map(move |index| corner(part, index)));
        all.filter(|&point| self.is_clear(point, point, HAIR)).collect()
    }

    /// The distance to each corner, by Dijkstra's method over every pair.
    fn distances(&self, starts: &[Point]) -> Vec<(Point, f64)> {
        let (mut done, mut open): (Vec<_>, Vec<_>) = (
            Vec::new(),
            self.corners().into_iter().map(|corner| (corner, f64::INFINITY)).collect(),
        );
        open.extend(starts.iter().map(|&start| (start, 0.0)));
        while let Some(index) = (0..open.len())
            .filter(|&index| open[index].1.is_finite())
            .min_by(|&a, &b| open[a].1.total_cmp(&open[b].1))
        {
            let (at, cost) = open.swap_remove(index);
            for (next, known) in &mut open {
                if cost + distance(at, *next) < *known && self.is_clear(at, *next, HAIR) {
                    *known = cost + distance(at, *next);
                }
            }
            done.push((at, cost));
        }
        done
    }

    fn check(&mut self, context: &str) -> usize {
        let (start, mut found) = (self.point(), 0);
        let (starts, baked) =
            (self.stand_ins(start), Walls::from_bytes(&self.walls.to_bytes().unwrap()).unwrap());
        let reached = self.distances(&starts);
        baked.bake().unwrap();
        for _ in 0..12 {
            let goal = self.point();
            let (goals, context) =
                (self.stand_ins(goal), format!("{context}, {start:?} to {goal:?}"));
            let scene = &*self;
            let ways = goals.iter().flat_map(|&goal| {
                reached
                    .iter()
                    .filter(move |(at, _)| scene.is_clear(*at, goal, HAIR))
                    .map(move |(at, cost)| cost + distance(*at, goal))
            });
            let best = ways.fold(f64::INFINITY, f64::min);
            let expected = match () {
                () if starts.is_empty() => WallStatus::StartSolid,
                () if goals.is_empty() => WallStatus::GoalSolid,
                () if best.is_infinite() => WallStatus::Unreachable,
                () => WallStatus::Found,
            };
            for walls in [&self.walls, &baked] {
                let path = walls.find_path(self.shifted(start), self.shifted(goal)).unwrap();
                assert_eq!(path.status(), expected, "{context}");
                assert!(
                    path.length() == best || (path.length() - best).abs() < 1e-4,
                    "{context}: {path:?} for {best}"
                );
                let points: Vec<_> = path.points().map(|point| self.unshifted(point)).collect();
                assert!(
                    points.windows(2).all(|leg| self.is_clear(leg[0], leg[1], -HAIR)),
                    "{context}"
                );
                assert_eq!(
                    walls.has_line_of_sight(self.shifted(start), self.shifted(goal)),
                    Ok((1..=2).contains(&points.len())),
                    "{context}"
                );
                found += usize::from(points.len() > 2);
            }
        }
        found
    }
}

#[test]
fn paths_among_a_few_walls_are_shortest_under_edits() {
    let mut bent = 0;
    for seed in 0..1200 {
        let mut scene = Scene::new(seed, 10.0, seed as usize % 11);
        bent += scene.check(&format!("seed {seed}"));
        scene.walls.bake().unwrap();
        scene.add();
        bent += scene.check(&format!("seed {seed}, edited"));
    }
    assert!(bent > 5000, "{bent}");
}

#[test]
fn paths_among_many_walls_are_shortest() {
    let scenes = (0..12).map(|seed| (seed, Scene::new(seed, 50.0, 130)));
    let bent: usize = scenes
        .map(|(seed, mut scene)| {
            scene.check(&format!("seed {seed}, {} nodes", scene.walls.nodes().unwrap().len()))
        })
        .sum();
    assert!(bent > 80, "{bent}");
}

/// Here corners see far, so searches expand them lazily, and the walls outside the square make the
/// bins uneven.
#[test]
fn paths_among_sparse_and_distant_walls_are_shortest() {
    let mut bent = 0;
    for seed in (0..12).step_by(3) {
        let mut scene = Scene::new(seed, 120.0, 150);
        if seed % 2 == 0 {
            scene.side = 9e5;
            scene.walls.set_bounds([0.0, 0.0, 9e5, 9e5]).unwrap();
            (0..3).for_each(|_| scene.add());
            scene.side = 120.0;
            let fences = [[120.0, -1.0, 1.0, 122.0], [-1.0, 120.0, 122.0, 1.0]];
            for fence in fences {
                scene.walls.add(&Walls::rect_polygon(fence).unwrap()).unwrap();
            }
        }
        bent += scene.check(&format!("seed {seed}"));
    }
    assert!(bent > 30, "{bent}");
}

/// Trees of 8 pixels on whole multiples of `grain`, one for each 200 by 200 pixels.
fn forest(count: usize, radius: f32, grain: f32) -> (Walls, impl FnMut() -> [f32; 2]) {
    let (mut walls, mut dice) = (Walls::default(), Rng::with_seed(count as u64));
    let side = 200.0 * (count as f32).sqrt();
    let mut point = move || [(); 2].map(|()| (dice.f32() * side / grain).floor() * grain);
    walls.set_bounds([0.0, 0.0, side, side]).and(walls.set_agent_radius(radius)).unwrap();
    for [x, y] in (0..count).map(|_| point()) {
        add_rect(&mut walls, [x, y, 8.0, 8.0]);
    }
    (walls, point)
}

fn add_rect(walls: &mut Walls, rect: [f32; 4]) {
    walls.add(&Walls::rect_polygon(rect).unwrap()).unwrap();
}

fn copy_of(walls: &Walls) -> Walls {
    Walls::from_bytes(&walls.to_bytes().unwrap()).unwrap()
}

/// Trees on a coarse lattice give many equally short paths.
#[test]
fn a_path_does_not_depend_on_which_arcs_are_stored() {
    for (count, radius) in [(700, 0.0), (200, 8.0)] {
        let (mut walls, mut point) = forest(count, radius, 100.0);
        add_rect(&mut walls, [1300.0, 1000.0, 8.0, 808.0]);
        let mut end = || point().map(|part| part + 54.0);
        let mut trips: Vec<_> = (0..60).map(|_| [end(), end()]).collect();
        trips.iter_mut().step_by(2).for_each(|[from, to]| {
            (from[1], to[1]) = (from[1] - 50.0, from[1] - 50.0);
        });
        let (complete, mut bent) = (copy_of(&walls), 0);
        assert!(complete.arcs().unwrap().count() > 10_000);
        for [from, to] in trips {
            let path = complete.find_path(from, to).unwrap();
            assert_eq!(walls.find_path(from, to).unwrap(), path);
            bent += usize::from(path.points().len() > 2);
        }
        assert!(bent > 20, "{bent}");
        assert!(walls.baked_bytes() < complete.baked_bytes());
    }
}

#[test]
fn ten_times_the_trees_bake_into_at_most_twenty_times_the_memory() {
    let sizes = [150, 1500].map(|count| {
        let walls = forest(count, 8.0, 1.0).0;
        walls.bake().unwrap();
        walls.baked_bytes()
    });
    assert!(sizes[1] < 20 * sizes[0], "{sizes:?}");
}

#[test]
fn a_distant_wall_adds_little_to_the_baked_data() {
    let mut walls = Scene::new(0, 110.0, 900).walls;
    walls.set_bounds([0.0, 0.0, 1e6, 1e6]).and(walls.bake()).unwrap();
    let near = walls.baked_bytes();
    add_rect(&mut walls, [9e5, 9e5, 9.0, 9.0]);
    walls.bake().unwrap();
    // With all the other walls in one bin, baking would give up on every node.
    assert!((near / 2..2 * near).contains(&walls.baked_bytes()), "{near}, {}", walls.baked_bytes());
}

/// A search that visited the whole forest would store the arcs of its trees.
#[test]
fn an_unreachable_goal_does_not_flood_a_forest() {
    let (mut walls, from, to) = (forest(1500, 8.0, 100.0).0, [50.0, 3050.0], [7050.0, 3050.0]);
    add_rect(&mut walls, [3040.0, 0.0, 20.0, 8000.0]);
    assert_eq!(walls.is_open(from), Ok(true));
    let before = walls.baked_bytes();
    assert_eq!(walls.find_path(from, to).unwrap().status(), WallStatus::Unreachable);
    assert!(walls.baked_bytes() < 2 * before, "{before}, {}", walls.baked_bytes());
    // This river has a ford, so the same check must not end the search.
    walls.set_polygon(1501, &Walls::rect_polygon([3040.0, 0.0, 20.0, 4550.0]).unwrap()).unwrap();
    let path = walls.find_path(from, to).unwrap();
    assert!(path.points().any(|[_, y]| y >= 4558.0), "{path:?}");
}

#[test]
fn a_background_bake_takes_effect_when_it_is_finished() {
    let (mut walls, (sender, fractions)) = (forest(30, 8.0, 1.0).0, std::sync::mpsc::channel());
    let bake = WallBake::start(&walls, move |fraction| sender.send(fraction).unwrap());
    let fractions: Vec<_> = fractions.iter().collect();
    assert!(fractions.len() > 2 && fractions.is_sorted() && fractions.ends_with(&[1.0]));
    assert!(!walls.is_baked());
    bake.finish().unwrap();
    assert!(walls.is_baked());
    let bake = WallBake::start(&walls, |_| {});
    walls.remove(1).and(bake.finish()).unwrap();
    assert!(!walls.is_baked());
}

#[test]
fn the_closest_open_point_is_open_and_no_other_is_closer() {
    for seed in (0..900).step_by(3) {
        let mut scene = Scene::new(seed, 10.0, 25);
        let point = scene.point().map(|part| part * 1.25 - 1.0);
        let closest = scene.walls.closest_open_point(scene.shifted(point)).unwrap().unwrap();
        assert_eq!(scene.walls.is_open(closest), Ok(true), "seed {seed}");
        let samples =
            (0..101 * 101).map(|index| [index % 101, index / 101].map(|at| f64::from(at) / 10.0));
        let mut closer = samples.filter(|&other| {
            distance(point, other) < distance(point, scene.unshifted(closest)) - 1e-4
        });
        assert_eq!(closer.find(|&other| scene.is_clear(other, other, HAIR)), None, "seed {seed}");
    }
}

#[test]
fn a_radius_keeps_paths_that_far_from_walls_and_little_farther() {
    let mut bent = 0;
    for seed in (0..600).step_by(3) {
        let mut scene = Scene::new(seed, 24.0, 12);
        let (radius, ends) = (scene.number(1.0, 2.0) / 2.0, [scene.point(), scene.point()]);
        scene.walls.set_agent_radius(radius as f32).unwrap();
        let gap = |at: Point| {
            let to_side = |(a, b): (Point, Point)| {
                let share = (((at[0] - a[0]) * (b[0] - a[0]) + (at[1] - a[1]) * (b[1] - a[1]))
                    / distance(a, b).powi(2))
                .clamp(0.0, 1.0);
                distance(at, [0, 1].map(|axis| a[axis] + (b[axis] - a[axis]) * share))
            };
            let least = scene
                .parts
                .iter()
                .flat_map(|part| sides(part))
                .map(to_side)
                .chain(at.into_iter().flat_map(|at| [at, scene.side - at]))
                .fold(f64::MAX, f64::min);
            if scene.is_clear(at, at, 0.0) { least } else { 0.0 }
        };
        assert!(
            gap(ends[0]) <= radius * 1.021
                || scene.walls.is_open(scene.shifted(ends[0])) == Ok(true),
            "seed {seed}"
        );
        let path = scene.walls.find_path(scene.shifted(ends[0]), scene.shifted(ends[1])).unwrap();
        let mut cursor = Cursor::new(path.points()).unwrap();
        while cursor.remaining() > 0.0 {
            cursor.advance(0.05).unwrap();
            assert!(gap(scene.unshifted(cursor.position())) >= radius - 1e-5, "seed {seed}");
        }
        bent += usize::from(path.points().len() > 2);
    }
    assert!(bent > 30, "{bent}");
}

#[test]
fn a_polygon_is_refused_just_when_it_is_not_simple() {
    let (mut dice, mut simple) = (Rng::with_seed(0), 0);
    for _ in 0..20_000 {
        let corners: Vec<Point> =
            (0..dice.usize(3..7)).map(|_| [(); 2].map(|()| dice.u8(..4).into())).collect();
        let is_on = |(a, b): (Point, Point), at: Point| {
            cross(a, b, at) == 0.0 && distance(a, at) + distance(at, b) < distance(a, b) + 1e-9
        };
        let crosses = |(a, b): (Point, Point), (c, d): (Point, Point)| {
            cross(a, b, c) * cross(a, b, d) < 0.0 && cross(c, d, a) * cross(c, d, b) < 0.0
        };
        let is_touched = |(index, side)| {
            (2..corners.len()).any(|step| is_on(side, corners[(index + step) % corners.len()]))
        };
        let is_simple = !sides(&corners).enumerate().any(is_touched)
            && !sides(&corners).any(|one| sides(&corners).any(|other| crosses(one, other)));
        if sides(&corners).all(|(a, b)| a != b) {
            let outcome = Walls::default().add(
                &corners.iter().map(|corner| corner.map(|part| part as f32)).collect::<Vec<_>>(),
            );
            assert_eq!(outcome.is_ok(), is_simple, "{corners:?}");
            simple += u32::from(is_simple);
        }
    }
    assert!(simple > 2000, "{simple}");
}

#[test]
fn stored_walls_that_are_cut_or_altered_are_refused_or_work() {
    let mut scene = Scene::new(3, 10.0, 6);
    let bytes = scene.walls.to_bytes().unwrap();
    for place in 0..bytes.len() {
        assert!(matches!(Walls::from_bytes(&bytes[..place]), Err(Error::Damaged(_))), "{place}");
        for _ in 0..8 {
            let mut altered = bytes[..bytes.len() - 4].to_vec();
            altered[place % (bytes.len() - 4)] = scene.dice.u8(..);
            altered.extend(crc32fast::hash(&altered).to_le_bytes());
            if let Ok(walls) = Walls::from_bytes(&altered) {
                assert!(
                    walls
                        .bake()
                        .and(walls.closest_open_point([5.0; 2]))
                        .and(walls.find_path([0.0; 2], [10.0; 2]))
                        .is_ok()
                );
            }
        }
    }
}
