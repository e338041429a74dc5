//! Reads a library, and checks what would stop its platform from loading or signing it.

use anyhow::{Context, Result, bail, ensure};
use goblin::elf::{self, Elf};
use goblin::mach::load_command::{self, CommandVariant};
use goblin::mach::{Mach, MachO, SingleArch, cputype};
use goblin::pe::{self, PE};
use wasmparser::{Parser, Payload, TypeRef};

use super::targets::{GLIBC, System, Target};

const ENTRY: &str = "fast_grid_init";
const ANDROID_PAGE: u64 = 16 * 1024;
/// Room for a signature's load command, and for the longer install name that an iOS export sets.
const HEADER_PADDING: u64 = 256;

/// What every format says about its code for one processor.
struct Image {
    /// The first part of Rust's name for the target.
    processor: &'static str,
    exports: Vec<String>,
    dependencies: Vec<String>,
}

/// Returns a line that describes the library, if it passes.
pub fn library(target: &Target, bytes: &[u8]) -> Result<String> {
    check(target, bytes).with_context(|| format!("{} is not fit to ship", target.library()))
}

fn check(target: &Target, bytes: &[u8]) -> Result<String> {
    let images = match target.system {
        System::Linux | System::Android => vec![read_elf(target, bytes)?],
        System::Windows => vec![read_pe(bytes)?],
        System::MacOs | System::Ios => read_mach(target, bytes)?,
        System::Web { has_threads } => vec![read_wasm(has_threads, bytes)?],
    };
    let mut found: Vec<_> = images.iter().map(|image| image.processor).collect();
    let mut wanted: Vec<_> = target.triples.iter().filter_map(|it| it.split('-').next()).collect();
    found.sort();
    wanted.sort();
    ensure!(found == wanted, "it has code for {found:?} instead of {wanted:?}");
    for image in &images {
        ensure!(image.exports.iter().any(|name| name == ENTRY), "it does not export {ENTRY}");
        for name in &image.dependencies {
            ensure!(is_part_of(target.system, name), "it needs {name}, which players may not have");
        }
    }
    let needs = images[0].dependencies.join(", ");
    let needs = if needs.is_empty() { "no other library" } else { &needs };
    let (name, kilobytes) = (target.library(), bytes.len() / 1000);
    Ok(format!("{name}: {kilobytes} KB for {}; needs {needs}", found.join(" and ")))
}

/// Whether every installation of the system has this library.
fn is_part_of(system: System, library: &str) -> bool {
    let (names, prefix) = match system {
        System::Linux => ("libc.so.6 libm.so.6 libdl.so.2 libpthread.so.0", Some("ld-linux")),
        System::Android => ("libc.so libm.so libdl.so liblog.so", None),
        System::Windows => (
            "kernel32.dll ntdll.dll advapi32.dll bcryptprimitives.dll msvcrt.dll userenv.dll \
             ws2_32.dll",
            Some("api-ms-win-"),
        ),
        System::MacOs | System::Ios => ("", Some("/usr/lib/")),
        System::Web { .. } => ("", None),
    };
    let library = library.to_lowercase();
    names.split(' ').any(|name| name == library) || prefix.is_some_and(|it| library.starts_with(it))
}

fn read_elf(target: &Target, bytes: &[u8]) -> Result<Image> {
    let file = Elf::parse(bytes)?;
    let needs = file.verneed.iter().flat_map(|section| section.iter());
    let versions = needs.flat_map(|need| need.iter().map(|it| it.vna_name).collect::<Vec<_>>());
    for glibc in versions.filter_map(|name| file.dynstrtab.get_at(name)?.strip_prefix("GLIBC_")) {
        let parts =
            |text: &str| text.split('.').map(|it| it.parse().ok()).collect::<Vec<Option<u32>>>();
        ensure!(target.system == System::Linux, "it needs glibc, which Android lacks");
        ensure!(
            parts(glibc) <= parts(GLIBC),
            "it needs glibc {glibc}, which is newer than {GLIBC}"
        );
    }
    if target.system == System::Android {
        let mut loads =
            file.program_headers.iter().filter(|it| it.p_type == elf::program_header::PT_LOAD);
        ensure!(loads.all(|it| it.p_align >= ANDROID_PAGE), "it is not aligned for 16 KB pages");
    }
    let defined = file.dynsyms.iter().filter(|symbol| symbol.st_shndx != 0);
    Ok(Image {
        processor: match file.header.e_machine {
            elf::header::EM_X86_64 => "x86_64",
            elf::header::EM_AARCH64 => "aarch64",
            elf::header::EM_ARM => "armv7",
            _ => "another processor",
        },
        exports: owned(defined.filter_map(|symbol| file.dynstrtab.get_at(symbol.st_name))),
        dependencies: owned(file.libraries.iter().copied()),
    })
}

