//! What block search needs on a map whose rules remove steps, or whose cells have six sides.

use super::block_table::Block;
use super::{Problem, Trace};
use crate::base::bits::set_bits;
use crate::geometry::{Direction, LocalCell, LocalPlace, Window};
use crate::graph::AgentGraph;
use crate::grid::{TILE_CELLS, index_in_tile, parts_by_tile};
use crate::movement::{BlockExits, PITCH, SIDE, Square};
use crate::path::MoveListBuilder;
use crate::{Path, Result};

/// Whether each step stays on one floor, and nearly all cost only their length times a weight. For a
/// near goal, a search of single cells is faster.
pub(super) fn suits(problem: &Problem) -> bool {
    let graph = &problem.graph;
    graph.floors().len() == 1
        && !graph.has_links
        && graph.rules.turn_cost == 0.0
        && !graph.rules.has_bounds()
        && !graph.rules.profile().has_travel_modes()
        && has_few_tolls(graph)
        && BlockExits::can_describe(graph.lattice(0))
        && problem.is_far()
}

/// Whether the thin walls that cost something are few, and are not so dear that adding a step to
/// their cost could leave it unchanged.
fn has_few_tolls(graph: &AgentGraph) -> bool {
    let (overlay, profile) = (&graph.map(0).state().overlay, graph.rules.profile());
    let count = overlay.edge_kinds.count(&overlay.marks, profile.costly_edges());
    let is_moderate =
        |kind: usize| f64::from(profile.edge_costs()[kind]) <= 4e6 * graph.least_weight();
    count == 0
        || (count <= graph.lattice(0).size.area() / 64
            && set_bits(profile.costly_edges().into()).all(is_moderate))
}

/// Reads the weights and the exits of a block.
#[inline(never)]
pub(super) fn load(Problem { graph, start, .. }: &Problem, block: &mut Block) -> Result<()> {
    let (corner, weights) = (block.corner(), &mut block.weights);
    let mut has_tolls = false;
    let (lattice, mut exits) = (graph.lattice(0), [[0; SIDE]; SIDE]);
    let span = |first: i32, length: i32| first..length.min(first + SIDE as i32);
    let window = Window {
        columns: span(corner.x, lattice.size.width),
        rows: span(corner.y, lattice.size.height),
    };
    if window.area() < SIDE * SIDE {
        *weights = [[f32::INFINITY; SIDE]; SIDE];
    }
    for (_, part) in parts_by_tile(&window) {
        let tile = graph.costs(0).cost_tile(part.corner())?;
        let (left, width) = ((part.columns.start - corner.x) as usize, part.columns.len());
        for y in part.rows {
            let (first, row) = (LocalCell::new(part.columns.start, y), (y - corner.y) as usize);
            let cells = index_in_tile(first)..index_in_tile(first) + width;
            weights[row][left..left + width].copy_from_slice(&tile.weights[cells.clone()]);
            for (exits, index) in exits[row][left..].iter_mut().zip(cells) {
                let cell = tile.cell_cost(index % TILE_CELLS);
                *exits = if cell.is_stop { 0 } else { cell.exits.0 };
                has_tolls |= cell.has_toll;
            }
        }
    }
    // A path may leave the stop cell on which it starts.
    if window.contains(start.cell) {
        let within = start.cell - corner;
        exits[within.y as usize][within.x as usize] = graph.cell_cost(*start)?.exits.0;
    }
    block.tolled = if has_tolls { take_tolled(graph, &window, &mut exits)? } else { [0; SIDE] };
    block.exits = BlockExits::new(lattice, corner, &exits);
    Ok(())
}

/// Removes the steps that have a toll from the exits of a block, and returns the cells that had one.
#[cold]
fn take_tolled(graph: &AgentGraph, window: &Window, exits: &mut Square<u8>) -> Result<[u16; SIDE]> {
    let (lattice, mut tolled) = (graph.lattice(0), [0; SIDE]);
    for cell in window.cells() {
        let (within, here) = (cell - window.corner(), graph.cell_cost(cell.into())?);
        let (x, y) = (within.x as usize, within.y as usize);
        // Blocks serve no agent with travel modes, so the cell that is entered plays no part.
        for step in lattice.directions.filter(|_| here.has_toll) {
            let bit = 1 << step.index();
            if exits[y][x] & bit != 0 && graph.toll(cell.into(), step, [here; 2]) > 0.0 {
                exits[y][x] &= !bit;
                tolled[y] |= 1 << x;
            }
        }
    }
    Ok(tolled)
}

