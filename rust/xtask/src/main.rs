//! `cargo xtask`: builds, tests, benchmarks and installs the addon.

mod addon;
mod csharp;
mod engine_api;
mod files;
mod godot;
mod lint;
mod package;
mod pictures;
mod process;
mod project;
mod python;
mod reference;
mod test;

use std::path::PathBuf;
use std::process::Command;

use addon::Profile;
use anyhow::{Context, Result, ensure};
use clap::Parser;
use project::Project;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about)]
enum Task {
    /// Build the addon and open the sample project; with no display, print a path and its timing
    Demo,
    /// Run the linters, the Rust tests and the headless Godot tests
    Test {
        /// Run only the GDScript tests whose `suite.test` name contains this
        filter: Option<String>,
    },
    /// Check that the addon, the samples and the tests use only what Godot 4.3 has
    CheckApi,
    /// Write docs/reference/classes and the C# classes from the help in rust/godot/help
    Reference,
    /// Time the addon beside the engine's class, in an exported release build
    Bench {
        /// A folder of Moving AI `.map` and `.map.scen` files; without it, maps are generated
        #[arg(long, value_name = "DIR")]
        maps: Option<PathBuf>,
        /// Queries on each map
        #[arg(long, default_value_t = 40, value_parser = clap::value_parser!(u32).range(1..=10_000))]
        trips: u32,
        /// Run only the jobs whose name contains this text, or one of several separated by commas
        #[arg(long, value_name = "TEXT")]
        only: Option<String>,
    },
    /// Remake the manual's pictures from the sample project; needs FFmpeg, and a display or Xvfb
    Pictures,
    /// Build the addon in release and put it in a Godot project
    Install {
        /// The folder that holds `project.godot`
        project_dir: PathBuf,
    },
    /// Build the addon for every platform, and zip it as the Asset Library wants it
    Package {
        /// The folder that the zip goes in
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
        /// Build only these, such as `linux.x86_64,windows,web`
        #[arg(long, value_name = "NAMES", value_delimiter = ',')]
        targets: Vec<String>,
    },
    /// Check the libraries of a zip, unpack it into an empty project, and import, run and export that
    CheckPackage {
        /// What `package` made
        zip: PathBuf,
    },
    /// Run the core's tests for Windows under Wine, and for Linux arm64 and arm32 under QEMU
    CheckPlatforms {
        /// Test only these, such as `linux.arm32`
        #[arg(long, value_name = "NAMES", value_delimiter = ',')]
        targets: Vec<String>,
    },
    /// Build and run the C# tests; needs the .NET SDK, and $GODOT set to a .NET build of Godot
    CheckCsharp,
    /// Search, edit, save and free maps on many threads, checking each answer and the memory
    Soak {
        #[arg(long, default_value_t = 600)]
        seconds: u32,
    },
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Demo => demo(),
        Task::Test { filter } => test::run(filter.as_deref()),
        Task::CheckApi => engine_api::check().map(|()| println!("Godot 4.3 has it all.")),
        Task::Reference => reference::write().map(|folder| println!("Wrote {}", folder.display())),
        Task::Bench { maps, trips, only } => bench(maps, trips, only),
        Task::Pictures => pictures::run(),
        Task::Package { out, targets } => {
            package::run(&out, &targets).map(|zip| println!("Wrote {}", zip.display()))
        }
        Task::CheckPackage { zip } => {
            package::unpacked(&zip).map(|()| println!("It imports, runs and exports."))
        }
        Task::CheckPlatforms { targets } => package::platforms(&targets),
        Task::CheckCsharp => csharp::check(),
        Task::Soak { seconds } => test::soak(seconds).map(|log| print!("{log}")),
        Task::Install { project_dir } => {
            let folder = addon::install(&project_dir, Profile::Release)?;
            println!("Installed {}", folder.display());
            Ok(())
        }
    }
}

fn demo() -> Result<()> {
    let project = Project::open(files::workspace().join("godot-project"), Profile::Release)?;
    if has_display() {
        return process::run(&mut project.command());
    }
    let run = process::capture(&mut project.headless(), test::TIME_LIMIT)?;
    print!("{}", run.output);
    godot::judge(&run)
}

fn has_display() -> bool {
    !cfg!(target_os = "linux")
        || ["DISPLAY", "WAYLAND_DISPLAY"]
            .iter()
            .any(|name| std::env::var_os(name).is_some_and(|value| !value.is_empty()))
}

fn bench(maps: Option<PathBuf>, trips: u32, only: Option<String>) -> Result<()> {
    let mut arguments =
        vec![format!("trips={trips}"), format!("only={}", only.unwrap_or_default())];
    if let Some(maps) = maps {
        ensure!(
            maps.is_dir(),
            "{} is not a folder; give --maps a folder of .map files",
            maps.display()
        );
        let maps = std::path::absolute(maps)?;
        arguments
            .push(format!("maps={}", maps.to_str().context("the folder's name is not Unicode")?));
    }
    let dump = tempfile::tempdir()?;
    arguments.push(format!("dump={}", dump.path().display()));
    let game = Project::stage(&["tests/bench"], Profile::Release)?.export()?;
    process::run(Command::new(game).args(["--headless", "--no-header", "--"]).args(arguments))?;
    ["beside_pathfinding", "nearest_events"].into_iter().try_for_each(|example| {
        let run = "run --quiet --locked --release --package fast-grid --example";
        process::run(process::cargo(run).arg(example).arg(dump.path()))
    })
}
