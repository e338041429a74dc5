//! The directed graph whose nodes are the components of all floors, and whose edges are links and
//! one-way steps. A depth-first search of it finds every component that a start leads to.
//!
//! All queries of one state of a world share the graph and the results of its searches. Both are
//! built a little at a time.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use smallvec::SmallVec;

use super::union_find::{flatten_next, join};
use super::{Component, FloorComponents};
use crate::base::bits::put_bit;
use crate::base::memory;
use crate::geometry::LocalPlace;
use crate::grid::Links;
use crate::{Error, Result};

/// The number of edges that are handled in the time of one step of a search.
const EDGES_PER_STEP: usize = 8;
/// When the results of searches take more memory than this, they are all dropped.
const MAX_RESULT_BYTES: usize = 1 << 20;
/// A map can be the first floor of several worlds. The cache keeps this many graphs.
const MAX_GRAPHS: usize = 4;

/// The graphs that were last used, the most recent first.
#[derive(Default)]
pub(crate) struct ComponentGraphCache(Mutex<Vec<Arc<ComponentGraph>>>);

pub(crate) struct ComponentGraph {
    /// The id of each floor's components, and the node of its first label.
    floors: Vec<(u64, u32)>,
    links: Vec<Links>,
    draft: Mutex<Draft>,
    edges: OnceLock<Edges>,
    /// For each node, the lowest node of its weakly connected component.
    areas: OnceLock<Vec<u32>>,
    /// For some lists of start nodes, a bit for each node that they lead to.
    results: Mutex<BTreeMap<Nodes, Arc<[u64]>>>,
}

type Nodes = SmallVec<[u32; 4]>;

#[derive(Default)]
struct Edges {
    /// For each node, the lowest node that two-way links join it to. Only such roots have edges.
    roots: Vec<u32>,
    /// The edges out of each node form a linked list. Edges are numbered from 1, and 0 ends a list.
    heads: Vec<u32>,
    /// The node that each edge leads to, and the next edge of its list.
    lists: Vec<(u32, u32)>,
}

#[derive(Default)]
struct Draft {
    edges: Edges,
    /// The links between different components that have not turned out to be two-way.
    links: BTreeSet<[u32; 2]>,
    /// How many groups of links have been read, and how many nodes point directly at their root.
    groups_read: usize,
    flattened: usize,
    /// The floor whose one-way steps are being added, and how many of them have been.
    floor: usize,
    steps_added: usize,
}

/// A search of the graph, which can be paused.
pub(crate) struct Traversal {
    starts: Nodes,
    reached: Vec<u64>,
    /// The next edge of each list that is being followed.
    stack: Vec<u32>,
}

/// The components that a start leads to.
pub(crate) struct Reached {
    graph: Arc<ComponentGraph>,
    nodes: Arc<[u64]>,
}

fn has_bit(words: &[u64], index: u32) -> bool {
    words[index as usize / 64] >> (index % 64) & 1 != 0
}

impl ComponentGraphCache {
    /// The graph for these floors and these sets of links. It may not be built yet.
    pub fn get<'a>(
        &self,
        floors: &[FloorComponents],
        links: impl Iterator<Item = &'a Links> + Clone,
    ) -> Result<Arc<ComponentGraph>> {
        let mut graphs = self.0.lock();
        let fits = |graph: &Arc<ComponentGraph>| {
            graph.floors.iter().map(|&(id, _)| id).eq(floors.iter().map(|floor| floor.id()))
                && graph.links.iter().zip(links.clone()).all(|(own, other)| own.is_copy_of(other))
        };
        if let Some(index) = graphs.iter().position(fits) {
            graphs[..=index].rotate_right(1);
        } else {
            graphs.truncate(MAX_GRAPHS - 1);
            graphs.insert(0, Arc::new(ComponentGraph::new(floors, links.cloned().collect())?));
        }
        Ok(graphs[0].clone())
    }
}

impl ComponentGraph {
    fn new(components: &[FloorComponents], links: Vec<Links>) -> Result<Self> {
        let (mut floors, mut count) = (Vec::new(), 0_u32);
        for floor in components {
            floors.push((floor.id(), count));
            count = count.checked_add(floor.roots().len() as u32).ok_or(Error::OutOfMemory)?;
        }
        let (roots, heads) = (memory::collect(0..count)?, memory::zeroed(count as usize)?);
        let draft = Draft { edges: Edges { roots, heads, lists: Vec::new() }, ..Draft::default() };
        Ok(Self {
            floors,
            links,
            draft: draft.into(),
            edges: OnceLock::new(),
            areas: OnceLock::new(),
            results: Mutex::default(),
        })
    }

    #[inline]
    fn node(&self, floor: usize, component: Component) -> u32 {
        self.floors[floor].1 + component.0
    }

    /// Builds the graph for about as long as `work` steps of a search take, and returns whether it is
    /// complete. `links` gives the ends of the links in one small group after another, and then `None`.
    pub fn advance<L: Iterator<Item = [LocalPlace; 2]>>(
        &self,
        floors: &[FloorComponents],
        links: impl Fn(usize) -> Option<L>,
        mut work: usize,
    ) -> Result<bool> {
        if self.edges.get().is_none() && work > 0 {
            let draft = &mut *self.draft.lock();
            while work > 0 && self.edges.get().is_none() {
                let done = if let Some(group) = links(draft.groups_read) {
                    draft.groups_read += 1;
                    1 + group.map(|ends| self.read_link(draft, floors, ends)).count()
                } else if let Some(done) =
                    flatten_next(&mut draft.edges.roots, &mut draft.flattened)
                {
                    done
                } else {
                    self.add_edges(draft, floors)?
                };
                work = work.saturating_sub(done);
            }
        }
        Ok(self.edges.get().is_some())
    }

