//! Maps as floors.

use smallvec::SmallVec;

use crate::geometry::{LocalPlace, Place};
use crate::{Error, Link, Links, Map, Result};

/// Maps as floors, joined by links. A clone is a snapshot.
///
/// Every query is to be had here. To ask one of a single map, use `World::from(map)`.
#[derive(Clone, Default)]
pub struct World {
    floors: SmallVec<[Map; 1]>,
    links: Links,
}

impl From<Map> for World {
    #[inline]
    fn from(map: Map) -> Self {
        Self { floors: SmallVec::from_buf([map]), links: Links::default() }
    }
}

impl World {
    /// The most floors that a world can have.
    pub const MAX_FLOORS: usize = crate::base::limits::FLOORS;

    /// Floors are numbered from 0. A link is passed over while one of its ends does not exist.
    pub fn new(floors: impl IntoIterator<Item = Map>, links: Links) -> Result<Self> {
        let floors: SmallVec<_> = floors.into_iter().collect();
        if floors.len() > Self::MAX_FLOORS {
            return Err(Error::TooManyFloors(floors.len()));
        }
        Ok(Self { floors, links })
    }

    /// Its floors.
    #[inline]
    pub fn floors(&self) -> &[Map] {
        &self.floors
    }

    /// One of them.
    #[inline]
    pub fn floor(&self, floor: i32) -> Result<&Map> {
        self.floors
            .get(floor as usize)
            .ok_or(Error::NoSuchFloor { floor: floor.into(), count: self.floors.len() })
    }

    /// The same, to edit.
    pub fn floor_mut(&mut self, floor: i32) -> Result<&mut Map> {
        self.floor(floor)?;
        Ok(&mut self.floors[floor as usize])
    }

    /// Its own links, without those of its floors.
    #[inline]
    pub fn links(&self) -> &Links {
        &self.links
    }

    /// The same, to edit.
    pub fn links_mut(&mut self) -> &mut Links {
        &mut self.links
    }

    /// Adds a link between two of its cells, and gives its id.
    pub fn add_link(&mut self, link: Link) -> Result<i64> {
        self.check_ends(&link)?;
        self.links.add(link)
    }

    /// Whether it or any floor has a link that is switched on.
    #[inline]
    pub(crate) fn has_links(&self) -> bool {
        self.floors
            .iter()
            .map(Map::links)
            .chain([&self.links])
            .any(|links| !links.directed().is_empty())
    }

    /// A quick test that, if true, shows two worlds to be the same.
    #[inline]
    pub(crate) fn is_copy_of(&self, other: &Self) -> bool {
        let is_same = |(own, other): (&Map, &Map)| std::ptr::eq(own.state(), other.state());
        self.floors.len() == other.floors.len()
            && self.links.is_copy_of(&other.links)
            && self.floors.iter().zip(&other.floors).all(is_same)
    }

    pub(crate) fn locate(&self, place: Place) -> Result<LocalPlace> {
        Ok(LocalPlace {
            cell: self.floor(place.floor)?.region().to_local(place.cell)?,
            floor: place.floor as usize,
        })
    }

    pub(crate) fn check_ends(&self, link: &Link) -> Result<()> {
        [link.from, link.to]
            .into_iter()
            .try_for_each(|end| self.floor(end.floor)?.region().to_local(end.cell).map(drop))
    }
}
