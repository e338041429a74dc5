//! Builds a path of straight runs, from its end back to its start, and removes needless turns.

use smallvec::SmallVec;

use super::Path;
use crate::DiagonalMode;
use crate::geometry::{DiagonalCost, LocalCell, Region};
use crate::movement::GridGraph;

/// The weights of runs on a map. The weight of a run is its cost divided by the length of one step.
pub(super) trait RunCosts: Copy {
    /// The length of a diagonal step, or `None` if the cells have six sides.
    fn diagonal(self) -> Option<DiagonalCost>;

    /// The weight of a run that is known to be allowed.
    fn weigh(self, from: LocalCell, to: LocalCell) -> f64;

    /// The weight of any run, if it is allowed. This returns `None` on a map where some cells cost
    /// nothing, because moving a run could then put a loop in the path.
    fn walk(self, from: LocalCell, to: LocalCell) -> Option<f64>;
}

impl RunCosts for GridGraph<'_> {
    #[inline]
    fn diagonal(self) -> Option<DiagonalCost> {
        Some(self.diagonal)
    }

    #[inline]
    fn weigh(self, from: LocalCell, to: LocalCell) -> f64 {
        GridGraph::weigh(self, from, to)
    }

    #[inline]
    fn walk(self, from: LocalCell, to: LocalCell) -> Option<f64> {
        let has_free_cells =
            self.grid.weights().histogram().is_some_and(|histogram| histogram.has_zero());
        (!has_free_cells && self.grid.size().contains(from))
            .then(|| GridGraph::walk(self, from, to))?
    }
}

/// The maximum length of a run that straightening examines. It limits the time of one slice.
const MAX_WALKED: i32 = 1024;

/// A straight or diagonal stretch.
#[derive(Clone, Copy, Default)]
struct Run {
    /// The end of the run that is nearer to the start.
    from: LocalCell,
    /// One step of the run, toward the start.
    step: LocalCell,
    /// The sum of the weights of the cells that the run enters.
    weight: f64,
}

impl Run {
    /// The run between two cells, if it is allowed and short enough to examine.
    #[inline]
    fn walk(graph: impl RunCosts, from: LocalCell, to: LocalCell) -> Option<Self> {
        let is_short = (from - to).longest() <= MAX_WALKED;
        let weight = is_short.then(|| graph.walk(from, to))??;
        Some(Self { from, step: (from - to).signum(), weight })
    }
}

#[inline]
fn costs_no_more(graph: impl RunCosts, new: &[Run], old: &[Run]) -> bool {
    let diagonal = graph.diagonal().unwrap_or(DiagonalCost::of(1.0));
    let cost = |runs: &[Run]| -> f64 {
        runs.iter().map(|run| diagonal.reported_cost(run.weight, run.step.is_diagonal())).sum()
    };
    cost(new) <= cost(old) * (1.0 + 1e-12)
}

pub(crate) struct RunBuilder {
    /// The runs in reverse order. The first has no length and marks the end of the path.
    runs: Vec<Run>,
}

impl RunBuilder {
    pub fn new(end: LocalCell) -> Self {
        let mut runs = Vec::with_capacity(32);
        runs.push(Run { from: end, ..Run::default() });
        Self { runs }
    }

    /// The cell that the builder has gone back to.
    #[inline]
    pub fn at(&self) -> LocalCell {
        self.last().from
    }

    /// The direction of the latest run, toward the start.
    pub fn heading(&self) -> LocalCell {
        self.last().step
    }

    #[inline]
    fn last(&self) -> Run {
        self.runs[self.runs.len() - 1]
    }

    /// Goes back to `from` in at most two runs. `movement/canonical.rs` explains trunks and
    /// branches.
    #[inline]
    pub fn pass(&mut self, graph: GridGraph, from: LocalCell, trunk_first: bool) {
        let (at, trunk) = (self.at(), graph.mode.first_leg(from - self.at()));
        self.push(graph, if trunk_first { at + trunk } else { from - trunk });
        self.push(graph, from);
    }

