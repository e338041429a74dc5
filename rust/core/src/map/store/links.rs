//! The stored format of links. It is a part of a stored map, and all that a world stores itself.

use crate::base::file_header::{append, check_end, take, unwrap, wrap};
use crate::{Error, Link, Links, Place, Result};

const MAGIC: [u8; 4] = *b"FGLK";
/// Version 2 adds the kinds, and is written only if a link has one.
const VERSION: u16 = 2;

/// The bit of a stored kind that marks a jump onto a ladder.
const GRABS_LADDER: u8 = 1 << 7;

/// An id, two ends, a cost, and whether it is one-way and enabled.
type Stored = (i64, [[i32; 3]; 2], f64, bool, bool);

impl Links {
    /// The links as bytes, the same on every platform.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let (mut body, kinds) = (Vec::new(), self.kinds());
        let has_kinds = kinds.iter().any(|&kind| kind != 0);
        if has_kinds {
            append(&mut body, &&kinds[..])?;
        }
        self.write(&mut body)?;
        Ok(wrap(MAGIC, if has_kinds { VERSION } else { 1 }, &body))
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote, in this release or an earlier one.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (version, mut body) = unwrap(MAGIC, VERSION, bytes)?;
        let kinds = (version > 1).then(|| take::<&[u8]>(&mut body)).transpose()?;
        Self::read(body, kinds)
    }

    /// The kind of each link, oldest first.
    pub(super) fn kinds(&self) -> Vec<u8> {
        self.iter()
            .map(|(_, link)| link.kind | if link.grabs_ladder { GRABS_LADDER } else { 0 })
            .collect()
    }

    pub(super) fn write(&self, bytes: &mut Vec<u8>) -> Result<()> {
        append(bytes, &(self.last_id(), self.iter().count() as u32))?;
        self.iter().try_for_each(|(id, link)| {
            let ends = [link.from, link.to].map(|end| [end.cell.x, end.cell.y, end.floor]);
            append(bytes, &(id, ends, link.cost, link.is_one_way, link.is_enabled))
        })
    }

    pub(super) fn read(mut bytes: &[u8], kinds: Option<&[u8]>) -> Result<Self> {
        let (last_id, count) = take::<(i64, u32)>(&mut bytes)?;
        let (mut links, mut previous) = (Self::after(last_id), 0);
        if kinds.is_some_and(|kinds| kinds.len() != count as usize) {
            return Err(Error::Damaged("its links and their kinds differ in number"));
        }
        for index in 0..count as usize {
            let byte = kinds.map_or(0, |kinds| kinds[index]);
            let (kind, grabs_ladder) = (byte & !GRABS_LADDER, byte & GRABS_LADDER != 0);
            let (id, ends, cost, is_one_way, is_enabled) = take::<Stored>(&mut bytes)?;
            if id <= std::mem::replace(&mut previous, id) || id > last_id {
                return Err(Error::Damaged("its links are out of order"));
            }
            let [from, to] = ends.map(|[x, y, floor]| Place::new(x, y, floor));
            links.put(id, Link { from, to, cost, is_one_way, is_enabled, kind, grabs_ladder })?;
        }
        check_end(bytes).map(|()| links)
    }
}
