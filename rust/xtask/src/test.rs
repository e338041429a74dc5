//! The whole test run, and its count.

use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use crate::addon::Profile;
use crate::project::{Project, check};
use crate::{engine_api, godot, lint, process, reference};

pub const TIME_LIMIT: Duration = Duration::from_secs(600);

#[derive(Default)]
struct Tally {
    passed: u32,
    failed: u32,
}

pub fn run(filter: Option<&str>) -> Result<()> {
    let mut tally = Tally::default();
    if filter.is_none() {
        tally.step("rustfmt", lint::rustfmt());
        tally.step("clippy", lint::clippy());
        tally.step("the binding compiles in double precision", lint::double_precision());
        tally.step("gdlint", lint::gdlint());
        tally.step("only what Godot 4.3 has is used", engine_api::check());
        let rust = rust_tests(&mut tally);
        tally.step("the Rust tests", rust);
    }
    let project = Project::stage(&["godot-project", "tests/suites"], Profile::Debug);
    let suites = project.and_then(|project| {
        let outcome = suites(&project, filter.unwrap_or("test_"), &mut tally);
        if filter.is_none() {
            canaries(&project, &mut tally);
            tally.step("an engine with another layout of Variants", other_layout(&project));
            let quitting = run_suites(&project, &["test_", "res://at_exit"], TIME_LIMIT / 10);
            tally.step(
                "quitting with work in flight",
                quitting.and_then(|(output, verdict)| verdict.context(output)),
            );
            let reloading = check(project.headless().args(["--script", "res://reload/reload.gd"]));
            tally.step(
                "reloading with work in flight",
                reloading.and_then(|log| {
                    expect_quiet(&log).and(expect(&log, "It works after 3 reloads."))
                }),
            );
            tally.step("the help and the class reference", reference::check(&project));
            tally.step("a @tool script, tiles and help in the editor", editor_script(&project));
        }
        outcome
    });
    tally.step("the GDScript suites", suites);
    if filter.is_none() {
        tally.step("the sample project: types, a run and an exported release build", sample());
        tally.step("the samples in the manual", manual());
        tally.step("a short soak", soak(3).map(drop));
        tally.step("the benchmark, for its answers alone", benchmark());
    }
    println!("{} passed, {} failed", tally.passed, tally.failed);
    if tally.failed > 0 {
        std::process::exit(1);
    }
    Ok(())
}

impl Tally {
    fn step(&mut self, name: &str, outcome: Result<()>) {
        match outcome {
            Ok(()) => {
                println!("ok   {name}");
                self.passed += 1;
            }
            Err(error) => {
                println!("FAIL {name}: {error:#}");
                self.failed += 1;
            }
        }
    }

    fn count_lines(&mut self, output: &str, passed: fn(&str) -> bool, failed: fn(&str) -> bool) {
        for line in output.lines().filter(|line| passed(line) || failed(line)) {
            println!("{line}");
            *if passed(line) { &mut self.passed } else { &mut self.failed } += 1;
        }
    }
}

fn rust_tests(tally: &mut Tally) -> Result<()> {
    let command =
        &mut process::cargo("test --locked --no-fail-fast --package fast-grid --package xtask");
    let run = process::capture(command, 3 * TIME_LIMIT)?;
    tally.count_lines(
        &run.output,
        |line| line.ends_with("... ok"),
        |line| line.ends_with("... FAILED"),
    );
    ensure!(run.status.is_some_and(|status| status.success()), "cargo printed:\n{}", run.output);
    Ok(())
}

/// The runner takes a filter on names, and optionally a folder.
fn run_suites(
    project: &Project,
    arguments: &[&str],
    limit: Duration,
) -> Result<(String, Result<()>)> {
    let run = process::capture(
        project.headless().args(["--script", "res://run.gd", "--"]).args(arguments),
        limit,
    )?;
    let verdict = godot::judge(&run).and_then(|()| {
        ensure!(
            run.output.lines().any(|line| line == "finished"),
            "Godot quit before the last test"
        );
        Ok(())
    });
    Ok((run.output, verdict))
}

fn suites(project: &Project, filter: &str, tally: &mut Tally) -> Result<()> {
    let (output, verdict) = run_suites(project, &[filter], TIME_LIMIT)?;
    tally.count_lines(&output, |line| line.starts_with("ok   "), |line| line.starts_with("FAIL "));
    // Tests provoke errors by the thousand, so only the end of the log is of use.
    let tail: Vec<_> = output.lines().rev().take(40).collect();
    verdict.with_context(|| {
        format!("the log ends:\n{}\n", tail.into_iter().rev().collect::<Vec<_>>().join("\n"))
    })
}

