#![no_main]

use fast_grid::{Legend, Map, Tile};
use fast_grid_fuzz::exercise;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let legends = [Legend::new(), Legend::from([(' ', Tile::OPEN), ('é', Tile::SOLID)])];
    let maps = legends.iter().map(|legend| Map::from_text(text, legend)).chain([Map::from_moving_ai(text)]);
    maps.flatten().for_each(|map| exercise(&map));
});