    /// Like [`pass`](Self::pass), when both orders are open. It chooses the order that saves a
    /// turn.
    #[inline]
    pub fn pass_freely(&mut self, graph: GridGraph, from: LocalCell) {
        let trunk = graph.mode.first_step(from - self.at()).offset();
        self.pass(graph, from, trunk == self.last().step);
    }

    #[inline]
    pub(super) fn push(&mut self, graph: impl RunCosts, from: LocalCell) {
        let at = self.at();
        if from != at {
            let run = Run { from, step: (from - at).signum(), weight: graph.weigh(from, at) };
            if run.step != self.last().step {
                self.straighten(graph);
            }
            self.append(run);
        }
    }

    #[inline]
    fn append(&mut self, run: Run) {
        match self.runs.last_mut() {
            Some(last) if last.step == run.step => {
                *last = Run { weight: last.weight + run.weight, ..run };
            }
            _ => self.runs.push(run),
        }
    }

    /// If the last three runs form a zigzag, this moves the middle run to either end, provided that
    /// the result is allowed and costs no more.
    pub(super) fn straighten(&mut self, graph: impl RunCosts) {
        if graph.diagonal().is_some_and(|diagonal| diagonal.exact() == 1.0) {
            while (2..=3).any(|count| self.remove_detour(graph, count).is_some()) {}
        }
        while let &[.., before, first, middle, last] = &self.runs[..]
            && first.step == last.step
        {
            let (to, from, across) = (before.from, last.from, middle.from - first.from);
            // Each option walks only where the path would be new.
            let middle_first = || {
                let moved = Run::walk(graph, to + across, to)?;
                let shifted = Run::walk(graph, middle.from, moved.from)?;
                Some([moved, shifted, last])
            };
            let middle_last = || {
                let longer = Run::walk(graph, from - across, first.from)?;
                Some([first, longer, Run::walk(graph, from, longer.from)?])
            };
            let is_cheap = |runs: &[Run; 3]| costs_no_more(graph, runs, &[first, middle, last]);
            let Some(runs) =
                middle_first().filter(is_cheap).or_else(|| middle_last().filter(is_cheap))
            else {
                return;
            };
            self.runs.truncate(self.runs.len() - 3);
            runs.into_iter().for_each(|run| self.append(run));
        }
    }

    /// Where a diagonal step costs the same as a straight one, a path may swing to one side and back for
    /// free. If the last `count` runs do that, this replaces them with a direct route.
    fn remove_detour(&mut self, graph: impl RunCosts, count: usize) -> Option<()> {
        let kept = self.runs.len().checked_sub(count).filter(|&kept| kept > 0)?;
        let (to, from, old) = (self.runs[kept - 1].from, self.at(), &self.runs[kept..]);
        let (one, other) = (old[0].step, old[count - 1].step);
        (one.x * other.x < 0 || one.y * other.y < 0).then_some(())?;
        let leg = DiagonalMode::Always.first_leg(from - to);
        let direct = |turn| {
            let legs = [(turn, to), (from, turn)].into_iter().filter(|(from, to)| from != to);
            let runs: SmallVec<[Run; 2]> =
                legs.map(|(from, to)| Run::walk(graph, from, to)).collect::<Option<_>>()?;
            costs_no_more(graph, &runs, old).then_some(runs)
        };
        let runs = direct(to + leg).or_else(|| direct(from - leg))?;
        self.runs.truncate(kept);
        runs.into_iter().for_each(|run| self.append(run));
        Some(())
    }

    /// The offset that each run covers going forwards, the last run first.
    pub(super) fn offsets(&self) -> impl Iterator<Item = LocalCell> {
        self.runs.windows(2).map(|pair| pair[0].from - pair[1].from)
    }

    /// The cells and the cost of the path. See [`Path::completed`] for the rest.
    pub fn finish(&mut self, graph: GridGraph, region: Region) -> Path {
        self.straighten(graph);
        let mut weights = [0.0; 2];
        for run in &self.runs {
            weights[usize::from(run.step.is_diagonal())] += run.weight;
        }
        let turns = self.runs.iter().rev().map(|run| region.cell_at(run.from)).collect();
        Path {
            cost: weights[0] + graph.diagonal.reported_cost(weights[1], true),
            turns,
            ..Path::default()
        }
    }
}
