//! A world: several maps as floors, joined by links.

use smallvec::SmallVec;

use crate::geometry::{LocalPlace, Place};
use crate::{Error, Link, Links, Map, Result};

/// Maps as floors, joined by links. A clone is a snapshot.
///
/// A world offers every query. To run one on a single map, use `World::from(map)`.
///
/// ```
/// use fast_grid::{Link, Links, Map, Place, Region, World};
/// let floor = Map::new(Region::new(0, 0, 8, 8))?;
/// let mut world = World::new([floor.clone(), floor], Links::default())?;
/// let stairs = world.add_link(Link::new(Place::new(0, 0, 0), Place::new(0, 0, 1), 2.0))?;
/// assert_eq!(world.links().get(stairs)?.cost, 2.0);
/// # Ok::<(), fast_grid::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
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

    /// Creates a world whose floors are numbered from 0. A link is ignored while one of its ends
    /// does not exist.
    pub fn new(floors: impl IntoIterator<Item = Map>, links: Links) -> Result<Self> {
        let floors: SmallVec<_> = floors.into_iter().collect();
        if floors.len() > Self::MAX_FLOORS {
            return Err(Error::TooManyFloors(floors.len()));
        }
        Ok(Self { floors, links })
    }

    /// The world's floors.
    #[inline]
    pub fn floors(&self) -> &[Map] {
        &self.floors
    }

    /// The floor with this number.
    #[inline]
    pub fn floor(&self, floor: i32) -> Result<&Map> {
        self.floors
            .get(floor as usize)
            .ok_or(Error::NoSuchFloor { floor: floor.into(), count: self.floors.len() })
    }

    /// The floor with this number, for editing.
    pub fn floor_mut(&mut self, floor: i32) -> Result<&mut Map> {
        self.floor(floor)?;
        Ok(&mut self.floors[floor as usize])
    }

    /// The world's own links, without those of its floors.
    #[inline]
    pub fn links(&self) -> &Links {
        &self.links
    }

    /// The world's own links, for editing.
    pub fn links_mut(&mut self) -> &mut Links {
        &mut self.links
    }

    /// Adds a link between two places of the world, and returns its id.
    pub fn add_link(&mut self, link: Link) -> Result<i64> {
        self.check_ends(&link)?;
        self.links.add(link)
    }

    /// Whether the world or any floor has an enabled link.
    #[inline]
    pub(crate) fn has_links(&self) -> bool {
        self.floors
            .iter()
            .map(Map::links)
            .chain([&self.links])
            .any(|links| !links.directed().is_empty())
    }

    /// A fast check of two worlds. True means that they are equal; false proves nothing.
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
        self.locate(link.from).and(self.locate(link.to)).map(drop)
    }
}
