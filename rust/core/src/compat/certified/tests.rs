//! Compares the certified search with the full search on seeded random trips.
//!
//! Real ties and rounding accidents are rare on ordinary maps, so the maps here are made to cause
//! them: they are often symmetric, and the start is often inside a ring of heavy cells, which makes
//! all costs large and their rounding coarse. Most faults in the proof would still change a path
//! only rarely, so the test also checks the lemmas and every range against the full search.

use fastrand::Rng;

use super::proof::{Bounds, Key};
use super::*;
use crate::compat::neighbours::Neighbours;
use crate::compat::open_list::Packed;
use crate::compat::search::{Expand, Search};
use crate::scratch::Node;
use crate::{Cell, Region};

type Full = Search<Packed>;

const MODES: [DiagonalMode; 3] =
    [DiagonalMode::Always, DiagonalMode::AtLeastOneWalkable, DiagonalMode::OnlyIfNoObstacles];

fn random_weight(rng: &mut Rng, kind: u8) -> f32 {
    match kind {
        0 => rng.u8(1..4).into(),
        1 => 1.0 + rng.f32() * 3.0,
        2 => 1.0 + f32::from(rng.u8(..4)) * f32::EPSILON * (1 << rng.u32(..14)) as f32,
        3 => (1 << rng.u32(..14)) as f32,
        _ => [1.0, 1.5, 2f32.sqrt(), 1e4, 1e9, f32::MAX, f32::INFINITY][rng.u64(..7) as usize],
    }
}

fn random_grid(rng: &mut Rng, width: i32, height: i32) -> AStarGrid {
    let origin = [0, -7, 2_000_000_000, -2_000_000_000][rng.u64(..4) as usize];
    let mut grid = AStarGrid::default();
    grid.set_region(Region::new(origin, -origin, width, height)).unwrap();
    grid.update().unwrap();
    grid.set_diagonal_mode(MODES[rng.u64(..3) as usize]);
    grid.compute_heuristic = [Heuristic::Euclidean, Heuristic::Octile][rng.u64(..2) as usize];
    let (symmetry, weights, max_side) =
        (rng.u8(..6), rng.u8(..10), [1, 1, 3, 9][rng.u64(..4) as usize]);
    let covered = f64::from(width * height) * rng.f64() * if symmetry < 3 { 0.25 } else { 0.4 };
    for _ in 0..covered as i32 * 4 / (max_side + 1) / (max_side + 1) {
        let (x, y) = (rng.i32(0..width), rng.i32(0..height));
        let (w, h) = (rng.i32(1..=max_side), rng.i32(1..=max_side));
        let weight = (weights < 5 && rng.bool()).then(|| random_weight(rng, weights));
        let mirrored = [(width - x - w, y, w, h), (x, height - y - h, w, h), (y, x, h, w)];
        for (x, y, w, h) in
            mirrored.get(symmetry as usize).into_iter().copied().chain([(x, y, w, h)])
        {
            let region = Region::new(origin + x, y - origin, w, h);
            match weight {
                Some(weight) => grid.map.fill_weight(region, weight).unwrap(),
                None => grid.map.fill_solid(region, true),
            }
        }
    }
    grid
}

/// Half of the cells lie on or beside an axis of symmetry.
fn random_cell(rng: &mut Rng, Region { width, height, .. }: Region, axis: u8) -> LocalCell {
    let (x, y, off) = (rng.i32(0..width), rng.i32(0..height), i32::from(rng.u8(..4) == 0));
    let (x, y) = match axis {
        0 => (width / 2 - off, y),
        1 => (x, height / 2 - off),
        2 => (x.min(height - 1), (x - off).clamp(0, height - 1)),
        _ => (x, y),
    };
    LocalCell::new(x, y)
}

/// Expands cells as the full search does, and checks each claim of the argument on the way.
struct Witness<'a> {
    neighbours: Neighbours<'a, true>,
    certified: &'a CertifiedSearch<'a>,
    /// The level of each expanded cell, by its node.
    levels: &'a mut Vec<Key>,
    level: Key,
    examined: usize,
    is_in_run: bool,
    broken_claim: Option<&'static str>,
}

