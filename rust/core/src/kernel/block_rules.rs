//! What block search needs on a map whose rules remove steps, or whose cells have six sides.

use super::{Problem, Trace};
use crate::geometry::{Direction, LocalCell, LocalPlace, Window};
use crate::grid::{TILE_CELLS, index_in_tile, parts_by_tile};
use crate::movement::{BlockExits, PITCH, SIDE, Square};
use crate::path::MoveListBuilder;
use crate::{Path, Result};

/// Whether each step costs only its length times a weight, and stays on one floor. For a near goal,
/// a search of single cells is faster.
pub(super) fn suits(problem: &Problem) -> bool {
    let graph = &problem.graph;
    let (overlay, costly_edges) =
        (&graph.map(0).state().overlay, graph.rules.profile().costly_edges());
    graph.floors().len() == 1
        && !graph.has_links
        && graph.rules.turn_cost == 0.0
        && !graph.rules.has_bounds()
        && !graph.rules.profile().has_travel_modes()
        && overlay.edge_kinds.count(&overlay.marks, costly_edges) == 0
        && BlockExits::can_describe(graph.lattice(0))
        && problem.is_far()
}

/// Reads the weights and the exits of the block whose first cell is `corner`.
#[inline(never)]
pub(super) fn load(
    Problem { graph, start, .. }: &Problem,
    corner: LocalCell,
    weights: &mut Square<f32>,
) -> Result<BlockExits> {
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
            }
        }
    }
    // A path may leave the stop cell on which it starts.
    if window.contains(start.cell) {
        let within = start.cell - corner;
        exits[within.y as usize][within.x as usize] = graph.cell_cost(*start)?.exits.0;
    }
    Ok(BlockExits::new(lattice, corner, &exits))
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
    let weight = graph.cell_cost(place).ok()?.weight;
    std::iter::once(heading).chain(lattice.directions).find_map(|step| {
        let from = place.at(lattice.neighbour(place.cell, step.opposite())?);
        (cost(from.cell) + lattice.step_cost(weight, step) <= own).then_some(())?;
        let there = graph.cell_cost(from).ok()?;
        (there.exits.contains(step) && (!there.is_stop || from == *start)).then_some((from, step))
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
