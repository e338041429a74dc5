//! A query under rules that go beyond the prices of cells.

mod areas;
mod closest;
mod ends;
mod inspect;

pub(super) use areas::areas_join;
pub(super) use closest::{Closest, Outward};
pub(super) use ends::Ends;

use super::search::Machine;
use crate::geometry::Site;
use crate::path::{Path, PathStatus, Retrace};
use crate::rules::Ways;
use crate::search::{Lease, WAVES, Wave};
use crate::{Agent, Result};

pub(super) struct RuledSearch {
    ways: Ways,
    ends: Ends,
    agent: Agent,
    phase: Phase,
    wave: Option<Lease<Wave>>,
    /// Where the wave in hand is bound: the goals, or else the open cells closest to them, or else
    /// everywhere, which is none.
    aim: Vec<Site>,
    /// The steps of that wave.
    steps: u64,
    has_asked_areas: bool,
}

enum Phase {
    Ready,
    FindingOpen(Closest, Outward),
    Seeking,
    AskingAreas,
    /// With the count of the wave's tiles that have been looked through.
    FindingReached(Closest, usize),
    /// With the node that it has come back to, until that is the start.
    Tracing(Retrace, Option<u32>),
}

/// With a cap on cells, a partial path comes from the one wave that is bound for the goal. That must
/// go on where no goal lies within the cap on cost.
fn has_one_try(agent: &Agent) -> bool {
    agent.allow_partial_path && agent.max_cells > 0
}

impl RuledSearch {
    pub fn new(ways: Ways, ends: Ends, agent: Agent) -> Self {
        let has_asked_areas =
            !areas::have_a_say(&ways) || ends.goals.is_empty() || has_one_try(&agent);
        Self {
            ways,
            ends,
            agent,
            phase: Phase::Ready,
            wave: None,
            aim: Vec::new(),
            steps: 0,
            has_asked_areas,
        }
    }

    fn set_out(&mut self, mut aim: Vec<Site>) -> Result<Option<Path>> {
        aim.sort_unstable_by_key(Site::order);
        let wave = self.wave.get_or_insert_with(|| WAVES.lease());
        wave.begin(
            &self.ways,
            self.ends.start,
            aim.iter().copied(),
            if has_one_try(&self.agent) { f64::INFINITY } else { self.agent.max_cost() },
            self.agent.cell_by_cell,
        )?;
        (self.aim, self.steps, self.phase) = (aim, 0, Phase::Seeking);
        Ok(None)
    }

    fn seek(&mut self, steps: &mut u64, most: u64) -> Result<Option<Path>> {
        let wave = self.wave.as_mut().expect("it has set out");
        let cells: usize =
            self.ways.floors.iter().map(|floor| floor.sheet.lattice().size.cells()).sum();
        // By then the search has cost about as much as mending the areas after a few edits.
        let ask_at = if self.has_asked_areas { u64::MAX } else { 256 + cells as u64 / 128 };
        let cap = self.agent.max_cells.wrapping_sub(1).saturating_add(1);
        let allowed = most.min(ask_at.min(cap) - self.steps);
        let mut left = allowed;
        let is_over = wave.advance(&self.ways, &mut left)?;
        (self.steps, *steps) = (self.steps + allowed - left, *steps + allowed - left);
        if let Some(node) = wave.found.filter(|_| is_over && !has_one_try(&self.agent)) {
            self.phase = Phase::Tracing(Retrace::new(&self.ways, wave.site(node)), Some(node));
        } else if is_over {
            let is_cut_short = wave.queue.has_dropped() && self.agent.max_cost().is_finite();
            return self.give_up(if is_cut_short {
                PathStatus::CostLimit
            } else {
                PathStatus::Unreachable
            });
        } else if self.steps == cap {
            return self.give_up(PathStatus::CellLimit);
        } else if self.steps == ask_at {
            self.phase = Phase::AskingAreas;
        }
        Ok(None)
    }

