//! What some edits mean to those under way, worked out once for all of them.

use super::{Position, distance};
use crate::geometry::{LocalPlace, Place};
use crate::graph::AgentGraph;
use crate::kernel::GraphHeuristic;
use crate::{Agent, Field, FloodKind, Result, Walls, World};

/// A middle and a radius.
type Disc = (Position, f64);

const MOST_KEPT: usize = 16;
/// Past this many changed cells, planning afresh is as quick as looking at them.
const MOST_CELLS: usize = 1 << 16;
/// The trips that simply plan again before two floods are made to answer for the rest.
const FEW_TRIPS: u32 = 8;

/// Keeps the news of the latest edits.
#[derive(Default)]
pub struct Bulletin {
    cells: Vec<([World; 2], Agent, Option<News>)>,
    walls: Vec<([Walls; 2], Option<Vec<Disc>>)>,
}

/// An entry, which is made if there is none.
fn find_or_add<T>(
    list: &mut Vec<T>,
    is_it: impl Fn(&T) -> bool,
    make: impl FnOnce() -> Result<T>,
) -> Result<&mut T> {
    if let Some(index) = list.iter().rposition(is_it) {
        return Ok(&mut list[index]);
    }
    list.drain(..list.len().saturating_sub(MOST_KEPT));
    list.push(make()?);
    let last = list.len() - 1;
    Ok(&mut list[last])
}

impl Bulletin {
    /// `None` if anything may have changed.
    pub(super) fn of_cells(
        &mut self,
        old: &World,
        new: &World,
        agent: &Agent,
    ) -> Result<Option<&mut News>> {
        let entry = find_or_add(
            &mut self.cells,
            |([one, other], own, _)| {
                one.is_copy_of(old) && other.is_copy_of(new) && own.rules == agent.rules
            },
            || Ok(([old.clone(), new.clone()], agent.clone(), News::between(old, new, agent)?)),
        );
        Ok(entry?.2.as_mut())
    }

    pub(super) fn of_walls(&mut self, old: &Walls, new: &Walls) -> Option<&[Disc]> {
        let entry = find_or_add(
            &mut self.walls,
            |([one, other], _)| one.is_copy_of(old) && other.is_copy_of(new),
            || Ok(([old.clone(), new.clone()], new.changes_since(old))),
        );
        entry.ok()?.1.as_deref()
    }
}

pub(super) struct News {
    /// Round the cells where anything has become dearer.
    pub closings: Vec<Disc>,
    /// The cells that a way must pass to gain by anything that has become cheaper.
    openings: Vec<LocalPlace>,
    world: World,
    graph: AgentGraph,
    heuristic: GraphHeuristic,
    askers: u32,
    /// To the openings and from them, up to a cost.
    floods: Option<([Field; 2], f64)>,
}

impl News {
    fn between(old: &World, world: &World, agent: &Agent) -> Result<Option<Self>> {
        let (layout, [before, graph]) = (
            world.floor(0)?.layout(),
            [old, world].map(|world| AgentGraph::new(world, &agent.rules)),
        );
        let changes = graph.changes_since(&before).filter(|changes| {
            changes.iter().map(|(_, window)| window.area()).sum::<usize>() <= MOST_CELLS
        });
        let Some(changes) = changes.filter(|_| old.floors()[0].layout() == layout) else {
            return Ok(None);
        };
        let (mut closings, mut openings) = (Vec::new(), Vec::new());
        for (floor, window) in changes {
            let mut is_dearer = false;
            for place in window.cells().map(|cell| LocalPlace { cell, floor }) {
                let [was, is] = [&before, &graph].map(|graph| graph.moves(place));
                let ([was, is], stops) = (
                    [was?, is?],
                    [before.cell_cost(place)?.is_stop, graph.cell_cost(place)?.is_stop],
                );
                let gains = |new: &[(LocalPlace, f64)], old: &[(LocalPlace, f64)]| {
                    new.iter()
                        .any(|own| !old.iter().any(|other| other.0 == own.0 && other.1 <= own.1))
                };
                is_dearer |= gains(&was, &is) || stops == [false, true];
                openings.extend((gains(&is, &was) || stops == [true, false]).then_some(place));
            }
            let (middle, corners) = window.middle_and_corners();
            let position = |cell| layout.centre_of(graph.map(floor).region().cell_at(cell));
            let radius = corners
                .into_iter()
                .map(|corner| distance(position(middle), position(corner)))
                .fold(0.0, f64::max);
            closings.extend(is_dearer.then_some((
                position(middle),
                radius + 0.5 * distance(layout.cell_size, [0.0; 2]),
            )));
        }
        openings.sort_unstable();
        openings.dedup();
        let mut heuristic = GraphHeuristic::default();
        heuristic.aim(&graph, &openings);
        Ok(Some(Self {
            closings,
            openings,
            world: world.clone(),
            graph,
            heuristic,
            askers: 0,
            floods: None,
        }))
    }

    /// Whether there may now be a way between two cells that costs less than this, or any if none is given.
    pub fn may_shorten(&mut self, ends: [Place; 2], cost: Option<f64>) -> Result<bool> {
        let ([Some(from), Some(to)], Some(cost), false) =
            (ends.map(|end| self.graph.locate(end)), cost, self.openings.is_empty())
        else {
            return Ok(!self.openings.is_empty());
        };
        // The way then ends beside its goal, where these bounds do not hold.
        if !self.graph.may_enter(to)? {
            return Ok(true);
        }
        // Without links, open ground costs the same both ways.
        let onward = if self.graph.has_links { 0.0 } else { self.heuristic.at(&self.graph, to) };
        if self.heuristic.at(&self.graph, from) + onward >= cost {
            return Ok(false);
        }
        self.askers += 1;
        if self.askers > FEW_TRIPS && self.floods.as_ref().is_none_or(|&(_, reach)| reach < cost) {
            let seeds: Vec<_> =
                self.openings.iter().map(|&place| (self.graph.place(place), 0.0)).collect();
            let mut agent = Agent::default();
            (agent.rules, agent.leave_solid_start) = (self.graph.rules.clone(), true);
            let flood = |kind| {
                Field::new(&self.world, kind, &seeds, 2.0 * cost, &agent)
                    .and_then(|mut field| field.finish().map(|()| field))
            };
            self.floods =
                Some(([flood(FloodKind::Toward)?, flood(FloodKind::Outward)?], 2.0 * cost));
        }
        match &self.floods {
            Some(([toward, outward], _)) => {
                Ok(toward.cost(ends[0])? + outward.cost(ends[1])? < cost)
            }
            _ => Ok(true),
        }
    }
}
