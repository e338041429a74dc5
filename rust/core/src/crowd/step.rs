//! Advances a crowd. A tick is divided into steps that are short beside the units, and each step
//! plans, works out each unit's wish, lets each unit choose, and then moves them all.

use std::ops::Range;
use std::sync::Arc;

use super::Crowd;
use super::avoidance::{Choice, HOPS, LONGEST_STEP, Scene, Scratch};
use super::bins::Bins;
use super::ground::Ground;
use super::neighbours::{MARGIN, Neighbours, Outlook};
use super::outline::Outline;
use super::unit::{Body, Need, Order, Stance, Then, Unit, UnitSettings, UnitStatus, check_number};
use super::vector::{Vector, max, min};
use crate::Result;
use crate::runtime::in_parallel;

/// The most steps in one tick. A longer tick moves the units less far than their speed asks for.
const MAX_STEPS: u32 = 1024;
/// The number of units in one task of a worker thread.
const TASK: usize = 512;

/// Units that stand still may be pushed apart by this many of their radii in a second.
const LEAST_RATE: f32 = 4.0;
/// The share of the ground that a resting group covers.
const DENSITY: f32 = 0.7;
/// For how long a unit goes on backing away after it was last made to.
const BACKING_SECONDS: f32 = 0.15;

/// The buffers of a step. Worker threads read them, and the units, while they choose.
#[derive(Default)]
pub(super) struct Frame {
    units: Vec<Unit>,
    bodies: Vec<Body>,
    circles: Vec<(Vector, f32)>,
    bins: Bins,
    /// The neighbours for each task. A restored crowd has none until its first step.
    neighbours: Vec<Neighbours>,
    outline: Outline,
    stride: f32,
}

impl Frame {
    fn range(&self, task: usize) -> Range<usize> {
        task * TASK..self.bodies.len().min((task + 1) * TASK)
    }

    fn look_around(&self, task: usize) -> (Neighbours, Vec<Outlook>) {
        Neighbours::find(self.range(task), &self.bodies, &self.circles, &self.bins)
    }

    fn choose(&self, task: usize) -> Vec<Choice> {
        let Self { units, bodies, outline, stride, .. } = self;
        let (scene, mut scratch) =
            (Scene { units, bodies, outline, stride: *stride }, Scratch::default());
        let mut choices = Vec::with_capacity(TASK);
        let lists = self.range(task).zip(self.neighbours[task].lists());
        choices.extend(lists.map(|(index, list)| scene.choose(index, list, &mut scratch)));
        choices
    }
}

/// What a step needs to know about all units before it starts.
struct Survey {
    /// The indices of the units that need planning.
    waiting: Vec<usize>,
    /// For each group, the square of the radius of the circle that its arrived units need.
    spreads: Vec<f32>,
    /// The highest speed, in radii a second and in lengths a second.
    rate: f32,
    speed: f32,
}

impl Crowd {
    /// Moves the units for `delta` seconds.
    pub fn advance(&mut self, delta: f64) -> Result<()> {
        check_number("delta", delta, 0.0, 1e9)?;
        self.arrivals.clear();
        self.drop_removed();
        self.notice_changed_fields();
        let Some(first) = self.units.first() else { return Ok(()) };
        let outline = &self.grounds[first.ground].outline;
        let room = max(outline.room, 1e-4);
        self.frame.write().outline.clone_from(outline);
        let (mut budgets, mut left, mut outcome) = (self.open_budgets(), delta, Ok(()));
        for _ in 0..MAX_STEPS {
            let Survey { waiting, spreads, rate, speed } = self.survey();
            outcome = self.plan(waiting, &mut budgets);
            let steps = (left * f64::from(max(rate, speed / room) / LONGEST_STEP)).ceil().max(1.0);
            let seconds = left / steps;
            // A shorter step would make the velocities meaningless.
            if seconds < 1e-13 || outcome.is_err() {
                break;
            }
            self.step(seconds as f32, rate * seconds as f32, &spreads);
            left -= seconds;
            if steps == 1.0 {
                break;
            }
        }
        self.close_budgets(budgets);
        self.is_indexed = false;
        outcome
    }

