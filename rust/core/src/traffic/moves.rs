//! The moves of one kind of agent, copied from its [`AgentGraph`] into a form that is quick to read.
//!
//! Moves are stored as offsets between nodes, so cells with the same surroundings share one list.
//! A cell's list is made on first use. The lists are only a cache, and they change no answer.

use std::ops::Range;

use smallvec::SmallVec;

use super::nodes::{Node, Nodes};
use crate::geometry::{Lattice, LocalCell, LocalPlace, Window};
use crate::graph::AgentGraph;
use crate::{Agent, Error, Map, Result, World};

/// The cost of a straight step of weight 1. Costs are whole numbers here.
pub(super) const STEP: u32 = 1 << 10;

/// No move costs more than this, so that the sums in a distance table cannot overflow.
const MAX_COST: u32 = 1 << 19;
/// The cache starts afresh when it holds this many lists, which only very varied weights cause.
const MAX_LISTS: usize = 1 << 17;
const RECENT_BITS: u32 = 12;

/// A move out of a cell.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Exit {
    pub offset: i32,
    pub cost: u32,
    /// The offsets of the two cells that a diagonal step passes between. They are 0 for other moves.
    pub flanks: [i32; 2],
    pub ends_on_stop: bool,
    pub is_one_way: bool,
}

impl Exit {
    #[inline]
    pub fn end(self, from: Node) -> Node {
        from.wrapping_add_signed(self.offset)
    }
}

/// A move into a cell.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Entrance {
    pub offset: i32,
    pub cost: u32,
}

/// Where the moves of a cell lie in the shared arrays.
#[derive(Clone, Default)]
struct List {
    exits: Range<u32>,
    entrances: Range<u32>,
    is_stop: bool,
}

#[derive(Default)]
struct Lists {
    /// The first list is empty, and stands for a cell that has not been read.
    all: Vec<List>,
    exits: Vec<Exit>,
    entrances: Vec<Entrance>,
    /// For each hash, the last list that had it.
    recent: Vec<u32>,
}

pub(super) struct Moves {
    pub agent: Agent,
    pub nodes: Nodes,
    pub graph: AgentGraph,
    list_of: Vec<u32>,
    lists: Lists,
    /// A failure to read the map, which leaves a cell without moves for now.
    pub failure: Option<Error>,
}

fn whole_cost(cost: f64) -> u32 {
    ((cost * f64::from(STEP) + 0.5) as u32).clamp(1, MAX_COST)
}

fn span(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}

impl Lists {
    fn new() -> Self {
        Self { all: vec![List::default()], recent: vec![0; 1 << RECENT_BITS], ..Self::default() }
    }

    fn find_or_add(&mut self, exits: &[Exit], entrances: &[Entrance], is_stop: bool) -> u32 {
        let pairs = exits.iter().map(|exit| (exit.offset, exit.cost));
        let pairs = pairs.chain(entrances.iter().map(|entrance| (entrance.offset, entrance.cost)));
        let hash = pairs.fold(u64::from(is_stop), |hash, (offset, cost)| {
            super::mix(hash ^ (u64::from(cost) << 32 | u64::from(offset as u32)))
        });
        let recent = &mut self.recent[(hash >> (64 - RECENT_BITS)) as usize];
        let old = &self.all[*recent as usize];
        if *recent == 0
            || old.is_stop != is_stop
            || self.exits[span(&old.exits)] != *exits
            || self.entrances[span(&old.entrances)] != *entrances
        {
            let after = |start: usize, length: usize| start as u32..(start + length) as u32;
            *recent = self.all.len() as u32;
            self.all.push(List {
                exits: after(self.exits.len(), exits.len()),
                entrances: after(self.entrances.len(), entrances.len()),
                is_stop,
            });
            self.exits.extend(exits);
            self.entrances.extend(entrances);
        }
        *recent
    }
}

impl Moves {
    pub fn new(world: &World, agent: Agent, nodes: Nodes) -> Result<Self> {
        let graph = AgentGraph::new(world, &agent.rules);
        Ok(Self {
            agent,
            nodes,
            graph,
            list_of: nodes.array()?,
            lists: Lists::new(),
            failure: None,
        })
    }

    pub fn map(&self) -> &Map {
        self.graph.map(0)
    }

    pub fn lattice(&self) -> &Lattice {
        self.graph.lattice(0)
    }

    pub fn bytes(&self) -> usize {
        let Lists { all, exits, entrances, .. } = &self.lists;
        size_of_val(&self.list_of[..])
            + size_of_val(&all[..])
            + size_of_val(&exits[..])
            + size_of_val(&entrances[..])
    }

    /// Switches to another state of a map of the same region. Returns windows that hold the cells
    /// whose moves may have changed, or `None` if that may be most of them.
    pub fn update(&mut self, world: &World) -> Result<Option<Vec<Window>>> {
        let graph = AgentGraph::new(world, &self.agent.rules);
        let is_small = |windows: &Vec<Window>| {
            windows.iter().map(Window::area).sum::<usize>() <= self.list_of.len().max(1 << 12) / 4
        };
        let changes = graph.changes_since(&self.graph);
        let windows = changes.map(|all| all.into_iter().map(|(_, window)| window).collect());
        let windows = windows.filter(is_small);
        match &windows {
            Some(windows) => {
                for cell in windows.iter().flat_map(Window::cells) {
                    self.list_of[self.nodes.of_local(cell) as usize] = 0;
                }
            }
            None => self.clear()?,
        }
        self.graph = graph;
        Ok(windows)
    }

