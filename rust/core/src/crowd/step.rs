//! Advances a crowd. A tick is divided into steps that are short beside the units, and each step
//! plans, works out each unit's wish, lets each unit choose, and then moves them all.

use std::mem::swap;
use std::sync::Arc;

use parking_lot::Mutex;

use super::Crowd;
use super::avoidance::{Choice, HOPS, LONGEST_STEP, Scene, Scratch};
use super::bins::Bins;
use super::ground::Ground;
use super::neighbours::{MARGIN, Neighbours};
use super::shared::Shared;
use super::unit::{Body, Need, Order, Stance, Then, Unit, UnitSettings, UnitStatus, check_number};
use super::unit_list::BATCH;
use super::vector::{Vector, max, min};
use crate::Result;
use crate::runtime::in_parallel;

/// The most steps in one tick. A longer tick moves the units less far than their speed asks for.
const MAX_STEPS: u32 = 1024;
/// With fewer batches of units than this, waking the worker threads costs more than it saves.
const BATCHES_FOR_THREADS: usize = 4;

/// Units that stand still may be pushed apart by this many of their radii in a second.
const LEAST_RATE: f32 = 4.0;
/// The share of the ground that a resting group covers.
const DENSITY: f32 = 0.7;
/// For how long a unit goes on backing away after it was last made to.
const BACKING_SECONDS: f32 = 0.15;

/// What the threads need for a step. The crowd lends its units and its grounds while one runs.
#[derive(Default)]
pub(super) struct Frame {
    /// One task for each batch of units. A restored crowd has none until its first step.
    tasks: Vec<Mutex<Task>>,
    grounds: Shared<Arc<[u8]>, Ground>,
    bodies: Vec<Body>,
    circles: Vec<(Vector, f32)>,
    bins: Bins,
    spreads: Vec<f32>,
    seconds: f32,
    stride: f32,
    look: Look,
}

/// Whether the units look around before they choose their step.
#[derive(Clone, Copy, Default, PartialEq)]
enum Look {
    #[default]
    No,
    /// A restored crowd lists the neighbours that the saved crowd had.
    Repeat,
    New,
}

#[derive(Default)]
#[repr(align(128))]
struct Task {
    units: Vec<Unit>,
    neighbours: Neighbours,
    scratch: Scratch,
    choices: Vec<Choice>,
    arrivals: Vec<i32>,
    has_jumped: bool,
}

impl Frame {
    /// Moves one batch. Its units see all others only as their bodies, which stay as they were.
    fn run(&self, task: usize) {
        let Self { bodies, seconds, stride, .. } = self;
        let Task { units, neighbours, scratch, choices, arrivals, has_jumped } =
            &mut *self.tasks[task].lock();
        let (first, seconds) = (task * BATCH, *seconds);
        if self.look != Look::No {
            neighbours.clear();
            for (index, unit) in (first..).zip(units.iter_mut()) {
                let outlook = neighbours.add_list(index, bodies, &self.circles, &self.bins);
                if self.look == Look::New {
                    (unit.looked_from, unit.swerve) = (unit.position, outlook.swerve);
                    unit.keeps_right = max(unit.keeps_right, outlook.keeps_right);
                }
            }
        }
        let outline = &self.grounds[units[0].ground].outline;
        let scene = Scene { bodies, outline, stride: *stride };
        // Several short loops are faster than one long loop, in which the processor cannot overlap units.
        let lists = (first..).zip(units.iter()).zip(neighbours.lists());
        choices.clear();
        choices.extend(lists.map(|((index, unit), list)| scene.choose(index, unit, list, scratch)));
        for (unit, choice) in units.iter_mut().zip(&*choices) {
            unit.take_step(&self.grounds[unit.ground], choice, seconds);
        }
        for (unit, choice) in units.iter_mut().zip(&*choices) {
            let (position, status) = (unit.position, unit.status);
            unit.check_progress(&self.grounds[unit.ground], choice, seconds, &self.spreads);
            *has_jumped |= unit.position != position;
            if unit.status != status && unit.status == UnitStatus::Arrived {
                arrivals.push(unit.id);
            }
        }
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
        let Some(first) = self.units.get(0) else { return Ok(()) };
        let room = max(self.grounds[first.ground].outline.room, 1e-4);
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
            self.step(seconds as f32, rate * seconds as f32, spreads);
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
        self.units.iter().enumerate().for_each(|(index, unit)| {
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
        });
        survey
    }

