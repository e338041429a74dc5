//! Measures whether a unit is getting closer to its target.

/// A unit is stalled if it has come no closer in this many steps.
const PATIENCE: u32 = 12;
/// A unit forgets its troubles after it has rested for this many steps.
const RECOVERY: u32 = 32;

#[derive(Clone, Copy)]
pub(super) struct Progress {
    /// The least cost that has remained so far, and the cost at the last check.
    best: i64,
    checked: i64,
    steps_since_best: u32,
    steps_at_rest: u32,
    /// The number of cells that the unit has been pushed back by, less those that it has made up.
    setback: u32,
    steps_since_advance: u32,
    pub is_stalled: bool,
    /// The number of searches that were made to free the unit.
    pub rescues: u8,
    /// No search is made for the unit before this step.
    pub next_rescue: u64,
    pub is_stuck: bool,
    /// The step in which a stuck unit stopped trying, and how often it has tried again since then.
    pub gave_up: Option<u64>,
    pub retries: u8,
}

impl Progress {
    pub const NONE: Self = Self {
        best: i64::MAX,
        checked: i64::MAX,
        steps_since_best: 0,
        steps_at_rest: 0,
        setback: 0,
        steps_since_advance: 0,
        is_stalled: false,
        rescues: 0,
        next_rescue: 0,
        is_stuck: false,
        gave_up: None,
        retries: 0,
    };

    /// Records a move, from the distances of its two ends in one table.
    #[inline]
    pub fn record_move(&mut self, from: u32, to: u32) {
        match (to < from, self.setback) {
            (true, 0) => self.steps_since_advance = 0,
            (true, _) => self.setback -= 1,
            (false, _) => self.setback = self.setback.saturating_add(1),
        }
    }

    #[inline]
    pub fn is_new_best(&self, remaining: i64) -> bool {
        remaining < self.best
    }

    /// Records a step that begins with this much cost remaining.
    #[inline]
    pub fn travel(&mut self, remaining: i64) {
        self.steps_since_advance = self.steps_since_advance.saturating_add(1);
        if self.is_new_best(remaining) {
            // A unit that has found a better way has made up all of its setback.
            *self =
                Self { best: remaining, checked: remaining, steps_since_advance: 1, ..Self::NONE };
            return;
        }
        (self.steps_since_best, self.steps_at_rest) = (self.steps_since_best.wrapping_add(1), 0);
        // A unit that was pushed far back is not stalled while it makes up the ground.
        if self.steps_since_best.is_multiple_of(PATIENCE) {
            self.is_stalled = remaining >= std::mem::replace(&mut self.checked, remaining);
        }
    }

    /// Records a step at rest. Two units may take turns to push each other off their goals, so a
    /// short rest does not count as success.
    #[inline]
    pub fn rest(&mut self) {
        (self.steps_at_rest, self.is_stuck, self.gave_up) = (self.steps_at_rest + 1, false, None);
        (self.best, self.checked) = (i64::MIN, 0);
        if self.steps_at_rest >= RECOVERY {
            *self = Self::NONE;
        }
    }

    /// Records a step in a queue, where a unit is not expected to get on.
    #[inline]
    pub fn queue(&mut self) {
        (self.is_stalled, self.steps_since_best) = (false, 0);
    }

    /// Whether the unit has been getting on well enough to try another way.
    #[inline]
    pub fn allows_detour(&self) -> bool {
        self.rescues == 0 && self.steps_since_best < 4 * PATIENCE
    }

    /// Whether the unit is stalled, and has come no closer than ever for this many steps.
    #[inline]
    pub fn is_stalled_for(&self, steps: usize) -> bool {
        self.is_stalled && self.steps_since_best as usize >= steps
    }

    /// Whether one of the unit's last `steps` steps took it farther along its route than ever.
    #[inline]
    pub fn has_advanced_within(&self, steps: u32) -> bool {
        self.steps_since_advance <= steps && self.best != i64::MIN
    }
}