    fn read_link(&self, draft: &mut Draft, floors: &[FloorComponents], ends: [LocalPlace; 2]) {
        let node =
            |end: LocalPlace| Some(self.node(end.floor, floors[end.floor].component_of(end.cell)?));
        if let [Some(from), Some(to)] = ends.map(node)
            && from != to
            && floors[ends[0].floor].is_passable(ends[0].cell)
        {
            match draft.links.remove(&[to, from]) {
                true => join(&mut draft.edges.roots, from, to),
                false => _ = draft.links.insert([from, to]),
            }
        }
    }

    /// Adds a few of the one-way links and steps, and finishes the graph after the last.
    fn add_edges(&self, draft: &mut Draft, floors: &[FloorComponents]) -> Result<usize> {
        if let Some(link) = draft.links.pop_first() {
            draft.edges.add(link)?;
        } else if let Some(floor) = floors.get(draft.floor) {
            let node =
                |label: u32| self.node(draft.floor, Component(floor.roots()[label as usize]));
            for step in floor.one_way()[draft.steps_added..].iter().take(EDGES_PER_STEP) {
                draft.edges.add(step.map(node))?;
                draft.steps_added += 1;
            }
            if draft.steps_added == floor.one_way().len() {
                (draft.floor, draft.steps_added) = (draft.floor + 1, 0);
            }
        } else {
            self.edges.get_or_init(|| std::mem::take(&mut draft.edges));
        }
        Ok(1)
    }

    /// Numbers the components so that two have the same number if edges join them, in whichever
    /// direction. The graph must be complete.
    pub fn areas(&self) -> Result<impl Fn(usize, Component) -> u32> {
        let edges = self.edges.get().expect("the graph is complete");
        let areas = match self.areas.get() {
            Some(areas) => areas,
            None => {
                let areas = edges.weak_roots()?;
                self.areas.get_or_init(|| areas)
            }
        };
        Ok(|floor, component| areas[self.node(floor, component) as usize])
    }

    /// Does `work` toward finding what some components lead to. The graph must be complete. `paused`
    /// holds the search between calls.
    pub fn reach(
        self: &Arc<Self>,
        starts: &[(usize, Component)],
        paused: &mut Option<Box<Traversal>>,
        work: usize,
    ) -> Result<Option<Reached>> {
        let edges = self.edges.get().expect("the graph is complete");
        let root = |&(floor, component): &_| edges.roots[self.node(floor, component) as usize];
        let starts: Nodes = starts.iter().map(root).collect();
        if let Some(nodes) = self.results.lock().get(&starts).cloned() {
            return Ok(Some(Reached { graph: self.clone(), nodes }));
        } else if work == 0 {
            return Ok(None);
        }
        let mut search = match paused.take() {
            Some(search) => search,
            None => Box::new(Traversal::new(edges, starts)?),
        };
        if !search.advance(edges, work.saturating_mul(EDGES_PER_STEP)) {
            *paused = Some(search);
            return Ok(None);
        }
        let (mut results, nodes) = (self.results.lock(), Arc::<[u64]>::from(search.reached));
        if results.len() * (64 + size_of_val(&*nodes)) > MAX_RESULT_BYTES {
            results.clear();
        }
        results.insert(search.starts, nodes.clone());
        Ok(Some(Reached { graph: self.clone(), nodes }))
    }
}

impl Edges {
    /// For each node, the lowest node that edges in either direction join it to.
    fn weak_roots(&self) -> Result<Vec<u32>> {
        let mut roots = memory::collect(self.roots.iter().copied())?;
        for (from, mut edge) in (0..).zip(self.heads.iter().copied()) {
            while edge > 0 {
                let (to, next) = self.lists[edge as usize - 1];
                join(&mut roots, from, to);
                edge = next;
            }
        }
        let mut flattened = 0;
        while flatten_next(&mut roots, &mut flattened).is_some() {}
        Ok(roots)
    }

    fn add(&mut self, ends: [u32; 2]) -> Result<()> {
        let [from, to] = ends.map(|node| self.roots[node as usize]);
        if from != to {
            self.lists.try_reserve(1)?;
            self.lists.push((to, self.heads[from as usize]));
            self.heads[from as usize] =
                u32::try_from(self.lists.len()).map_err(|_| Error::OutOfMemory)?;
        }
        Ok(())
    }
}

impl Traversal {
    fn new(edges: &Edges, starts: Nodes) -> Result<Self> {
        let reached = memory::zeroed(edges.roots.len().div_ceil(64))?;
        let mut search = Self { starts: starts.clone(), reached, stack: Vec::new() };
        starts.into_iter().for_each(|node| search.visit(edges, node));
        Ok(search)
    }

    fn visit(&mut self, edges: &Edges, node: u32) {
        if !has_bit(&self.reached, node) {
            put_bit(&mut self.reached, node as usize, true);
            self.stack.push(edges.heads[node as usize]);
        }
    }

    /// Follows up to `count` edges, and returns whether the search is over.
    fn advance(&mut self, edges: &Edges, count: usize) -> bool {
        for _ in 0..count {
            let Some(edge) = self.stack.pop() else { return true };
            if edge > 0 {
                let (to, next) = edges.lists[edge as usize - 1];
                self.stack.push(next);
                self.visit(edges, to);
            }
        }
        false
    }
}

impl Reached {
    #[inline]
    pub fn contains(&self, floor: usize, component: Component) -> bool {
        let roots = &self.graph.edges.get().expect("the graph is complete").roots;
        has_bit(&self.nodes, roots[self.graph.node(floor, component) as usize])
    }
}