    /// Takes one step, in which no unit moves farther than `stride` times its radius.
    fn step(&mut self, seconds: f32, stride: f32, spreads: Vec<f32>) {
        let (mut frame, count) = (self.frame.write(), self.units.batches.len());
        (frame.seconds, frame.stride, frame.spreads) = (seconds, stride, spreads);
        let Frame { tasks, bodies, circles, bins, look, .. } = &mut *frame;
        bodies.clear();
        for batch in &mut self.units.batches {
            bodies.extend(batch.iter_mut().map(|unit| unit.body(seconds)));
        }
        *look = Look::No;
        if self.margin_left < 0.999 * stride {
            (*look, self.margin_left) = (Look::New, MARGIN);
            circles.clear();
            circles.extend(bodies.iter().map(|body| (body.position, body.radius)));
        } else if tasks.is_empty() {
            *look = Look::Repeat;
            circles.extend(self.units.iter().map(|unit| (unit.looked_from, unit.settings.radius)));
        }
        if *look != Look::No {
            bins.fill(circles);
        }
        self.margin_left = max(self.margin_left - stride, 0.0);
        tasks.resize_with(count, Mutex::default);
        drop(frame);

        self.swap_with_frame();
        if self.uses_threads && count >= BATCHES_FOR_THREADS {
            let frame = Arc::clone(&self.frame);
            in_parallel(count, move |task| frame.read().run(task), drop);
        } else {
            (0..count).for_each(|task| self.frame.read().run(task));
        }
        self.swap_with_frame();

        let mut has_jumped = false;
        for task in self.frame.write().tasks.iter_mut().map(Mutex::get_mut) {
            self.arrivals.append(&mut task.arrivals);
            has_jumped |= std::mem::take(&mut task.has_jumped);
        }
        if has_jumped {
            self.forget_neighbours();
        }
    }

    /// Lends the units and the grounds to the frame, or takes them back.
    fn swap_with_frame(&mut self) {
        let mut frame = self.frame.write();
        swap(&mut frame.grounds, &mut self.grounds);
        for (task, batch) in frame.tasks.iter_mut().zip(&mut self.units.batches) {
            swap(&mut task.get_mut().units, batch);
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
    fn own_rank(&self, left: f32) -> u64 {
        if self.status != UnitStatus::Moving {
            return 0;
        }
        let (priority, left) = ((self.settings.priority * 65535.0) as u16, left + 0.0);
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
        let (settings, left) = (self.settings, self.cost_left());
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
            _ if self.has_ended() => Stance::Ended,
            _ => Stance::Idle,
        };
        let speed = self.drive.length();
        Body {
            position: self.position,
            heading: if speed > 1e-9 { self.drive * (1.0 / speed) } else { Vector::ZERO },
            pace: min(speed, settings.speed) * seconds,
            tried: self.tried * seconds,
            taken: self.velocity * seconds,
            rank: self.own_rank(left).max(self.borrowed_rank),
            radius: settings.radius,
            layers: settings.layers,
            mask: settings.mask,
            group: self.group,
            stance,
            skirting: self.skirting,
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
        if std::mem::replace(&mut self.skirting, choice.skirting) == 0 && choice.skirting != 0 {
            self.skirted_from = self.cost_left();
        }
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
            // At a corner, the unit must find out on which side of it its route passes.
            if self.cells_until_look == 0 || spot.walls.corners != 0 {
                self.ask(Need::Look);
            }
        }
        (self.spot, self.position, self.velocity) = (Some(spot), to, choice.step * (1.0 / seconds));
        if self.drive.length_squared() > 1e-18 {
            self.facing = self.drive;
        }
    }
}