impl Expand<Packed> for Witness<'_> {
    fn expand(&mut self, search: &mut Full, node: Node, cell: LocalCell, g: f32) -> Result<()> {
        let CertifiedSearch { problem, flood, proof } = self.certified;
        let heuristic = problem.heuristic(cell);
        self.is_in_run &= g + heuristic <= flood.limit(problem);
        if self.is_in_run {
            let (key, parent) = (proof.key(g, heuristic), search.parent(node));
            self.level = self.level.max(key);
            self.levels.resize(self.levels.len().max(node.index() + 1), 0);
            self.levels[node.index()] = self.level;
            let mut check = |holds: bool, claim| {
                self.broken_claim = self.broken_claim.or((!holds).then_some(claim));
            };
            check(g >= flood.cost(cell), "lemma 2");
            check(self.level == key.max(self.levels[parent.index()]), "lemmas 1 and 3");
            if let Some(&Bounds { cost, level, parent: back }) = proof.find(cell) {
                self.examined += usize::from(cell != problem.start);
                check((cost.low..=cost.high).contains(&g), "the range of costs");
                check((level.low..=level.high).contains(&self.level), "the range of levels");
                let solid = Some(problem.grid.solid());
                let claimed = back.map(|back| search.node(cell + back.offset(), solid).unwrap());
                check(claimed.is_none_or(|claimed| claimed == parent), "the parent");
            }
        }
        self.neighbours.expand(search, node, cell, g)
    }
}

fn begin(search: &mut Full, problem: &Problem, goal: LocalCell) {
    let (trip, grid) = (Trip { start: problem.start, goal, partial: false }, problem.grid);
    let estimates = [problem.heuristic(trip.start); 2];
    search.begin(grid.size(), Some(grid.solid()), trip, estimates).unwrap();
}

/// Makes the run that the argument describes, and returns the first claim that does not hold.
fn broken_claim(
    grid: &AStarGrid,
    certified: &CertifiedSearch,
    search: &mut Full,
    levels: &mut Vec<Key>,
) -> Option<&'static str> {
    let neighbours = Neighbours::new(grid, certified.problem.goal);
    let (level, examined, is_in_run, broken_claim) = (0, 0, true, None);
    let mut witness =
        Witness { neighbours, certified, levels, level, examined, is_in_run, broken_claim };
    // The run does not stop at the goal, so the search gets a goal that it never finds.
    begin(search, &certified.problem, LocalCell::new(-1, -1));
    while witness.is_in_run && search.advance(&mut witness, 4).unwrap() == Progress::Paused {}
    let is_complete = 1 + witness.examined == certified.proof.bounds.len();
    witness.broken_claim.or((!is_complete).then_some("every examined cell is in the run"))
}

fn full_search(grid: &AStarGrid, problem: &Problem, search: &mut Full) -> Vec<LocalCell> {
    begin(search, problem, problem.goal);
    let progress = search.advance(&mut Neighbours::<true>::new(grid, problem.goal), usize::MAX);
    search.result(progress.unwrap())
}

/// Compares the two searches on one random map. Returns the numbers of trips and of proved trips.
fn compare(seed: u64, (max_width, max_height, _, trips): Kind, checks_claims: bool) -> [usize; 2] {
    let rng = &mut Rng::with_seed(seed);
    let (width, height) = (rng.i32(3..=max_width), rng.i32(3..=max_height));
    compare_on(&random_grid(rng, width, height), seed, rng, trips, checks_claims)
}

