//! Reads and writes the parts that all stored data has: a magic number, a version and a checksum.

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

pub(crate) const MISFIT: Error = Error::Damaged("its cells do not fit its region");

pub(crate) fn wrap(magic: [u8; 4], version: u16, body: &[u8]) -> Vec<u8> {
    let mut bytes = [&magic[..], &version.to_le_bytes(), body].concat();
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// Checks the header and the checksum, and returns the version and the body.
pub(crate) fn unwrap(magic: [u8; 4], known: u16, bytes: &[u8]) -> Result<(u16, &[u8])> {
    const CUT_SHORT: Error = Error::Damaged("it is cut short");
    let rest = bytes.strip_prefix(&magic).ok_or(if magic.starts_with(bytes) {
        CUT_SHORT
    } else {
        Error::NotAMap
    })?;
    let (version, rest) = rest.split_first_chunk().ok_or(CUT_SHORT)?;
    let (body, checksum) = rest.split_last_chunk().ok_or(CUT_SHORT)?;
    let is_intact = || crc32fast::hash(&bytes[..bytes.len() - 4]) == u32::from_le_bytes(*checksum);
    match u16::from_le_bytes(*version) {
        found if found > known => Err(Error::NewerFormat { found, known }),
        version @ 1.. if is_intact() => Ok((version, body)),
        _ => Err(Error::Damaged("its checksum is wrong, so it was cut short or altered")),
    }
}

pub(crate) fn append(bytes: &mut Vec<u8>, value: &impl Serialize) -> Result<()> {
    *bytes = postcard::to_extend(value, std::mem::take(bytes)).map_err(|_| Error::OutOfMemory)?;
    Ok(())
}

pub(crate) fn take<'a, T: Deserialize<'a>>(bytes: &mut &'a [u8]) -> Result<T> {
    let value;
    (value, *bytes) = postcard::take_from_bytes(bytes)
        .map_err(|_| Error::Damaged("it ends in the middle of a value"))?;
    Ok(value)
}

pub(crate) fn check_end(rest: &[u8]) -> Result<()> {
    if rest.is_empty() { Ok(()) } else { Err(Error::Damaged("it goes on past its end")) }
}

/// Decompresses data. Memory grows with the real output, because a damaged header could claim any
/// size.
pub(crate) fn inflate(deflated: &[u8], max_bytes: usize) -> Result<Vec<u8>> {
    miniz_oxide::inflate::decompress_to_vec_with_limit(deflated, max_bytes).map_err(|_| MISFIT)
}