fn read_pe(bytes: &[u8]) -> Result<Image> {
    let file = PE::parse(bytes)?;
    Ok(Image {
        processor: match file.header.coff_header.machine {
            pe::header::COFF_MACHINE_X86_64 => "x86_64",
            pe::header::COFF_MACHINE_ARM64 => "aarch64",
            _ => "another processor",
        },
        exports: owned(file.exports.iter().filter_map(|export| export.name)),
        dependencies: owned(file.libraries.iter().copied()),
    })
}

fn read_mach(target: &Target, bytes: &[u8]) -> Result<Vec<Image>> {
    match Mach::parse(bytes)? {
        Mach::Binary(file) => Ok(vec![read_mach_image(target, &file)?]),
        Mach::Fat(files) => (files.into_iter())
            .map(|file| match file? {
                SingleArch::MachO(file) => read_mach_image(target, &file),
                SingleArch::Archive(_) => bail!("it is a static library"),
            })
            .collect(),
    }
}

fn read_mach_image(target: &Target, file: &MachO) -> Result<Image> {
    let (name, wanted) = (file.name.unwrap_or_default(), format!("@rpath/{}", target.library()));
    ensure!(name == wanted, "its install name is {name:?} instead of {wanted:?}");

    let system = file.load_commands.iter().find_map(|command| match command.command {
        CommandVariant::VersionMinMacosx(_) => Some(System::MacOs),
        CommandVariant::VersionMinIphoneos(_) => Some(System::Ios),
        CommandVariant::BuildVersion(version) => match version.platform {
            load_command::PLATFORM_MACOS => Some(System::MacOs),
            load_command::PLATFORM_IOS => Some(System::Ios),
            _ => None,
        },
        _ => None,
    });
    ensure!(system == Some(target.system), "it is built for another of Apple's systems");

    let header_end =
        goblin::mach::header::SIZEOF_HEADER_64 as u64 + u64::from(file.header.sizeofcmds);
    let offsets = file.segments.sections().flatten().flatten().map(|(section, _)| section.offset);
    let first = offsets.filter(|&offset| offset > 0).min().context("it has no sections")?;
    let padding = u64::from(first).saturating_sub(header_end);
    ensure!(
        padding >= HEADER_PADDING,
        "its header has only {padding} bytes of room for a signature"
    );

    Ok(Image {
        processor: match file.header.cputype {
            cputype::CPU_TYPE_X86_64 => "x86_64",
            cputype::CPU_TYPE_ARM64 => "aarch64",
            _ => "another processor",
        },
        exports: owned(file.exports()?.iter().filter_map(|export| export.name.strip_prefix('_'))),
        // The first entry stands for the library itself.
        dependencies: owned(file.libs.iter().skip(1).copied()),
    })
}

fn read_wasm(has_threads: bool, bytes: &[u8]) -> Result<Image> {
    let mut image = Image { processor: "wasm32", exports: Vec::new(), dependencies: Vec::new() };
    let (mut is_side_module, mut is_shared) = (false, None);
    for payload in Parser::new(0).parse_all(bytes) {
        match payload? {
            Payload::CustomSection(section) => is_side_module |= section.name() == "dylink.0",
            Payload::ExportSection(exports) => {
                for export in exports {
                    image.exports.push(export?.name.to_owned());
                }
            }
            Payload::ImportSection(imports) => {
                for import in imports {
                    let import = import?;
                    // Godot supplies the C library, but no part of Rust and no exceptions.
                    let is_missing = ["_ZN", "_R", "_Unwind_", "__rust", "invoke_"]
                        .iter()
                        .any(|prefix| import.name.starts_with(prefix));
                    match import.ty {
                        TypeRef::Memory(memory) => is_shared = Some(memory.shared),
                        TypeRef::Tag(_) => image.dependencies.push(import.name.to_owned()),
                        _ if is_missing => image.dependencies.push(import.name.to_owned()),
                        _ => {}
                    }
                }
            }
            _ => {}
        }
    }
    ensure!(is_side_module, "it is not a side module");
    ensure!(is_shared == Some(has_threads), "it must share its memory exactly if it has threads");
    let needs = if has_threads {
        &["__wasm_apply_data_relocs", "_emscripten_tls_init"][..]
    } else {
        &["__wasm_apply_data_relocs"]
    };
    for name in needs {
        ensure!(image.exports.iter().any(|export| export == name), "it does not export {name}");
    }
    Ok(image)
}

fn owned<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    names.map(str::to_owned).collect()
}

#[cfg(test)]
mod tests;
