//! Shares the planning budget among the followers that wait for a path, most urgent first.

use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Weak};

use fast_grid::follow::{Effort, Planner, PlanningBudget};
use fast_grid::{Agent, Error};
use parking_lot::Mutex;

use super::source::Source;
use super::step::Call;
use super::ticker::{TickerState, guard};
use super::{Callback, FastGridFollower, FollowerState, Inner, Point};
use crate::ffi::{Api, Static, timing};
use crate::support::cells::CellSource;

/// Up to this many followers in a tree plan at once, whatever that takes.
const FEW_FOLLOWERS: u32 = 16;
/// If a waiting follower is asked this often within one tick, its script must be running its own loop.
const MAX_CALLS: u8 = 16;

static BUDGET: AtomicU32 = AtomicU32::new(PlanningBudget::DEFAULT);

pub(super) fn register() {
    let statics = Api::<Static<FastGridFollower>>::new();
    statics.method("set_planning_budget(budget)", |_: &(), value: i64| {
        let error = Error::OutOfRange { name: "budget", value, least: 0, most: u32::MAX.into() };
        u32::try_from(value).map(|budget| BUDGET.store(budget, Relaxed)).map_err(|_| error)
    });
    statics.method("get_planning_budget()", |_: &()| i64::from(BUDGET.load(Relaxed)));
}

/// The waiting followers that have one kind of process callback. Each kind has a budget of its own,
/// so that the frame rate cannot affect the followers of a lockstep game.
#[derive(Default)]
pub(super) struct Queue {
    planner: Mutex<Planner>,
    waiting: Mutex<Vec<Weak<FollowerState>>>,
    tick: AtomicU64,
    /// The planner tells maps apart by their addresses. These references keep a new map from getting
    /// the address of a freed one, which would happen on one computer and not on another.
    sources: Mutex<Vec<Weak<dyn CellSource>>>,
}

/// A follower's place in the planning.
#[derive(Default)]
pub(super) struct Turn {
    pub is_waiting: bool,
    /// The queue that lists the follower.
    queued_in: Option<Callback>,
    /// Whether the follower is in the tree.
    pub is_counted: bool,
    /// The queue's tick in which a script last called the follower, and what it did in that tick.
    tick: u64,
    has_moved: bool,
    calls: u8,
}

impl Turn {
    /// Whether the follower is still waiting in this queue.
    #[inline]
    pub fn is_in_queue(&self, callback: Callback) -> bool {
        self.is_waiting && self.queued_in == Some(callback)
    }
}

impl Queue {
    /// Begins a tick with a full budget, and with `serves` lets the waiting followers plan.
    pub fn restart(&self, serves: bool) {
        self.tick.fetch_add(1, Relaxed);
        self.planner.lock().budget = PlanningBudget::new(BUDGET.load(Relaxed));
        if serves {
            self.serve();
        }
    }

    /// Checks paths with up to half of the budget, and then serves the most urgent followers.
    pub fn serve(&self) {
        let attend = |follower: &FollowerState, effort| {
            guard(follower, || follower.step(follower.inner.lock(), Call::Plan(effort), |_, _| ()));
        };
        let (mut waiting, mut is_any_unchecked) = (Vec::new(), false);
        for follower in std::mem::take(&mut *self.waiting.lock()).iter().filter_map(Weak::upgrade) {
            let mut inner = follower.inner.lock();
            // A follower whose callback has changed may be listed in another queue too.
            let queue = inner.ticker.as_ref().zip(inner.turn.queued_in);
            if !queue.is_some_and(|(ticker, callback)| std::ptr::eq(ticker.queue(callback), self)) {
                continue;
            } else if inner.turn.is_waiting
                && inner.walker.needs_check()
                && self.planner.lock().budget.has_half_left()
            {
                drop(inner);
                attend(&follower, Effort::Check);
                inner = follower.inner.lock();
            }
            if inner.turn.is_waiting {
                let walker = &mut inner.walker;
                let demand = walker.goal_key().map(|key| (key, walker.must_search()));
                let effort = if walker.is_unchecked() { Effort::Check } else { Effort::Budgeted };
                let urgency = walker.urgency();
                drop(inner);
                is_any_unchecked |= effort == Effort::Check;
                waiting.push((urgency, demand, effort, follower));
            } else {
                inner.turn.queued_in = None;
            }
        }
        // The sort is stable, so followers that are equally urgent plan in the order of the queue.
        waiting.sort_by(|a, b| a.0.total_cmp(&b.0));
        self.planner.lock().set_demand(waiting.iter().filter_map(|&(_, demand, ..)| demand));
        if waiting.is_empty() {
            self.sources.lock().clear();
        }
        for &(urgency, _, effort, ref follower) in &waiting {
            // Those with time to spare wait until it is known who else needs a path.
            if is_any_unchecked && urgency > 0.0 || !self.planner.lock().has_room_for(urgency) {
                break;
            }
            attend(follower, effort);
        }
        self.waiting.lock().extend(waiting.iter().map(|(.., follower)| Arc::downgrade(follower)));
    }

