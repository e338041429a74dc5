//! Links between cells, such as portals, ladders and stairs.

use std::collections::BTreeMap;

use std::sync::{Arc, OnceLock};

use crate::base::check_finite_cost;
use crate::geometry::{Place, Region};
use crate::{Error, Result};

/// A connection between two cells that need not be neighbours.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Link {
    /// The place where the link starts.
    pub from: Place,
    /// The place where the link ends.
    pub to: Place,
    /// The whole cost of taking the link.
    pub cost: f64,
    /// Whether the link leads only from `from` to `to`.
    pub is_one_way: bool,
    /// Whether paths can take the link.
    pub is_enabled: bool,
    /// A number from 0 to 31. Each agent has a [cost](crate::Agent::link_cost) for each kind.
    pub kind: u8,
    /// Whether this is a jump onto a ladder, which an agent that forbids ladders cannot take either.
    pub(crate) grabs_ladder: bool,
}

impl Link {
    /// A link that can be taken both ways.
    pub fn new(from: impl Into<Place>, to: impl Into<Place>, cost: f64) -> Self {
        Self {
            from: from.into(),
            to: to.into(),
            cost,
            is_one_way: false,
            is_enabled: true,
            kind: 0,
            grabs_ladder: false,
        }
    }
}

/// One direction of an enabled link.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DirectedLink {
    pub from: Place,
    pub to: Place,
    pub cost: f64,
    pub id: i64,
    pub kind: u8,
    pub grabs_ladder: bool,
}

/// Links are sorted by column within bands of 32 rows, so that those in a tile lie together.
const BAND_BITS: u32 = 5;

impl DirectedLink {
    #[inline]
    fn key(&self, by_end: bool) -> (i32, i32, i32) {
        let Place { cell, floor } = self.end(by_end);
        (floor, cell.y >> BAND_BITS, cell.x)
    }

    #[inline]
    pub fn end(&self, is_last: bool) -> Place {
        if is_last { self.to } else { self.from }
    }
}

/// The links of a map or a world. Ids count up from 1 within 31 bits, and none is used twice.
#[derive(Clone, Debug, Default)]
pub struct Links(Option<Arc<Table>>);

#[derive(Clone, Debug, Default)]
struct Table {
    by_id: BTreeMap<i64, Link>,
    last_id: i64,
    /// The enabled links, sorted by start and sorted by end.
    directed: [OnceLock<Arc<[DirectedLink]>>; 2],
}

impl Links {
    /// The most links that one map or world can have.
    pub const MAX_COUNT: usize = crate::base::limits::LINKS;

    /// The link with this id.
    pub fn get(&self, id: i64) -> Result<Link> {
        self.0.as_ref().and_then(|table| table.by_id.get(&id).copied()).ok_or(Error::NoSuchLink(id))
    }

    /// Each link with its id, oldest first.
    pub fn iter(&self) -> impl Iterator<Item = (i64, Link)> {
        self.0.iter().flat_map(|table| table.by_id.iter().map(|(&id, &link)| (id, link)))
    }

    /// Switches a link on or off.
    pub fn set_enabled(&mut self, id: i64, is_enabled: bool) -> Result<()> {
        self.put(id, Link { is_enabled, ..self.get(id)? })
    }

    /// Sets what a link costs to a finite number from 0 up.
    pub fn set_cost(&mut self, id: i64, cost: f64) -> Result<()> {
        self.put(id, Link { cost, ..self.get(id)? })
    }

    /// Sets the [kind](Link::kind) of a link.
    pub fn set_kind(&mut self, id: i64, kind: u8) -> Result<()> {
        self.put(id, Link { kind, grabs_ladder: false, ..self.get(id)? })
    }

    /// Removes a link.
    pub fn remove(&mut self, id: i64) -> Result<()> {
        self.get(id)?;
        self.edit().by_id.remove(&id);
        Ok(())
    }

