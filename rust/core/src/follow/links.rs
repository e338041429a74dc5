//! How a unit takes a link, or crosses the edge of a map that wraps.

use super::{Location, Position, Segment, Transform, WalkEvent, Walker, gap, lerp};

/// What a unit does at a link.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum LinkMode {
    #[default]
    Jump,
    Walk,
    /// The unit waits for [`Walker::finish_link`].
    Wait,
}

/// A unit that has begun a link makes no plan until it is at the far end.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum LinkState {
    #[default]
    None,
    Waiting,
    /// With the fraction of the link that the unit has walked.
    Walking(f32),
}

impl<T: Transform> Walker<T> {
    pub fn is_waiting_at_link(&self) -> bool {
        self.link == LinkState::Waiting
    }

    /// Whether the unit has begun a link, which it finishes before it obeys a new order.
    pub fn is_on_link(&self) -> bool {
        self.link != LinkState::None
    }

    /// Gives up the link that the unit has begun.
    pub fn leave_link(&mut self) {
        self.link = LinkState::None;
    }

    /// Whether a link comes next, so that the unit may be at either end of it or in between.
    pub fn is_at_link(&self) -> bool {
        self.next_waypoint().is_some() && !self.is_walking()
    }

    fn link_ends(&self) -> Option<[Location; 2]> {
        Some([self.location(self.plan.next.wrapping_sub(1))?, self.location(self.plan.next)?])
    }

    pub(super) fn progress_on_link(&self) -> Option<([Location; 2], f32)> {
        let LinkState::Walking(share) = self.link else { return None };
        Some((self.link_ends()?, share))
    }

    /// Whether a link is a ramp or a step in three dimensions: it joins neighbours on two floors.
    fn is_slope(&self, ends: [Location; 2]) -> bool {
        let [Some(from), Some(to)] = ends.map(|end| self.place_at(end)) else { return false };
        let apart = from.cell.x.abs_diff(to.cell.x).max(from.cell.y.abs_diff(to.cell.y));
        from.floor != to.floor && apart == 1 && self.height_of(ends[0]).is_some()
    }

    /// Reports the link or the wrap that comes next, once. Returns whether the unit may take it now.
    pub(super) fn approach_link(&mut self) -> bool {
        let [from, to] =
            [self.plan.next - 1, self.plan.next].map(|index| self.plan.waypoints[index]);
        let ends = [from.location(), to.location()];
        // An edit may have removed the link, and a new target may lie on this side of it.
        if self.link == LinkState::None && !self.order.is_settled() {
            return false;
        } else if self.reported_link.replace(ends) == Some(ends) {
            return self.link != LinkState::Waiting;
        }
        let ends = ends.map(|end| self.to_global(end));
        let id = if let Segment::Link(id) = to.segment { id } else { 0 };
        self.events.push(WalkEvent::LinkReached(id, ends));
        self.link = match self.settings.link_mode {
            _ if to.segment == Segment::Wrap => LinkState::None,
            LinkMode::Jump if !self.is_slope(ends) => LinkState::None,
            LinkMode::Jump | LinkMode::Walk => LinkState::Walking(0.0),
            LinkMode::Wait => LinkState::Waiting,
        };
        // Before a jump the unit waits for one step, so that a signal handler can keep it there.
        matches!(self.link, LinkState::Walking(_))
    }

    /// Moves along the link that comes next. Returns whether the unit has reached its far end.
    pub(super) fn take_link(&mut self, at: &mut Position, left: &mut f32) -> bool {
        let (true, Some(ends @ [from, to])) = (self.approach_link(), self.link_ends()) else {
            return false;
        };
        if let LinkState::Walking(share) = self.link {
            let [low, high] = ends.map(|end| self.height_of(end).unwrap_or(0.0));
            let length = gap([0.0, low], [gap(from.position, to.position), high]);
            let needed = length * (1.0 - share);
            if needed > *left {
                let share = share + *left / length;
                (self.link, *at) =
                    (LinkState::Walking(share), lerp(from.position, to.position, share));
                return false;
            }
            *left -= needed;
        }
        *at = to.position;
        self.pass_waypoint();
        true
    }

    /// Ends the wait at a link. If the unit is not to walk along the link, it counts as being at
    /// the far end, which is returned.
    pub fn finish_link(&mut self, walks: bool) -> Option<Location> {
        let [_, exit] = self.link_ends().filter(|_| self.is_waiting_at_link())?;
        if walks {
            self.link = LinkState::Walking(0.0);
            return None;
        }
        self.pass_waypoint();
        self.walked_to = Some(exit.position);
        Some(exit)
    }
}