fn compare_on(
    map: &AStarGrid,
    seed: u64,
    rng: &mut Rng,
    trips: usize,
    checks_claims: bool,
) -> [usize; 2] {
    let (region, search, mut counts) = (map.region(), &mut *Lease::take(), [0, 0]);
    let (mut grid, mut levels) = (map.clone(), Vec::new());
    for index in 0..trips {
        let axis = rng.u8(..6);
        let (start, goal) = (random_cell(rng, region, axis), random_cell(rng, region, axis));
        let solid = map.map.plain().grid.solid();
        if start == goal || solid.get(goal) {
            continue;
        }
        let has_ring = index % 2 == 1;
        if has_ring {
            grid = map.clone();
            let (Cell { x, y }, weight) =
                (region.cell_at(start), (1.0 + rng.f32()) * (1 << rng.u32(8..17)) as f32);
            grid.map.fill_weight(Region::new(x - 1, y - 1, 3, 3), weight).unwrap();
        }
        let (grid, trip) =
            (if has_ring { &grid } else { map }, Trip { start, goal, partial: false });
        let slack = [SLACK, SLACK, 0.001, 0.0][rng.u64(..4) as usize];
        let Some(mut certified) = CertifiedSearch::begin(grid, trip).unwrap() else { continue };
        certified.problem.slack = slack;
        counts[0] += 1;
        if certified.flood.advance(&certified.problem, u64::MAX).unwrap() != Progress::Reached {
            continue;
        }
        if let Outcome::Proved(path) = certified.advance(1).unwrap() {
            let expected = full_search(grid, &certified.problem, search);
            assert!(path == expected, "seed {seed}, trip {index}: the paths differ");
            counts[1] += 1;
        }
        if checks_claims {
            let claim = broken_claim(grid, &certified, search, &mut levels);
            assert_eq!(claim, None, "seed {seed}, trip {index}");
        }
    }
    counts
}

/// The largest width and height of a kind of map, the number of maps, and the trips on each.
type Kind = (i32, i32, u64, usize);

const KINDS: [Kind; 5] = [
    (14, 14, 1500, 100),
    (40, 40, 500, 100),
    (150, 150, 30, 50),
    (3000, 12, 10, 20),
    (700, 700, 1, 10),
];

fn compare_round(round: u64, checks_claims: bool) -> [[usize; 2]; 5] {
    KINDS.map(|kind @ (width, _, maps, _)| {
        let seeds = (0..maps).map(|map| round << 32 | (width as u64) << 16 | map);
        let counts = seeds.map(|seed| compare(seed, kind, checks_claims));
        counts.fold([0, 0], |sum, counts| [sum[0] + counts[0], sum[1] + counts[1]])
    })
}

#[test]
fn a_proved_path_is_the_path_of_the_full_search() {
    // This map has a cell whose level is uncertain, which is very rare.
    compare(8_786_542_668, KINDS[3], true);
    let counts = compare_round(0, true);
    // A proof that gives up more often is still right, but slower. This is the count today.
    let proved: usize = counts.iter().map(|counts| counts[1]).sum();
    assert!(proved >= 142_074, "only {proved} trips were proved");
}

#[test]
#[ignore = "takes several minutes"]
fn twenty_million_proved_paths_are_those_of_the_full_search() {
    let mut proved = 0;
    for round in 1.. {
        let counts = compare_round(round, round % 4 == 0);
        proved += counts.iter().map(|counts| counts[1]).sum::<usize>();
        println!("round {round}: trips and proved trips {counts:?}, {proved} proved in all");
        if proved >= 20_000_000 {
            return;
        }
    }
}

/// Above 4,096 cells, the squares in the heuristic are rounded too.
#[test]
#[ignore = "takes several minutes"]
fn proved_paths_on_very_large_maps_are_those_of_the_full_search() {
    let mut proved = 0;
    for seed in 0..120 {
        let rng = &mut Rng::with_seed(seed);
        let (width, height) =
            [(1024, 1024), (20_000, 40), (2048, 1536), (9000, 200)][seed as usize % 4];
        let counts = compare_on(&random_grid(rng, width, height), seed, rng, 12, seed % 3 == 0);
        proved += counts[1];
        println!("map {seed}: trips and proved trips {counts:?}, {proved} proved in all");
    }
    assert!(proved >= 120, "only {proved} trips were proved");
}