    fn clear(&mut self) -> Result<()> {
        (self.list_of, self.lists) = (self.nodes.array()?, Lists::new());
        Ok(())
    }

    #[inline]
    pub fn exits(&mut self, node: Node) -> &[Exit] {
        let list = self.list(node);
        &self.lists.exits[span(&self.lists.all[list].exits)]
    }

    /// The moves into a node, and whether it is a stop cell.
    #[inline]
    pub fn entrances(&mut self, node: Node) -> (&[Entrance], bool) {
        let list = self.list(node);
        let list = &self.lists.all[list];
        (&self.lists.entrances[span(&list.entrances)], list.is_stop)
    }

    pub fn exit_to(&mut self, from: Node, to: Node) -> Option<Exit> {
        self.exits(from).iter().find(|exit| exit.end(from) == to).copied()
    }

    /// The cost of a path. A move that no longer exists counts as one step.
    pub fn cost_of<'a>(
        &mut self,
        path: impl IntoIterator<Item = &'a Node, IntoIter: Clone>,
    ) -> u64 {
        let nodes = path.into_iter();
        let cost = |(&from, &to)| self.exit_to(from, to).map_or(STEP, |exit| exit.cost);
        nodes.clone().zip(nodes.skip(1)).map(cost).map(u64::from).sum()
    }

    /// Whether a node has no room for units to pass each other.
    #[inline]
    pub fn is_corridor(&mut self, node: Node) -> bool {
        self.exits(node).len() <= 2
    }

    /// The nodes on which a path to a blocked goal may end.
    pub fn ends_beside(&self, goal: Node) -> SmallVec<[Node; 8]> {
        let (graph, mut ends) = (&self.graph, SmallVec::new());
        let outcome = graph.ends_beside(self.nodes.local(goal).into(), |end| {
            let is_usable = graph.may_enter(end)? && graph.may_end_on(end);
            ends.extend(is_usable.then(|| self.nodes.of_local(end.cell)));
            Ok(())
        });
        outcome.map(|()| ends).unwrap_or_default()
    }

    pub fn is_reachable(&self, from: Node, to: Node) -> bool {
        self.map().is_reachable(self.nodes.cell(from), self.nodes.cell(to), &self.agent) == Ok(true)
    }

    #[inline]
    fn list(&mut self, node: Node) -> usize {
        match self.list_of[node as usize] {
            0 => self.read(node).map_err(|error| self.failure = Some(error)).unwrap_or(0) as usize,
            list => list as usize,
        }
    }

    #[cold]
    fn read(&mut self, node: Node) -> Result<u32> {
        if self.lists.all.len() >= MAX_LISTS {
            self.clear()?;
        }
        let (graph, here) = (&self.graph, LocalPlace::from(self.nodes.local(node)));
        let offset_of = |cell| self.nodes.of_local(cell).wrapping_sub(node) as i32;
        let mut entrances = SmallVec::<[Entrance; 8]>::new();
        if graph.allows(here) {
            graph.each_move(here, true, |from| {
                if from.place != here && from.cost.is_finite() {
                    let (offset, cost) = (offset_of(from.place.cell), whole_cost(from.cost));
                    entrances.push(Entrance { offset, cost });
                }
                Ok(())
            })?;
        }
        let mut exits = SmallVec::<[Exit; 8]>::new();
        graph.each_move(here, false, |to| {
            if to.place == here || !to.cost.is_finite() || !graph.allows(to.place) {
                return Ok(());
            }
            let (offset, cost) = (offset_of(to.place.cell), whole_cost(to.cost));
            // A link may lead to the same cell as a step does.
            match exits.iter_mut().find(|exit| exit.offset == offset) {
                Some(exit) => exit.cost = exit.cost.min(cost),
                None => exits.push(Exit {
                    offset,
                    cost,
                    flanks: flanks(self.lattice(), here.cell, to.place.cell)
                        .map_or([0; 2], |flanks| flanks.map(offset_of)),
                    ends_on_stop: to.cell_cost.is_stop,
                    is_one_way: entrances.iter().all(|entrance| entrance.offset != offset),
                }),
            }
            Ok(())
        })?;
        let list = self.lists.find_or_add(&exits, &entrances, graph.cell_cost(here)?.is_stop);
        self.list_of[node as usize] = list;
        Ok(list)
    }
}

/// The cells that a diagonal step passes between, if two cells are diagonal neighbours.
fn flanks(lattice: &Lattice, from: LocalCell, to: LocalCell) -> Option<[LocalCell; 2]> {
    let mut diagonals = lattice.directions.filter(|&direction| lattice.is_diagonal(direction));
    let step =
        diagonals.find(|&direction| lattice.neighbour(from, direction) == Some(to))?.offset();
    let [one, other] = [LocalCell::new(step.x, 0), LocalCell::new(0, step.y)]
        .map(|offset| lattice.shifted(from, offset));
    Some([one?, other?])
}
