//! Builds `tests/csharp` with the addon's C# classes, and runs it in the .NET build of Godot.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::addon::Profile;
use crate::project::{self, Project};
use crate::{files, godot, process, test};

pub fn check() -> Result<()> {
    let version = project::check(Command::new(godot::editor()?).args(["--headless", "--version"]))?;
    let project_file = project_file(&version)?;
    let project = Project::stage(&["tests/csharp"], Profile::Debug)?;
    let folder = &project.folder;
    ensure!(
        folder.join("addons/fast_grid/csharp/.gdignore").is_file(),
        "the addon lacks csharp/.gdignore, so it would stop the export of a game without C#"
    );
    fs::write(folder.join("Tests.csproj"), project_file)?;

    // The copy shows that moving a game to the addon is only a rename.
    let game = fs::read_to_string(folder.join("AStarGrid2DGame.cs"))?;
    let renamed = game.replace("AStarGrid2D", "FastAStarGrid2D");
    fs::write(folder.join("FastAStarGrid2DGame.cs"), renamed)?;

    let guide = fs::read_to_string(files::workspace().join("docs/guides/csharp.md"))?;
    fs::write(folder.join("Guide.cs"), samples(&guide))?;

    process::run(Command::new("dotnet").args(["build", "Tests.csproj"]).current_dir(folder))?;
    let output = project::check(&mut project.headless())?;
    print!("{output}");
    test::expect_quiet(&output)?;
    let printed = guide.lines().filter_map(|line| Some(line.split_once("// Prints: ")?.1));
    let mut lines = output.lines();
    for expected in printed.chain(["Every C# test passed."]) {
        ensure!(lines.any(|line| line == expected), "Godot did not print {expected:?}");
    }
    Ok(())
}

/// Returns a project file for the Godot whose `--version` is given, with that version's oldest .NET.
fn project_file(output: &str) -> Result<String> {
    let version = output.lines().find(|line| line.contains(".stable.mono")).with_context(|| {
        format!("Godot {} is not a stable .NET build; set $GODOT to one", output.trim())
    })?;
    let numbers = version.split('.').take_while(|part| *part != "stable").chain(["0"]);
    let sdk = numbers.take(3).collect::<Vec<_>>().join(".");
    let framework = if sdk.starts_with("4.3.") { "net6.0" } else { "net8.0" };
    // Writing the documentation file makes the compiler check each link in the comments.
    Ok(format!(
        r#"<Project Sdk="Godot.NET.Sdk/{sdk}">
  <PropertyGroup>
    <TargetFramework>{framework}</TargetFramework>
    <CheckEolTargetFramework>false</CheckEolTargetFramework>
    <EnableDynamicLoading>true</EnableDynamicLoading>
    <GenerateDocumentationFile>true</GenerateDocumentationFile>
    <NoWarn>CS1591</NoWarn>
    <TreatWarningsAsErrors>true</TreatWarningsAsErrors>
  </PropertyGroup>
</Project>
"#
    ))
}

/// Returns C# with each sample of the guide. A class is only compiled, and statements are also run.
fn samples(guide: &str) -> String {
    let blocks = guide.split("```csharp\n").skip(1).filter_map(|rest| rest.split("```").next());
    let (classes, statements): (Vec<_>, Vec<_>) =
        blocks.partition(|block| block.starts_with("public "));
    let statements: String = statements.iter().map(|block| format!("{{\n{block}}}\n")).collect();
    format!(
        "using System.Threading.Tasks;\nusing Godot;\n\n{}\n\
         public partial class Guide : Node\n{{\npublic async Task Run()\n{{\n{statements}}}\n}}\n",
        classes.concat()
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_project_matches_the_version_of_godot() {
        for (version, sdk, framework) in [
            ("4.3.stable.mono.official.77dcf97d8\n", "Sdk/4.3.0\"", "net6.0"),
            ("4.6.3.stable.mono.official.0123abcde\n", "Sdk/4.6.3\"", "net8.0"),
        ] {
            let file = project_file(version).unwrap();
            assert!(file.contains(sdk) && file.contains(framework), "{file}");
        }
        let error = project_file("4.6.3.stable.official.0123abcde\n").unwrap_err();
        assert!(error.to_string().contains("is not a stable .NET build"));
    }
}
