//! Crowds get through doors and corridors without overlapping, and then come to rest.

use fast_grid::crowd::{Crowd, UnitSettings, UnitStatus, UnitView};
use fast_grid::{Agent, Map, Region};
use fastrand::Rng;

const TICK: f64 = 1.0 / 60.0;

struct Scene {
    crowd: Crowd,
    dice: Rng,
    has_mixed_radii: bool,
    name: String,
}

fn distance(a: [f32; 2], b: [f32; 2]) -> f32 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

/// A place in a block of units that has this many rows.
fn in_block(index: usize, rows: usize, [x, y]: [f32; 2]) -> [f32; 2] {
    [x + 1.3 * (index / rows) as f32, y + 1.3 * (index % rows) as f32]
}

impl Scene {
    fn new(walls: &[Region], seed: u64, has_mixed_radii: bool) -> Self {
        let mut map = Map::new(Region::new(0, 0, 90, 90)).unwrap();
        walls.iter().for_each(|&wall| map.fill_solid(wall, true));
        let name = format!("seed {seed}, mixed radii {has_mixed_radii}");
        Self { crowd: Crowd::new(&map), dice: Rng::with_seed(seed), has_mixed_radii, name }
    }

    /// The scene with equal and with mixed radii, for as many seeds as `$CROWD_SEEDS` says.
    fn each(walls: &[Region]) -> impl Iterator<Item = Self> {
        let seeds = std::env::var("CROWD_SEEDS").map_or(1, |text| text.parse().unwrap());
        (0..2 * seeds).map(|number| Self::new(walls, number / 2, number % 2 == 1))
    }

    fn add(&mut self, start: [f32; 2], target: Option<[f32; 2]>) -> i64 {
        let radius = if self.has_mixed_radii { 0.25 + 0.25 * self.dice.f32() } else { 0.4 };
        let start = start.map(|part| part + 0.1 * self.dice.f32());
        let id = self.crowd.add_unit(start, radius, 3.0, &Agent::default()).unwrap();
        target.into_iter().for_each(|target| self.crowd.set_targets(&[id], target, false).unwrap());
        id
    }

    /// Runs until every unit rests, checks that nothing moves after that, and returns the units.
    #[track_caller]
    fn settle(&mut self, most_seconds: f64, tick: f64) -> Vec<UnitView> {
        let is_at_rest = |unit: UnitView| {
            !matches!(unit.status, UnitStatus::Moving | UnitStatus::Waiting)
                && (unit.velocity, unit.waypoint) == ([0.0; 2], None)
        };
        let (mut seconds, mut rested) = (0.0, 0.0);
        while rested < 1.0 {
            self.crowd.advance(tick).unwrap();
            seconds += tick;
            rested = if self.crowd.units().all(is_at_rest) { rested + tick } else { 0.0 };
            assert!(seconds - rested < most_seconds, "{}: units still move", self.name);
            self.check_overlaps();
        }
        let units: Vec<_> = self.crowd.units().collect();
        self.crowd.advance(2.0).unwrap();
        assert!(self.crowd.units().eq(units.iter().copied()), "{}: units jitter", self.name);
        units
    }

    fn check_overlaps(&self) {
        let mut units: Vec<_> =
            self.crowd.units().map(|unit| (unit.position, unit.radius)).collect();
        units.sort_unstable_by(|a, b| a.0[0].total_cmp(&b.0[0]));
        for (index, &(at, radius)) in units.iter().enumerate() {
            for &(other, other_radius) in
                units[index + 1..].iter().take_while(|it| it.0[0] < at[0] + 4.0 * radius + 0.5)
            {
                let least = radius + other_radius - 0.2 * radius.min(other_radius);
                assert!(
                    (at[1] - other[1]).abs() > least || distance(at, other) >= least,
                    "{}: {at:?} overlaps {other:?}",
                    self.name
                );
            }
        }
    }

    /// Checks that each unit ends near its own target.
    #[track_caller]
    fn cross(&mut self, most_seconds: f64, tick: f64) {
        for unit in self.settle(most_seconds, tick) {
            assert_eq!(unit.status, UnitStatus::Arrived, "{}", self.name);
            assert!(distance(unit.position, unit.target.unwrap()) < 2.0, "{}: {unit:?}", self.name);
        }
    }
}

const DOOR: [Region; 2] = [Region::new(45, 0, 1, 24), Region::new(45, 27, 1, 63)];

