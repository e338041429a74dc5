//! Times this crate beside the A* of the `pathfinding` crate, on the maps that the benchmark in
//! Godot leaves in a folder. `cargo xtask bench` runs it.

use std::error::Error;
use std::time::Instant;

use fast_grid::{Agent, Cell, Map};

/// Whole lengths of the two steps, in a ratio very close to √2.
const STRAIGHT: u64 = 5741;
const DIAGONAL: u64 = 8119;

fn main() -> Result<(), Box<dyn Error>> {
    let folder = std::env::args_os().nth(1).ok_or("give the folder that the benchmark filled")?;
    let (mut logs, mut count) = ([0.0; 3], 0.0);
    for entry in std::fs::read_dir(folder)? {
        let file = entry?.path();
        if file.extension().is_some_and(|end| end == "bytes") {
            let numbers = std::fs::read_to_string(file.with_extension("trips"))?;
            let numbers: Vec<i32> = numbers.split(' ').map(str::parse).collect::<Result<_, _>>()?;
            let trips: Vec<_> = numbers
                .as_chunks()
                .0
                .iter()
                .map(|&[x, y, to_x, to_y]| [Cell::new(x, y), Cell::new(to_x, to_y)])
                .collect();
            let times = race(Map::from_bytes(&std::fs::read(file)?)?, &trips)?;
            (logs, count) = ([0, 1, 2].map(|side| logs[side] + times[side].ln()), count + 1.0);
        }
    }
    if count > 0.0 {
        let [theirs, plain, baked] = logs.map(|log| (log / count).exp());
        println!("\nIn Rust, unweighted: pathfinding {theirs:.0} µs;");
        println!(
            "FastGrid {plain:.1} µs ({:.0}x), baked {baked:.1} µs ({:.0}x).",
            theirs / plain,
            theirs / baked
        );
    }
    Ok(())
}

/// Microseconds for a trip: theirs, ours, and ours baked.
fn race(map: Map, trips: &[[Cell; 2]]) -> Result<[f64; 3], Box<dyn Error>> {
    let time = |passes: usize, cost: &dyn Fn([Cell; 2]) -> f64| {
        let began = Instant::now();
        let total: f64 = (0..passes).flat_map(|_| trips).map(|&trip| cost(trip)).sum();
        (began.elapsed().as_secs_f64() * 1e6 / (passes * trips.len()) as f64, total / passes as f64)
    };
    let (solids, mut baked, agent) =
        (map.solids().collect::<Vec<_>>(), map.clone(), Agent::default());
    baked.bake()?;
    let (theirs, expected) = time(1, &|trip| their_cost(&map, &solids, trip));
    let ours =
        [&map, &baked].map(|map| time(20, &|[from, to]| map.find_path(from, to, &agent).cost()));
    if ours.iter().any(|(_, total)| (total - expected).abs() > expected * 1e-6) {
        return Err("the costs differ".into());
    }
    Ok([theirs, ours[0].0, ours[1].0])
}

/// The benchmark's maps begin at (0, 0), and allow no cutting of corners.
fn their_cost(map: &Map, solids: &[bool], [from, to]: [Cell; 2]) -> f64 {
    let region = map.region();
    let is_open =
        |x, y| region.contains(Cell::new(x, y)) && !solids[(y * region.width + x) as usize];
    let successors = |&Cell { x, y }: &Cell| {
        let steps =
            [(0, -1), (1, 0), (0, 1), (-1, 0), (-1, -1), (1, -1), (1, 1), (-1, 1)].into_iter();
        steps
            .filter(move |&(dx, dy)| {
                is_open(x + dx, y + dy) && is_open(x + dx, y) && is_open(x, y + dy)
            })
            .map(move |(dx, dy)| {
                (Cell::new(x + dx, y + dy), if dx * dy == 0 { STRAIGHT } else { DIAGONAL })
            })
    };
    let estimate = |cell: &Cell| {
        let [dx, dy] = [cell.x.abs_diff(to.x), cell.y.abs_diff(to.y)].map(u64::from);
        dx.max(dy) * STRAIGHT + dx.min(dy) * (DIAGONAL - STRAIGHT)
    };
    let found = pathfinding::prelude::astar(&from, successors, estimate, |&cell| cell == to);
    found.map_or(f64::INFINITY, |(_, cost)| cost as f64 / STRAIGHT as f64)
}
