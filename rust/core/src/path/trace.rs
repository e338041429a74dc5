//! Builds a path from its end back to its start, taking out the turns that gain nothing.

use super::{Path, PathStatus, step_length};
use crate::geometry::{Cell, Spot};
use crate::map::State;
use crate::movement::Ground;

/// What a trace needs to know of the ground. A weight is a run's cost over the length of its step.
pub(super) trait Walk: Copy {
    /// The weight of a run that is known to be allowed.
    fn weigh(self, from: Spot, to: Spot) -> f64;

    /// The weight of any run, if it is allowed. None is where some ground costs nothing, since moving
    /// a run could then tie the path in a loop.
    fn walk(self, from: Spot, to: Spot) -> Option<f64>;
}

impl Walk for Ground<'_> {
    #[inline]
    fn weigh(self, from: Spot, to: Spot) -> f64 {
        Ground::weigh(self, from, to)
    }

    #[inline]
    fn walk(self, from: Spot, to: Spot) -> Option<f64> {
        let has_free_ground = self.grid.weights().census().is_some_and(|census| census.has_zero());
        (!has_free_ground && self.grid.size().contains(from))
            .then(|| Ground::walk(self, from, to))?
    }
}

/// The most cells that one attempt at straightening walks over, which bounds a slice.
const MOST_WALKED: i32 = 1024;

/// A straight or diagonal stretch.
#[derive(Clone, Copy, Default)]
struct Run {
    /// Its end nearer to the start.
    from: Spot,
    /// One step of it, toward the start.
    step: Spot,
    /// The sum of the weights that it enters.
    weight: f64,
}

pub(crate) struct Trace {
    /// The first is of no length, at the path's end.
    runs: Vec<Run>,
}

impl Trace {
    pub fn new(end: Spot) -> Self {
        let mut runs = Vec::with_capacity(32);
        runs.push(Run { from: end, ..Run::default() });
        Self { runs }
    }

    /// How far back it has come.
    #[inline]
    pub fn at(&self) -> Spot {
        self.last().from
    }

    pub fn end(&self) -> Spot {
        self.runs[0].from
    }

    /// Its last step.
    pub fn heading(&self) -> Spot {
        self.last().step
    }

    #[inline]
    fn last(&self) -> Run {
        self.runs[self.runs.len() - 1]
    }

    /// Goes back to `from` by two runs at most: by the trunk first, or else by the branch first.
    #[inline]
    pub fn pass(&mut self, ground: Ground, from: Spot, trunk_first: bool) {
        let (at, trunk) = (self.at(), ground.mode.first_leg(from - self.at()));
        self.push(ground, if trunk_first { at + trunk } else { from - trunk });
        self.push(ground, from);
    }

    /// The same where either order is open. It takes the one that spares a turn.
    #[inline]
    pub fn pass_freely(&mut self, ground: Ground, from: Spot) {
        let trunk = ground.mode.first_step(from - self.at()).offset();
        self.pass(ground, from, trunk == self.last().step);
    }

    #[inline]
    pub(super) fn push(&mut self, ground: impl Walk, from: Spot) {
        let at = self.at();
        if from != at {
            let run = Run { from, step: (from - at).signum(), weight: ground.weigh(from, at) };
            if run.step != self.last().step {
                self.straighten(ground);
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

    /// Where the last three runs go one way, another, and the first way again, moves the middle
    /// one to either end if that is allowed and no dearer.
    pub(super) fn straighten(&mut self, ground: impl Walk) {
        while let &[.., before, first, middle, last] = &self.runs[..]
            && first.step == last.step
        {
            let (to, from, across) = (before.from, last.from, middle.from - first.from);
            let cost = |runs: &[Run]| {
                runs.iter().map(|run| run.weight * step_length(run.step)).sum::<f64>()
            };
            let most = cost(&[first, middle, last]) * (1.0 + 1e-12);
            let run = |from: Spot, to: Spot| {
                let is_fair = (from - to).longest() <= MOST_WALKED;
                let weight = is_fair.then(|| ground.walk(from, to))??;
                Some(Run { from, step: (from - to).signum(), weight })
            };
            // Each option walks only where the path would be new.
            let middle_first = || {
                let moved = run(to + across, to)?;
                let shifted = run(middle.from, moved.from)?;
                Some([moved, shifted, last])
            };
            let middle_last = || {
                let longer = run(from - across, first.from)?;
                Some([first, longer, run(from, longer.from)?])
            };
            let is_cheap = |runs: &[Run; 3]| cost(runs) <= most;
            let Some(runs) =
                middle_first().filter(is_cheap).or_else(|| middle_last().filter(is_cheap))
            else {
                return;
            };
            self.runs.truncate(self.runs.len() - 3);
            runs.into_iter().for_each(|run| self.append(run));
        }
    }

    /// The offset that each run covers going forwards, the last run first.
    pub(super) fn offsets(&self) -> impl Iterator<Item = Spot> {
        self.runs.windows(2).map(|pair| pair[0].from - pair[1].from)
    }

    pub fn finish(
        &mut self,
        ground: Ground,
        state: &State,
        status: PathStatus,
        goal: Cell,
    ) -> Path {
        self.straighten(ground);
        let mut weights = [0.0; 2];
        for run in &self.runs {
            weights[usize::from(run.step.x * run.step.y != 0)] += run.weight;
        }
        Path {
            status,
            cost: weights[0] + weights[1] * std::f64::consts::SQRT_2,
            turns: self.runs.iter().rev().map(|run| state.region.cell_at(run.from)).collect(),
            goal: goal.into(),
            left_solid: state.grid.blocked().get(self.at()),
            ..Path::default()
        }
    }
}
