#![no_main]

use fast_grid::Walls;
use fast_grid_fuzz::sealed;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Ok(walls) = Walls::from_bytes(&sealed(b"FGWL", 1, data)) else { return };
    let bytes = walls.to_bytes().unwrap();
    assert_eq!(Walls::from_bytes(&bytes).unwrap().to_bytes().unwrap(), bytes);
    let [x, y, width, height] = walls.bounds();
    let [from, to] = [[x, y], [x + width, y + height]].map(|end| walls.closest_open_point(end).unwrap().unwrap_or(end));
    let searched = walls.find_path(from, to).unwrap().status();
    walls.bake().unwrap();
    assert_eq!(walls.find_path(from, to).unwrap().status(), searched);
});
