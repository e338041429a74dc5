//! Saves and loads walls, in the format that `docs/reference/stored-formats.md` describes.

use super::Walls;
use crate::base::file_header::{append, check_end, take, unwrap, wrap};
use crate::{Error, Result};

const MAGIC: [u8; 4] = *b"FGWL";
const VERSION: u16 = 1;

impl Walls {
    /// The walls as bytes, the same on every platform. The graph is not part of them.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut body = Vec::new();
        let count = self.rings.len() as u32;
        append(&mut body, &(self.bounds, self.agent_radius, self.last_id, count))?;
        self.ids().try_for_each(|id| append(&mut body, &(id as i32, self.polygon(id)?)))?;
        Ok(wrap(MAGIC, VERSION, &body))
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote, in this release or an earlier one.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let mut rest = unwrap(MAGIC, VERSION, bytes)?.1;
        let (bounds, radius, last_id, count) = take::<([f32; 4], f32, i32, u32)>(&mut rest)?;
        let (mut walls, mut previous) = (Self { last_id: last_id.max(0), ..Self::default() }, 0);
        walls.set_bounds(bounds).and(walls.set_agent_radius(radius))?;
        for _ in 0..count {
            let (id, polygon) = take::<(i32, Vec<[f32; 2]>)>(&mut rest)?;
            if id <= std::mem::replace(&mut previous, id) || id > last_id {
                return Err(Error::Damaged("its walls are out of order"));
            }
            walls.put(id, &polygon)?;
        }
        check_end(rest).map(|()| walls)
    }
}