    fn hold_address(&self, cells: &Arc<dyn CellSource>) {
        let mut sources = self.sources.lock();
        if !sources.iter().any(|held| std::ptr::addr_eq(held.as_ptr(), Arc::as_ptr(cells))) {
            sources.push(Arc::downgrade(cells));
        }
    }
}

impl TickerState {
    /// Whether followers must keep to the budget.
    #[inline]
    pub(super) fn has_budget(&self) -> bool {
        self.count.load(Relaxed) > FEW_FOLLOWERS && BUDGET.load(Relaxed) > 0
    }
}

impl Inner {
    /// Adds the follower to the number that are in the tree, or takes it off.
    pub(super) fn count_in(&mut self, is_in: bool) {
        if let Some(ticker) = &self.ticker
            && std::mem::replace(&mut self.turn.is_counted, is_in) != is_in
        {
            ticker.count.fetch_add(if is_in { 1 } else { u32::MAX }, Relaxed);
        }
    }

    /// Counts a call from a script, and returns the ticker if that call begins a new tick. The game
    /// decides the ticks of manual followers: one has passed when a follower is moved again.
    #[inline]
    pub(super) fn count_call(&mut self, call: Call) -> Option<Arc<TickerState>> {
        let is_move = match call {
            Call::Advance(_) => true,
            Call::Steer { is_tick } => is_tick && self.settings.callback == Callback::Manual,
            Call::Status => false,
            _ => return None,
        };
        let ticker = self.ticker.as_ref().filter(|ticker| ticker.has_budget())?;
        let (tick, turn) =
            (ticker.queue(self.settings.callback).tick.load(Relaxed), &mut self.turn);
        if std::mem::replace(&mut turn.tick, tick) != tick {
            (turn.has_moved, turn.calls) = (false, 0);
        }
        turn.calls = turn.calls.saturating_add(1);
        let has_own_ticks = turn.is_waiting || self.settings.callback == Callback::Manual;
        let is_next = (is_move && turn.has_moved && has_own_ticks)
            || (turn.is_waiting && turn.calls > MAX_CALLS);
        turn.has_moved |= is_move;
        is_next.then(|| {
            (turn.tick, turn.has_moved, turn.calls) = (tick + 1, is_move, 0);
            ticker.clone()
        })
    }

    /// Plans if the follower needs to and the call allows it. Otherwise the follower joins the queue.
    #[inline]
    pub(super) fn plan_if_needed(
        &mut self,
        at: Point,
        call: Call,
        is_3d: bool,
    ) -> fast_grid::Result<()> {
        let is_exact =
            call == Call::Path || !self.ticker.as_ref().is_some_and(|ticker| ticker.has_budget());
        let has_goal = match self.source {
            Source::Field(_) => true,
            _ => self.walker.has_target() && !self.walker.is_target_reached,
        };
        self.turn.is_waiting =
            has_goal && self.watch_source(is_3d) && self.walker.review(at.position, is_exact);
        if self.turn.is_waiting { self.plan(at, call, is_exact) } else { Ok(()) }
    }

    #[inline(never)]
    fn plan(&mut self, at: Point, call: Call, is_exact: bool) -> fast_grid::Result<()> {
        let Self { source, walker, ticker: Some(ticker), turn, settings, .. } = self else {
            return Ok(());
        };
        let queue = ticker.queue(settings.callback);
        let effort = match call {
            Call::Prepare if is_exact => {
                turn.is_waiting = false;
                return Ok(());
            }
            _ if is_exact => Some(Effort::Immediate),
            Call::Prepare | Call::Tick { .. } => None,
            Call::Plan(effort) => Some(effort),
            _ => Some(Effort::Budgeted).filter(|_| queue.planner.lock().budget.has_room()),
        };
        let mut outcome = Ok(false);
        if let Some(effort) = effort {
            let _timer = timing::time(0);
            if let (Source::Cells(cells, _), Effort::Budgeted) = (&*source, effort) {
                queue.hold_address(cells);
            }
            let update = |source: fast_grid::Result<fast_grid::follow::PathSource>| {
                walker.update(source, at.position, &mut queue.planner.lock(), effort)
            };
            outcome = source.with(update).unwrap_or(Ok(false));
            timing::count(u64::from(outcome != Ok(false)));
            if let (Source::Cells(cells, state), work @ 1..) =
                (&*source, std::mem::take(&mut walker.plan.work))
            {
                cells.count_search(&state.agent.read(Agent::clone), work);
            }
            turn.is_waiting = walker.needs_plan();
        }
        if turn.is_waiting && turn.queued_in.replace(settings.callback) != Some(settings.callback) {
            queue.waiting.lock().push(self.own.clone());
        }
        outcome.map(drop)
    }
}
