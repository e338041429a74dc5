//! The moves of a side view, against a plain search that tries every jump and fall cell by cell.

use std::collections::{BTreeMap, BTreeSet};

use fast_grid::{Agent, Cell, Map, Region, SideView};
use fastrand::Rng;

const LADDER: u8 = 1;
const PLATFORM: u8 = 2;

type At = (i32, i32);

struct Level(Map, SideView);

impl Level {
    fn random(dice: &mut Rng) -> Self {
        let (mut map, mut settings) =
            (Map::new(Region::new(-4, 7, 18, 14)).unwrap(), SideView::default());
        for _ in 0..dice.usize(5..25) {
            let (x, y, length) = (dice.i32(-6..14), dice.i32(7..21), dice.i32(1..7));
            match dice.u8(..8) {
                0 => map.fill_terrain(Region::new(x, y, 1, length), LADDER).unwrap(),
                1 => map.fill_terrain(Region::new(x, y, length, 1), PLATFORM).unwrap(),
                2 => map.fill_solid(Region::new(x, y, 1, length), true),
                _ => map.fill_solid(Region::new(x, y, length, 1), true),
            }
        }
        (settings.jump_height, settings.jump_reach) = (dice.u8(..4), dice.u8(..5));
        (settings.unit_height, settings.max_fall) = (dice.u8(1..3), [3, u32::MAX][dice.usize(..2)]);
        (settings.ladder_terrain, settings.platform_terrain) = (Some(LADDER), Some(PLATFORM));
        Self(map, settings)
    }

    fn is(&self, (x, y): At, terrain: u8) -> bool {
        self.0.terrain(Cell::new(x, y)) == Ok(terrain)
    }

    fn is_solid(&self, (x, y): At) -> bool {
        self.is((x, y), 0) && self.0.is_solid(Cell::new(x, y)).unwrap()
    }

    fn fits(&self, (x, y): At) -> bool {
        (-4..14).contains(&x)
            && y < 21
            && (0..self.1.unit_height.into()).all(|up: i32| !self.is_solid((x, y - up)))
    }

    fn has_floor(&self, (x, y): At) -> bool {
        let below = (x, y + 1);
        self.is_solid(below)
            || self.is(below, PLATFORM)
            || (self.is(below, LADDER) && !self.is((x, y), LADDER))
    }

    fn stays(&self, at: At) -> bool {
        at.1 >= 7 && self.fits(at) && (self.has_floor(at) || self.is(at, LADDER))
    }

    fn is_lowest_rung(&self, (x, y): At) -> bool {
        self.stays((x, y)) && !self.has_floor((x, y)) && !self.is((x, y + 1), LADDER)
    }

    fn fall(&self, (x, y): At, top: i32) -> Option<At> {
        let end =
            (y..).map(|y| (x, y)).take_while(|&at| self.fits(at)).find(|&at| self.has_floor(at));
        end.filter(|&end| self.stays(end) && (end.1 - top) as u32 <= self.1.max_fall)
    }

    /// Each move with its kind, where 0 is a step.
    fn moves(&self, from @ (x, y): At) -> BTreeSet<(At, u8)> {
        let mut moves = BTreeSet::new();
        let mut add = |to: Option<At>, kind| moves.extend(to.map(|to| (to, kind)));
        for side in [(x - 1, y), (x + 1, y)] {
            let is_walk = self.has_floor(from) && self.has_floor(side);
            match self.stays(side) {
                true => add(Some(side), if is_walk { 0 } else { SideView::LADDER }),
                false => add(self.fall(side, y).filter(|_| self.has_floor(from)), SideView::FALL),
            }
        }
        for (to, lower) in [((x, y - 1), from), ((x, y + 1), (x, y + 1))] {
            add(Some(to).filter(|&to| self.stays(to) && self.is(lower, LADDER)), SideView::LADDER);
        }
        if self.is((x, y + 1), PLATFORM) || self.is_lowest_rung(from) {
            add(self.fall((x, y + 1), y), SideView::FALL);
        }
        let reach = i32::from(self.1.jump_reach);
        for top in (y - i32::from(self.1.jump_height)..y).filter(|_| self.has_floor(from)) {
            for end in x - reach..=x + reach {
                let across = (x.min(end)..=x.max(end)).map(|x| (x, top));
                if (top..y).map(|y| (x, y)).chain(across).all(|at| self.fits(at)) {
                    add(self.fall((end, top), top), SideView::JUMP);
                    add(Some((end, top)).filter(|&at| self.is_lowest_rung(at)), SideView::JUMP);
                }
            }
        }
        moves
    }

    fn costs(&self, start: At, forbidden: Option<u8>) -> BTreeMap<At, i32> {
        let (mut costs, mut queue) = (BTreeMap::new(), BTreeSet::from([(0, start)]));
        while let Some((cost, at)) = queue.pop_first() {
            if *costs.entry(at).or_insert(cost) == cost {
                // A unit that cannot climb never hangs on a ladder, however it would get there.
                let climbs = forbidden != Some(SideView::LADDER);
                let is_allowed =
                    |&(to, kind): &_| Some(kind) != forbidden && (climbs || self.has_floor(to));
                for (to, kind) in self.moves(at).into_iter().filter(is_allowed) {
                    let length = (to.0 - at.0).abs() + (to.1 - at.1).abs();
                    queue.insert((cost + length + i32::from(kind == SideView::JUMP), to));
                }
            }
        }
        costs
    }
}

#[test]
fn links_are_possible_moves_and_give_the_cheapest_routes() {
    let mut kinds_taken = [0; 4];
    for seed in 0..500 {
        let mut dice = Rng::with_seed(seed);
        let level = Level::random(&mut dice);
        let map = level.0.to_side_view(level.1).unwrap();
        let map =
            if dice.bool() { Map::from_bytes(&map.to_bytes().unwrap()).unwrap() } else { map };
        let at = |cell: Cell| (cell.x, cell.y);
        for (_, link) in map.links().iter() {
            let moves = level.moves(at(link.from.cell));
            assert!(moves.contains(&(at(link.to.cell), link.kind)), "seed {seed}: {link:?}");
        }
        let cells = (0..18 * 14).map(|index| Cell::new(index % 18 - 4, index / 18 + 7));
        let (open, solid): (Vec<_>, Vec<_>) = cells.partition(|&cell| level.stays(at(cell)));
        assert!(solid.iter().all(|&cell| map.is_solid(cell) == Ok(true)), "seed {seed}");
        let Some(&start) = dice.choice(&open) else { continue };
        let forbidden =
            [SideView::LADDER, SideView::LADDER, SideView::JUMP].get(dice.usize(..7)).copied();
        let mut agent = Agent::default();
        forbidden.into_iter().for_each(|kind| agent.set_link_cost(kind, f32::INFINITY).unwrap());
        let costs = level.costs(at(start), forbidden);
        for goal in open {
            let path = map.find_path(start, goal, &agent);
            let best = costs.get(&at(goal)).map_or(f64::INFINITY, |&cost| cost.into());
            assert_eq!(path.cost(), best, "seed {seed}: {start} to {goal}");
            path.links().for_each(|link| kinds_taken[usize::from(link.kind)] += 1);
        }
    }
    assert!(kinds_taken[1..].iter().all(|&count| count > 200), "{kinds_taken:?}");
}
