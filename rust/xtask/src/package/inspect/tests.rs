//! Gives the inspection the smallest files that each format allows, with one fault at a time.

use super::super::targets::TARGETS;
use super::*;

const IOS_NAME: &str = "@rpath/libfast_grid.ios.dylib";

/// Returns the description of the library, or the reason why it is refused.
fn inspect(target: &str, bytes: &[u8]) -> String {
    let target = TARGETS.iter().find(|it| it.name == target).unwrap();
    check(target, bytes).unwrap_or_else(|error| error.to_string())
}

#[track_caller]
fn expect(target: &str, bytes: &[u8], words: &str) {
    let verdict = inspect(target, bytes);
    assert!(verdict.contains(words), "{verdict}");
}

fn words(values: &[u32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn padded(bytes: &[u8], length: usize) -> Vec<u8> {
    [bytes, &vec![0; length - bytes.len()]].concat()
}

/// A Mach-O library for arm64, with one section, one export and one dependency.
fn mach_o(name: &str, platform: u32, padding: u32, export: &str, dependency: &str) -> Vec<u8> {
    const COMMANDS: u32 = 2 * 88 + 24 + 152 + 16;
    let library = |kind, name: &str| [words(&[kind, 88, 24, 0, 0, 0]), padded(name.as_bytes(), 64)];
    let section = 32 + COMMANDS + padding;
    let trie =
        [&[0, 1, b'_'], export.as_bytes(), &[0, export.len() as u8 + 5, 2, 0, 0, 0]].concat();
    let parts = [
        words(&[0xfeed_facf, cputype::CPU_TYPE_ARM64, 0, 6, 5, COMMANDS, 0, 0]),
        library(load_command::LC_ID_DYLIB, name).concat(),
        library(load_command::LC_LOAD_DYLIB, dependency).concat(),
        words(&[load_command::LC_BUILD_VERSION, 24, platform, 0, 0, 0]),
        padded(&words(&[load_command::LC_SEGMENT_64, 152]), 64),
        padded(&words(&[1]), 8 + 48),
        padded(&words(&[section]), 32),
        words(&[load_command::LC_DYLD_EXPORTS_TRIE, 16, section, trie.len() as u32]),
    ];
    [padded(&parts.concat(), section as usize), trie].concat()
}

#[test]
fn a_library_for_apple_needs_its_install_name_and_room_for_a_signature() {
    let (ios, macos) = (load_command::PLATFORM_IOS, load_command::PLATFORM_MACOS);
    let system = "/usr/lib/libSystem.B.dylib";
    expect("ios", &mach_o(IOS_NAME, ios, 256, ENTRY, system), "for aarch64; needs /usr/lib/");
    expect("ios", &mach_o(IOS_NAME, ios, 8, ENTRY, system), "only 8 bytes of room");
    expect("ios", &mach_o("/build/a.dylib", ios, 256, ENTRY, system), "its install name is");
    expect("ios", &mach_o(IOS_NAME, macos, 256, ENTRY, system), "another of Apple's systems");
    expect("ios", &mach_o(IOS_NAME, ios, 256, "main", system), "does not export");
    expect("ios", &mach_o(IOS_NAME, ios, 256, ENTRY, "/opt/a.dylib"), "players may not have");
    let half = mach_o("@rpath/libfast_grid.macos.dylib", macos, 256, ENTRY, system);
    expect("macos", &half, "it has code for [\"aarch64\"] instead of");
}

/// An ELF library for arm64, with one segment and no symbols.
fn elf(page: u32) -> Vec<u8> {
    let kind = u32::from(elf::header::ET_DYN) | u32::from(elf::header::EM_AARCH64) << 16;
    let header = words(&[kind, 1, 0, 0, 64, 0, 0, 0, 0, 64 | 56 << 16, 1, 0]);
    let segment = padded(&words(&[elf::program_header::PT_LOAD]), 48);
    [padded(b"\x7fELF\x02\x01\x01", 16), header, segment, words(&[page, 0])].concat()
}

#[test]
fn a_library_for_android_needs_large_pages_and_the_right_processor() {
    expect("android.arm64", &elf(4096), "not aligned for 16 KB pages");
    expect("android.arm32", &elf(16384), "instead of [\"armv7\"]");
    expect("android.arm64", &elf(16384), "does not export");
}

/// A side module that imports its memory and one function.
fn wasm(is_shared: bool, import: &str, exports: &[&str]) -> Vec<u8> {
    let sized = |bytes: &[u8]| [&[bytes.len() as u8], bytes].concat();
    let memory = [sized(b"env"), sized(b"memory"), vec![2, if is_shared { 3 } else { 1 }, 1, 1]];
    let function = [sized(b"env"), sized(import.as_bytes()), vec![0, 0]];
    let entries = exports.iter().flat_map(|name| [sized(name.as_bytes()), vec![0, 0]].concat());
    let sections = [
        (0, sized(b"dylink.0")),
        (2, [vec![2], memory.concat(), function.concat()].concat()),
        (7, [exports.len() as u8].into_iter().chain(entries).collect()),
    ];
    let sections = sections.map(|(id, body)| [vec![id], sized(&body)].concat());
    [b"\0asm\x01\0\0\0".to_vec(), sections.concat()].concat()
}

#[test]
fn a_library_for_the_web_must_suit_its_kind_of_export() {
    let exports = [ENTRY, "__wasm_apply_data_relocs", "_emscripten_tls_init"];
    expect("web.threads", &wasm(true, "malloc", &exports), "needs no other library");
    expect("web.nothreads", &wasm(false, "malloc", &exports[..2]), "needs no other library");
    expect("web.nothreads", &wasm(true, "malloc", &exports), "share its memory");
    expect("web.threads", &wasm(false, "malloc", &exports), "share its memory");
    expect("web.threads", &wasm(true, "malloc", &exports[..2]), "_emscripten_tls_init");
    expect("web.threads", &wasm(true, "_Unwind_Resume", &exports), "it needs _Unwind_Resume");
}