fn corridor(width: i32, each_way: usize, most_seconds: f64, tick: f64) {
    for mut scene in Scene::each(&[Region::new(30, 0, 30, 13), Region::new(30, 13 + width, 30, 77)])
    {
        for index in 0..each_way {
            let [left, right] = [10.0, 68.0].map(|x| in_block(index, 10, [x, 9.0]));
            scene.add(left, Some(right));
            scene.add(right, Some(left));
        }
        scene.cross(most_seconds, tick);
    }
}

#[test]
fn five_hundred_units_pass_a_door_of_three_cells() {
    for mut scene in Scene::each(&DOOR) {
        for index in 0..500 {
            scene.add(in_block(index, 25, [15.0, 9.0]), Some(in_block(index, 25, [60.0, 9.0])));
        }
        scene.cross(95.0, TICK);
    }
}

#[test]
fn a_hundred_each_way_pass_a_corridor_four_cells_wide() {
    corridor(4, 100, 75.0, TICK);
}

#[test]
fn a_hundred_each_way_pass_a_corridor_two_cells_wide() {
    corridor(2, 100, 140.0, TICK);
}

#[test]
fn long_ticks_do_not_jam_a_corridor() {
    corridor(2, 50, 100.0, 0.25);
}

#[test]
fn units_take_turns_in_a_corridor_one_cell_wide() {
    corridor(1, 10, 120.0, TICK);
}

#[test]
fn two_hundred_units_swap_sides_of_a_circle() {
    for mut scene in Scene::each(&[]) {
        for index in 0..200 {
            let (sin, cos) = (index as f32 * std::f32::consts::TAU / 200.0).sin_cos();
            scene.add(
                [45.0 + 41.0 * cos, 45.0 + 41.0 * sin],
                Some([45.0 - 41.0 * cos, 45.0 - 41.0 * sin]),
            );
        }
        scene.cross(55.0, TICK);
    }
}

#[test]
fn two_units_that_meet_exactly_head_on_lose_almost_no_time() {
    for mut scene in Scene::each(&[]) {
        for [from, to] in [[10.0, 31.0], [31.0, 10.0]] {
            let id = scene.add([0.0; 2], Some([to, 15.0]));
            scene.crowd.set_position(id, [from, 15.0]).unwrap();
        }
        scene.cross(7.3, TICK);
    }
}

#[test]
fn a_group_gathers_around_its_target_beyond_a_door() {
    for mut scene in Scene::each(&DOOR) {
        let target = [58.0, 25.0];
        (0..300).for_each(|index| _ = scene.add(in_block(index, 25, [25.0, 9.0]), Some(target)));
        let units = scene.settle(90.0, TICK);
        let middle = [0, 1].map(|axis| units.iter().map(|unit| unit.position[axis] / 300.0).sum());
        assert!(distance(middle, target) < 3.0, "{}: {middle:?}", scene.name);
        for unit in units {
            assert_eq!(unit.status, UnitStatus::Arrived);
            assert!(distance(unit.position, target) < 12.0, "{}: {unit:?}", scene.name);
        }
    }
}

#[test]
fn a_group_that_overfills_a_room_comes_to_rest() {
    let room = [Region::new(0, 5, 6, 1), Region::new(5, 0, 1, 3)];
    for mut scene in Scene::each(&room) {
        (0..80).for_each(|index| _ = scene.add(in_block(index, 8, [12.0, 1.0]), Some([1.0, 1.0])));
        let units = scene.settle(60.0, TICK);
        assert!(units.iter().all(|unit| unit.status == UnitStatus::Arrived));
        assert!(
            units.iter().filter(|unit| unit.position[0].max(unit.position[1]) < 5.0).count() >= 25
        );
    }
}

#[test]
fn idle_units_make_way_and_return_but_holding_units_do_not_move() {
    for mut scene in Scene::each(&[]) {
        let idle: Vec<_> =
            (0..100).map(|index| scene.add(in_block(index, 10, [30.0, 30.0]), None)).collect();
        scene.crowd.hold(idle[55]).unwrap();
        let before: Vec<_> = scene.crowd.units().collect();
        let large = scene.add([20.0, 33.0], Some([60.0, 33.0]));
        let settings = UnitSettings { radius: 1.0, ..scene.crowd.settings(large).unwrap() };
        scene.crowd.set_settings(large, settings).unwrap();
        (0..10)
            .for_each(|index| _ = scene.add(in_block(index, 2, [15.0, 36.0]), Some([70.0, 37.0])));
        let mut farthest = vec![0f32; 100];
        for _ in 0..900 {
            scene.crowd.advance(TICK).unwrap();
            for ((unit, was), farthest) in scene.crowd.units().zip(&before).zip(&mut farthest) {
                *farthest = farthest.max(distance(unit.position, was.position));
            }
        }
        assert!(farthest.iter().filter(|&&moved| moved > 0.3).count() >= 10 && farthest[55] == 0.0);
        let after = scene.settle(20.0, TICK);
        assert!(after[100..].iter().all(|unit| unit.status == UnitStatus::Arrived));
        let strays =
            before.iter().zip(&after).filter(|(was, is)| distance(was.position, is.position) > 0.1);
        assert!(strays.count() <= 2, "{}", scene.name);
    }
}