    fn give_up(&mut self, reason: PathStatus) -> Result<Option<Path>> {
        self.has_asked_areas = true;
        if !self.agent.allow_partial_path {
            return Ok(Some(Path::none(reason)));
        } else if !self.aim.is_empty() && !has_one_try(&self.agent) {
            return self.set_out(Vec::new());
        }
        let wave = self.wave.as_ref().expect("it has set out");
        let found = wave.found.filter(|&node| {
            wave.reached(wave.site(node)).is_some_and(|goal| goal.cost <= self.agent.max_cost())
        });
        self.phase = match found {
            Some(node) => Phase::Tracing(Retrace::new(&self.ways, wave.site(node)), Some(node)),
            None => Phase::FindingReached(Closest::new(), 0),
        };
        Ok(None)
    }

    fn ask_areas(&mut self, chores: usize) -> Result<Option<Path>> {
        for floor in &self.ways.floors {
            if floor.map.state().advance_areas(chores)?.is_none() {
                return Ok(None);
            }
        }
        (self.has_asked_areas, self.phase) = (true, Phase::Seeking);
        if areas_join(&self.ways, &self.ends)? {
            Ok(None)
        } else {
            self.give_up(PathStatus::Unreachable)
        }
    }
}

impl Machine for RuledSearch {
    fn work(&mut self, steps: &mut u64, most: u64, chores: usize) -> Result<Option<Path>> {
        let (ways, ends) = (&self.ways, &self.ends);
        match (&mut self.phase, &self.wave) {
            (Phase::Seeking, _) => return self.seek(steps, most),
            (Phase::AskingAreas, _) => return self.ask_areas(chores),
            (Phase::FindingOpen(closest, outward), _) => {
                if !outward.step(ways, &ends.asked, closest, |site| ends.may_end_on(ways, site))? {
                    let aim = std::mem::take(&mut closest.sites);
                    return self.set_out(aim);
                }
            }
            (Phase::FindingReached(closest, done), Some(wave)) => {
                let reached = |site| {
                    wave.reached(site).filter(|reached| reached.cost <= self.agent.max_cost())
                };
                if let Some(&corner) = wave.corners().get(std::mem::replace(done, *done + 1)) {
                    for &goal in &ends.asked {
                        closest
                            .offer_tile(ways, corner, goal, |site| Ok(reached(site).is_some()))?;
                    }
                } else {
                    let best = closest
                        .sites
                        .iter()
                        .filter_map(|&site| reached(site))
                        .min_by(|a, b| a.cost.total_cmp(&b.cost));
                    let node = best.expect("the start has been reached").node;
                    self.phase = Phase::Tracing(Retrace::new(ways, wave.site(node)), Some(node));
                }
            }
            (Phase::Tracing(retrace, at), Some(wave)) => {
                for _ in 0..chores {
                    if let Some(node) = *at {
                        let parent = wave.parent(ways, node);
                        retrace.go_back(
                            ways,
                            ends.start,
                            parent.map(|(node, by)| (wave.site(node), by)),
                        );
                        *at = parent.map(|(node, _)| node);
                    } else if !retrace.lay_next(ways)? {
                        let (goal, is_met) = ends.goal_met(ways, retrace.end());
                        let path = retrace.finish(
                            ways,
                            if is_met { PathStatus::Found } else { PathStatus::Partial },
                            goal,
                        )?;
                        let is_allowed = self.agent.allow_partial_path
                            || path.cost() <= self.agent.max_cost() * (1.0 + 1e-12);
                        return Ok(Some(if is_allowed {
                            path
                        } else {
                            Path::none(PathStatus::CostLimit)
                        }));
                    }
                }
            }
            _ if ends.goals.is_empty() => {
                self.phase = Phase::FindingOpen(Closest::new(), Outward::default())
            }
            _ => return self.set_out(ends.goals.iter().map(|&(site, _)| site).collect()),
        }
        Ok(None)
    }

    fn is_at_rest(&self) -> bool {
        matches!(self.phase, Phase::Ready | Phase::Seeking)
    }

    fn step_size(&self) -> u64 {
        1
    }

    fn bytes_used(&self) -> usize {
        self.wave.as_ref().map_or(0, |wave| wave.bytes_used())
    }
}
