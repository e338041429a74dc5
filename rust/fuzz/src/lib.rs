//! What the targets share.

use fast_grid::{Agent, Cell, Map};

/// A body in the envelope of a stored resource, which a fuzzer would never get right by itself.
pub fn sealed(magic: &[u8], version: u16, body: &[u8]) -> Vec<u8> {
    let bytes = [magic, &version.to_le_bytes(), body].concat();
    [&bytes[..], &crc32fast::hash(&bytes).to_le_bytes()].concat()
}

/// A map that was read can be searched, and is the same once written and read again.
pub fn exercise(map: &Map) {
    let region = map.region();
    if i64::from(region.width) * i64::from(region.height) <= 1 << 12 {
        let far = Cell::new(region.x + region.width / 2, region.y + region.height / 2);
        map.find_path(Cell::new(region.x, region.y), far, &Agent::default());
        let bytes = map.to_bytes().unwrap();
        assert_eq!(Map::from_bytes(&bytes).unwrap().to_bytes().unwrap(), bytes);
    }
}