/// Lowers the costs of a block until no step within it improves any.
#[inline]
pub(super) fn settle(Problem { graph, .. }: &Problem, block: &mut Block) -> Result<()> {
    loop {
        block.exits.settle(graph.lattice(0), &mut block.costs, &block.weights);
        if block.tolled == [0; SIDE] || !relax_tolled(graph, block)? {
            return Ok(());
        }
    }
}

/// Relaxes the steps out of the cells that have a toll, and returns whether any cost fell.
#[inline(never)]
fn relax_tolled(graph: &AgentGraph, block: &mut Block) -> Result<bool> {
    let (corner, mut has_fallen) = (block.corner(), false);
    for (y, row) in block.tolled.into_iter().enumerate() {
        for x in set_bits(row.into()) {
            let (cell, cost) = (corner + LocalCell::new(x as i32, y as i32), block.costs[y][x]);
            graph.each_move(cell.into(), false, |next| {
                let to = next.place.cell - corner;
                let known =
                    block.costs.get_mut(to.y as usize).and_then(|row| row.get_mut(to.x as usize));
                if let Some(known) = known.filter(|known| cost + next.cost < **known) {
                    (*known, has_fallen) = (cost + next.cost, true);
                }
                Ok(())
            })?;
        }
    }
    Ok(has_fallen)
}

/// The last step of a cheapest path to a place, with the place that it comes from. `cost` gives the
/// search's cost of a cell. Of several steps, this prefers the one in the direction of `heading`.
pub(super) fn last_step(
    Problem { graph, start, .. }: &Problem,
    place: LocalPlace,
    heading: Direction,
    cost: impl Fn(LocalCell) -> f64,
) -> Option<(LocalPlace, Direction)> {
    let (lattice, own) = (graph.lattice(0), cost(place.cell));
    let here = graph.cell_cost(place).ok()?;
    std::iter::once(heading).chain(lattice.directions).find_map(|step| {
        let from = place.at(lattice.neighbour(place.cell, step.opposite())?);
        let (before, length) = (cost(from.cell), lattice.step_cost(here.weight, step));
        (before + length <= own).then_some(())?;
        let there = graph.cell_cost(from).ok()?;
        (there.exits.contains(step) && (!there.is_stop || from == *start)).then_some(())?;
        (before + (length + graph.toll(from, step, [there, here])) <= own).then_some((from, step))
    })
}

/// See [`Kernel::trace`](super::Kernel::trace).
pub(super) fn trace(
    problem: &Problem,
    trace: &mut Trace,
    work: usize,
    cost: impl Fn(LocalCell) -> f64,
) -> Result<Option<Path>> {
    let (graph, start, end) = (&problem.graph, problem.start, trace.end);
    // The node of a trace is the index of its cell, row by row.
    let width = graph.lattice(0).size.width as u32;
    let node_of = |cell: LocalCell| cell.y as u32 * width + cell.x as u32;
    let new = || Box::new((MoveListBuilder::new(graph, end, false), Some(node_of(end.cell))));
    let (builder, at) = &mut **trace.moves.get_or_insert_with(new);
    for _ in 0..work {
        let Some(node) = at.take() else {
            if builder.add_next_moves(graph)? {
                continue;
            }
            return Ok(Some(builder.finish(graph)));
        };
        let place = end.at(LocalCell::new((node % width) as i32, (node / width) as i32));
        let Some((mut from, step)) = last_step(problem, place, builder.heading(), &cost) else {
            builder.go_back(graph, start, None);
            continue;
        };
        let mut length = 1;
        while length < PITCH as i32
            && let Some((next, _)) =
                last_step(problem, from, step, &cost).filter(|&(_, next)| next == step)
        {
            (from, length) = (next, length + 1);
        }
        builder.go_back_by(graph, start, step.opposite().offset() * length);
        *at = Some(node_of(from.cell));
    }
    Ok(None)
}