    pub(crate) fn add(&mut self, link: Link) -> Result<i64> {
        let id = self.last_id().checked_add(1).ok_or(Error::TooManyLinks)?;
        self.put(id, link).map(|()| id)
    }

    pub(crate) fn last_id(&self) -> i64 {
        self.0.as_ref().map_or(0, |table| table.last_id)
    }

    /// An empty set of links whose next id follows `last_id`.
    pub(crate) fn after(last_id: i64) -> Self {
        Self((last_id > 0).then(|| Arc::new(Table { last_id, ..Table::default() })))
    }

    pub(crate) fn put(&mut self, id: i64, link: Link) -> Result<()> {
        let cost = super::check_kind(link.kind).and(check_finite_cost(link.cost))?;
        let count = self.0.as_ref().map_or(0, |table| table.by_id.len());
        if id > i32::MAX.into() || count >= Self::MAX_COUNT && self.get(id).is_err() {
            return Err(Error::TooManyLinks);
        }
        let table = self.edit();
        table.by_id.insert(id, Link { cost, ..link });
        table.last_id = table.last_id.max(id);
        Ok(())
    }

    pub(crate) fn retain(&mut self, keep: impl Fn(&Link) -> bool) {
        if self.0.is_some() {
            self.edit().by_id.retain(|_, link| keep(link));
        }
    }

    fn edit(&mut self) -> &mut Table {
        let table = Arc::make_mut(self.0.get_or_insert_default());
        table.directed = Default::default();
        table
    }

    pub(crate) fn is_copy_of(&self, other: &Self) -> bool {
        self.0.as_ref().map(Arc::as_ptr) == other.0.as_ref().map(Arc::as_ptr)
    }

    #[inline]
    pub(crate) fn directed(&self) -> &[DirectedLink] {
        self.directed_by(false)
    }

    #[inline]
    fn directed_by(&self, by_end: bool) -> &[DirectedLink] {
        self.0.as_ref().map_or(&[], |table| {
            table.directed[usize::from(by_end)].get_or_init(|| self.list_directed(by_end))
        })
    }

    /// The links that start in a region of a floor, or that end there if `by_end` is set.
    #[inline]
    pub(crate) fn directed_at(
        &self,
        floor: i32,
        region: Region,
        by_end: bool,
    ) -> impl Iterator<Item = &DirectedLink> {
        let all = self.directed_by(by_end);
        let bands = region.y >> BAND_BITS..((region.y + region.height - 1) >> BAND_BITS) + 1;
        let in_bands = bands.take_while(|_| !all.is_empty()).flat_map(move |band| {
            let is_before = move |link: &DirectedLink, x| link.key(by_end) < (floor, band, x);
            let rest = &all[all.partition_point(|link| is_before(link, region.x))..];
            rest.iter().take_while(move |link| is_before(link, region.x + region.width))
        });
        in_bands.filter(move |link| region.contains(link.end(by_end).cell))
    }

    fn list_directed(&self, by_end: bool) -> Arc<[DirectedLink]> {
        let mut directed = Vec::new();
        for (id, Link { from, to, cost, is_one_way, kind, grabs_ladder, .. }) in
            self.iter().filter(|(_, link)| link.is_enabled)
        {
            let link = DirectedLink { from, to, cost, id, kind, grabs_ladder };
            directed.push(link);
            directed.extend((!is_one_way).then_some(DirectedLink { from: to, to: from, ..link }));
        }
        directed.sort_by_key(|link| link.key(by_end));
        directed.into()
    }
}

#[test]
fn the_last_id_fits_in_a_packed_int32_array() {
    let (most, end) = (i64::from(i32::MAX), Place::default());
    let mut links = Links::after(most - 1);
    assert_eq!(links.add(Link::new(end, end, 1.0)), Ok(most));
    assert_eq!(links.add(Link::new(end, end, 1.0)), Err(Error::TooManyLinks));
    assert_eq!(links.iter().map(|(id, _)| id).collect::<Vec<_>>(), [most]);
}