    fn survey(&self) -> Survey {
        let spreads = vec![0.0; self.groups.end()];
        let mut survey = Survey { waiting: Vec::new(), spreads, rate: LEAST_RATE, speed: 0.0 };
        for (index, unit) in self.units.iter().enumerate() {
            let UnitSettings { radius, speed, .. } = unit.settings;
            if unit.need != Need::Nothing {
                survey.waiting.push(index);
            }
            if unit.has_ended() {
                survey.spreads[unit.group as usize] += radius * radius / DENSITY;
            }
            if unit.status == UnitStatus::Moving || unit.is_displaced || unit.drive != Vector::ZERO
            {
                (survey.rate, survey.speed) =
                    (max(survey.rate, speed / radius), max(survey.speed, speed));
            }
        }
        survey
    }

    /// Runs `work` for each task, on several threads if that is worth it.
    fn run<T: Send + 'static>(&self, work: fn(&Frame, usize) -> T) -> Vec<T> {
        let tasks = self.frame.read().bodies.len().div_ceil(TASK);
        let (frame, mut results) = (Arc::clone(&self.frame), Vec::with_capacity(tasks));
        let work = move |task| work(&frame.read(), task);
        match self.uses_threads && tasks >= 4 {
            true => in_parallel(tasks, work, |result| results.push(result)),
            false => results.extend((0..tasks).map(work)),
        }
        results
    }

    /// Takes one step, in which no unit moves farther than `stride` times its radius.
    fn step(&mut self, seconds: f32, stride: f32, spreads: &[f32]) {
        let mut frame = self.frame.write();
        frame.bodies.clear();
        frame.bodies.extend(self.units.iter_mut().map(|unit| unit.body(seconds)));
        frame.stride = stride;
        let (is_due, has_lists) = (self.margin_left < 0.999 * stride, !frame.neighbours.is_empty());
        drop(frame);
        if is_due || !has_lists {
            self.look_around(is_due);
        }
        self.margin_left = max(self.margin_left - stride, 0.0);

        std::mem::swap(&mut self.frame.write().units, &mut self.units);
        let choices = self.run(Frame::choose);
        std::mem::swap(&mut self.frame.write().units, &mut self.units);
        let mut has_jumped = false;
        for (units, choices) in self.units.chunks_mut(TASK).zip(&choices) {
            for (unit, choice) in units.iter_mut().zip(choices) {
                let (ground, status) = (&self.grounds[unit.ground], unit.status);
                unit.take_step(ground, choice, seconds);
                let position = unit.position;
                unit.check_progress(ground, choice, seconds, spreads);
                has_jumped |= unit.position != position;
                if unit.status != status && unit.status == UnitStatus::Arrived {
                    self.arrivals.push(unit.id);
                }
            }
        }
        if has_jumped {
            self.forget_neighbours();
        }
    }

    /// Lists the neighbours of each unit. Unless a new look `is_due`, this only repeats the last
    /// look for a crowd that has been restored.
    fn look_around(&mut self, is_due: bool) {
        let mut frame = self.frame.write();
        let Frame { circles, bins, bodies, .. } = &mut *frame;
        circles.clear();
        match is_due {
            true => circles.extend(bodies.iter().map(|body| (body.position, body.radius))),
            false => circles
                .extend(self.units.iter().map(|unit| (unit.looked_from, unit.settings.radius))),
        }
        bins.fill(circles);
        drop(frame);
        let (neighbours, outlooks): (_, Vec<_>) = self.run(Frame::look_around).into_iter().unzip();
        self.frame.write().neighbours = neighbours;
        if is_due {
            self.margin_left = MARGIN;
            for (unit, outlook) in self.units.iter_mut().zip(outlooks.iter().flatten()) {
                (unit.looked_from, unit.swerve) = (unit.position, outlook.swerve);
                unit.keeps_right = max(unit.keeps_right, outlook.keeps_right);
            }
        }
    }
}

impl Unit {
    pub(super) fn has_ended(&self) -> bool {
        matches!(self.status, UnitStatus::Arrived | UnitStatus::Unreachable)
    }

    /// The cost of the rest of the unit's route.
    #[inline]
    pub(super) fn cost_left(&self) -> f32 {
        match (self.order, self.waypoint) {
            (_, Some(next)) => next.cost_beyond + next.position.distance(self.position),
            (Order::Steer(_, left), _) => left,
            (Order::Velocity(_), _) => 0.0,
            _ => f32::MAX,
        }
    }