#[test]
fn units_that_start_in_one_place_move_apart() {
    let mut scene = Scene::new(&[], 0, false);
    (0..200)
        .for_each(|_| _ = scene.crowd.add_unit([45.0; 2], 0.4, 3.0, &Agent::default()).unwrap());
    (0..900).for_each(|_| scene.crowd.advance(TICK).unwrap());
    scene.settle(15.0, TICK);
}

#[test]
fn a_formation_is_kept_across_a_door() {
    let mut scene = Scene::new(&DOOR, 0, false);
    let ids: Vec<_> =
        (0..36).map(|index| scene.add(in_block(index, 6, [25.0, 40.0]), None)).collect();
    let before: Vec<_> = scene.crowd.units().map(|unit| unit.position).collect();
    scene.crowd.set_targets(&ids, [63.3, 43.3], true).unwrap();
    for (unit, [x, y]) in scene.settle(40.0, TICK).into_iter().zip(before) {
        assert!(distance(unit.position, [x + 35.0, y]) < 0.2, "{unit:?}");
    }
}

#[test]
fn a_formation_moves_out_of_a_corner_and_gathers_where_it_cannot_fit() {
    let room = [Region::new(78, 0, 1, 6), Region::new(78, 10, 12, 1)];
    for (walls, most_seconds) in [(&[][..], 30.0), (&room, 75.0)] {
        let mut scene = Scene::new(walls, 0, false);
        let ids: Vec<_> =
            (0..100).map(|index| scene.add(in_block(index, 10, [45.0, 5.0]), None)).collect();
        let before: Vec<_> = scene.crowd.units().map(|unit| unit.position).collect();
        scene.crowd.set_targets(&ids, [89.0, 1.0], true).unwrap();
        let units = scene.settle(most_seconds, TICK);
        assert!(units.iter().all(|unit| unit.status == UnitStatus::Arrived
            && distance(unit.position, [89.0, 1.0]) < 22.0));
        let shift =
            |at: usize| [0, 1].map(|axis| units[at].target.unwrap()[axis] - before[at][axis]);
        let in_place = (0..100).filter(|&at| distance(shift(at), shift(45)) < 0.01).count();
        assert!(in_place >= 90 || !walls.is_empty(), "{in_place} units keep their places");
    }
}

#[test]
fn units_go_around_a_row_or_a_cup_of_holding_units() {
    let row =
        |length: u8| (0..length).map(|at| [40.0, 0.4 + 0.8 * f32::from(at)]).collect::<Vec<_>>();
    let moved =
        |row: Vec<[f32; 2]>| row.into_iter().map(|[x, y]| [x, y + 30.0]).collect::<Vec<_>>();
    let arms = (1..6u8).flat_map(|at| [30.4, 36.8].map(|y| [40.0 - 0.8 * f32::from(at), y]));
    let cup = moved(row(9)).into_iter().chain(arms).collect();
    // The last row touches the edge of the map, so only one way leads around it.
    for (holders, y) in
        [(moved(row(4)), 31.6), (moved(row(12)), 34.7), (cup, 33.5), (row(12), 3.5), (row(12), 3.7)]
    {
        for (count, most_seconds) in [(1, 22.0), (20, 45.0)] {
            let mut scene = Scene::new(&[], 0, false);
            for &position in &holders {
                let id = scene.crowd.add_unit(position, 0.4, 3.0, &Agent::default()).unwrap();
                scene.crowd.hold(id).unwrap();
            }
            (0..count)
                .for_each(|index| _ = scene.add(in_block(index, 4, [27.0, y]), Some([52.0, y])));
            scene.name = format!("{count} units, {} holders at {y}", holders.len());
            let units = scene.settle(most_seconds, TICK);
            assert!(
                units[holders.len()..].iter().all(|unit| unit.position[0] > 45.0),
                "{}",
                scene.name
            );
        }
    }
}
