#![no_main]

use fast_grid::{Links, Map};
use fast_grid_fuzz::{exercise, sealed};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let &[how, width, height, ref rest @ ..] = data else { return };
    let mut body = rest.to_vec();
    if how & 1 == 0 {
        // A small header, and then sections that are compressed here.
        body = [&[how >> 1 & 7, 1, width & 126, height & 126][..], &[0, 0, 128, 63].repeat(4), &[0, how >> 6]].concat();
        for (tag, section) in rest.split(|&byte| byte == 0xFE).filter_map(<[u8]>::split_first) {
            let packed = miniz_oxide::deflate::compress_to_vec(section, 0);
            body.extend([tag & 7, packed.len() as u8 | 128, (packed.len() >> 7) as u8].iter().chain(&packed));
        }
    }
    Map::from_bytes(&sealed(b"FGRD", 2, &body)).iter().for_each(exercise);
    _ = Links::from_bytes(&sealed(b"FGLK", 1, rest));
});