    /// A moving unit ranks by its priority, then by how little of its route is left, then by its id.
    fn own_rank(&self) -> u64 {
        if self.status != UnitStatus::Moving {
            return 0;
        }
        let (priority, left) = ((self.settings.priority * 65535.0) as u16, self.cost_left() + 0.0);
        u64::from(priority) << 48
            | u64::from(!left.to_bits()) << 16
            | u64::from(!self.id as u8) << 8
            | HOPS
    }

    /// A unit may come closer to the walls as it nears a corner that it has to pass through.
    pub(super) fn clearance_now(&self) -> f32 {
        match self.waypoint {
            Some(next)
                if matches!(next.then, Then::Jump(_))
                    && self.spot.is_some_and(|spot| spot.centre != next.position) =>
            {
                min(
                    self.clearance,
                    max(0.3 * next.position.distance(self.position), 0.02 * self.clearance),
                )
            }
            _ => self.clearance,
        }
    }

    /// Updates the velocity that the unit asks for, and describes the unit to its neighbours.
    #[inline]
    fn body(&mut self, seconds: f32) -> Body {
        let settings = self.settings;
        let wanted = match (self.order, self.waypoint) {
            (_, Some(next)) => {
                let (toward, mut speed) = (next.position - self.position, settings.speed);
                let distance = toward.length();
                if next.is_last() && settings.acceleration < f32::INFINITY {
                    speed = min(speed, (settings.acceleration * distance).sqrt());
                }
                toward * min(speed / max(distance, 1e-12), 1.0 / seconds)
            }
            (Order::Velocity(velocity) | Order::Steer(velocity, _), _)
                if self.status == UnitStatus::Moving =>
            {
                velocity.limited(settings.speed)
            }
            _ => Vector::ZERO,
        };
        self.drive = match settings.acceleration < f32::INFINITY {
            true => self.drive + (wanted - self.drive).limited(settings.acceleration * seconds),
            false => wanted,
        };
        let stance = match self.status {
            UnitStatus::Holding => Stance::Holding,
            _ if self.spot.is_none() => Stance::Holding,
            UnitStatus::Moving => Stance::Moving,
            _ if self.is_returning => Stance::Moving,
            _ => Stance::Resting,
        };
        let speed = self.drive.length();
        Body {
            position: self.position,
            heading: if speed > 1e-9 { self.drive * (1.0 / speed) } else { Vector::ZERO },
            pace: min(speed, settings.speed) * seconds,
            tried: self.tried * seconds,
            taken: self.velocity * seconds,
            rank: self.own_rank().max(self.borrowed_rank),
            radius: settings.radius,
            layers: settings.layers,
            mask: settings.mask,
            group: self.group,
            stance,
            has_ended: self.has_ended(),
            is_backing: self.backs_for > 0.0,
            keeps_right: (self.keeps_right * 100.0) as u8,
        }
    }

    #[inline]
    fn take_step(&mut self, ground: &Ground, choice: &Choice, seconds: f32) {
        self.tried = choice.tried * (1.0 / seconds);
        self.keeps_right = max(self.keeps_right - seconds, 0.0);
        self.backs_for = if choice.is_turned_back {
            BACKING_SECONDS
        } else {
            max(self.backs_for - seconds, 0.0)
        };
        self.borrowed_rank = choice.borrowed_rank;
        self.velocity = Vector::ZERO;
        let Some(mut spot) = self.spot.filter(|_| choice.step != Vector::ZERO) else { return };
        let to = self.position + choice.step;
        if !ground.outline.contains(to - spot.centre, 0.0) {
            let Some(next) = ground.spot_after(spot, [self.position, to]) else { return };
            spot = next;
        }
        // The limits of the step kept it clear of the walls of its first cell, apart from rounding.
        let mut is_clear = to.is_within(2.0 * Ground::LIMIT);
        ground.outline.each_wall(spot.walls, to - spot.centre, |normal, distance, _| {
            is_clear &= distance > 0.01 * self.clearance || normal.dot(choice.step) < 0.0
        });
        if !is_clear {
            return;
        }
        if self.spot.is_some_and(|old| old.cell != spot.cell) && self.waypoint.is_some() {
            self.cells_until_look = self.cells_until_look.saturating_sub(1);
            if self.cells_until_look == 0 {
                self.ask(Need::Look);
            }
        }
        (self.spot, self.position, self.velocity) = (Some(spot), to, choice.step * (1.0 / seconds));
        if self.drive.length_squared() > 1e-18 {
            self.facing = self.drive;
        }
    }
}