/// Runs tests that are broken on purpose, to show that each kind of breakage fails a run.
fn canaries(project: &Project, tally: &mut Tally) {
    let kinds = [
        "is_wrong",
        "checks_nothing",
        "logs_an_error",
        "has_a_script_error",
        "leaks",
        "quits",
        "crashes",
        "hangs",
    ];
    for kind in kinds {
        let limit = if kind == "hangs" { Duration::from_secs(10) } else { TIME_LIMIT };
        let outcome =
            run_suites(project, &[kind, "res://canaries"], limit).and_then(|(output, verdict)| {
                ensure!(
                    output.contains(&format!("run  broken.test_that_{kind}")),
                    "it never began:\n{output}"
                );
                match verdict {
                    Ok(()) => bail!("the run passed"),
                    Err(_) => Ok(()),
                }
            });
        tally.step(&format!("a test that {} fails the run", kind.replace('_', " ")), outcome);
    }
}

/// Runs some suites with the calls that the addon falls back on. Only a debug build has this switch.
fn other_layout(project: &Project) -> Result<()> {
    let mut command = project.headless();
    command.args(["--script", "res://run.gd", "--", "test_", "res://drop_in", "res://map"]);
    let output = check(command.env("FAST_GRID_UNKNOWN_LAYOUT", "1"))?;
    expect(&output, "stores values in an unknown way").and(expect(&output, "\nfinished"))
}

fn editor_script(project: &Project) -> Result<()> {
    // A first run lets the editor build its own help. Until it has, it shows no extension's, and
    // opening a page can crash the thread that is still reading the project's scripts.
    check(project.headless().args(["--editor", "--quit-after", "600"]))?;
    let output = check(project.headless().args([
        "--editor",
        "--quit-after",
        "3000",
        "res://in_editor/tool.tscn",
    ]))?;
    [
        "in the editor: true, [(0, 0), (1, 1), (2, 0)], overrides ran: true",
        "tiles: false, then true, with the script <null>",
        "preview: 1 when selected, then 0",
        "help is lacking for [] of many classes",
    ]
    .into_iter()
    .try_for_each(|line| expect(&output, line))
}

/// Runs every sample of GDScript in the manual and in the editor's help.
fn manual() -> Result<()> {
    let project = Project::stage(&["tests/manual"], Profile::Debug)?;
    let output =
        check(project.headless().args(["--fixed-fps", "60", "--"]).arg(crate::files::workspace()))?;
    expect_quiet(&output).and(expect(&output, "Every sample ran."))
}

fn sample() -> Result<()> {
    const PROOF: &str = "The paths are identical.";
    let project = Project::stage(&["godot-project"], Profile::Release)?;
    lint::types(&project)?;
    expect(&check(&mut project.headless())?, PROOF)?;
    let output = check(Command::new(project.export()?).arg("--headless"))?;
    expect_quiet(&output)?;
    expect(&output, PROOF)
}

pub fn soak(seconds: u32) -> Result<String> {
    let project = Project::stage(&["tests/soak"], Profile::Release)?;
    let run = process::capture(
        project.headless().args(["--", &seconds.to_string()]),
        TIME_LIMIT + Duration::from_secs(seconds.into()),
    )?;
    godot::judge(&run).with_context(|| run.output.clone())?;
    expect_quiet(&run.output)
        .and(expect(&run.output, "Every answer was right."))
        .map(|()| run.output)
}

fn benchmark() -> Result<()> {
    let project = Project::stage(&["tests/bench"], Profile::Release)?;
    expect(&check(project.headless().args(["--", "trips=2", "shrink=8"]))?, "All answers agreed.")
}

pub fn expect_quiet(output: &str) -> Result<()> {
    // Debian's template logs this of every container as it quits, with or without the addon.
    let complaints = output.replace("ERROR: Attempt to disconnect a nonexistent connection", "");
    ensure!(
        !complaints.contains("WARNING") && !complaints.contains("ERROR"),
        "Godot complained:\n{output}"
    );
    Ok(())
}

fn expect(output: &str, text: &str) -> Result<()> {
    ensure!(output.contains(text), "{text:?} is not in:\n{output}");
    Ok(())
}
