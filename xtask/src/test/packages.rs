//! The published crates: what their packages hold, and the oldest Rust that builds them.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use pqmote_checks::Skipped;
use pqmote_runner::project::{self, build_dir, cargo, pqmote_command, root, run};
use pqmote_runner::setup;

#[derive(Deserialize)]
struct Package {
    name: String,
    version: String,
    /// The registries that it may go to. `None` is any.
    publish: Option<Vec<String>>,
    description: Option<String>,
    keywords: Vec<String>,
    categories: Vec<String>,
    rust_version: Option<String>,
}

/// The members of the workspace in `folder`: the published ones, and the others.
fn members(folder: &Path) -> Result<(Vec<Package>, Vec<Package>)> {
    Ok(project::members::<Package>(folder)?.into_iter().partition(|it| it.publish.is_none()))
}

/// The names of the published crates.
pub fn published() -> Result<Vec<String>> {
    Ok(members(root())?.0.into_iter().map(|package| package.name).collect())
}

/// Packages the published crates of `checkout`, and unpacks each into the folder of its name in
/// `destination`.
pub fn pack_and_unpack(checkout: &Path, destination: &Path) -> Result<()> {
    let (published, others) = members(checkout)?;
    // Verifying would build each crate alone. The caller builds them all once.
    let mut package = cargo("package --quiet --locked --workspace --no-verify");
    package.args(others.iter().flat_map(|other| ["--exclude", &other.name]));
    run(package.current_dir(checkout))?;

    for package in &published {
        let Package { name, version, .. } = package;
        let folder = destination.join(name);
        fs::create_dir_all(&folder)?;
        let archive = project::target_dir().join(format!("package/{name}-{version}.crate"));
        let mut tar = Command::new("tar");
        run(tar.arg("-xmzf").arg(archive).arg("--strip-components=1").current_dir(&folder))?;
        check_contents(package, &folder).with_context(|| format!("in the package {name}"))?;
    }
    Ok(())
}

fn check_contents(package: &Package, folder: &Path) -> Result<()> {
    ensure!(package.description.is_some(), "there is no description");
    ensure!((1..=5).contains(&package.keywords.len()), "there must be one to five keywords");
    ensure!((1..=5).contains(&package.categories.len()), "there must be one to five categories");
    for original in ["LICENSE-APACHE", "LICENSE-MIT", "crates/README.md"] {
        let name = original.trim_start_matches("crates/");
        let copy = fs::read(folder.join(name)).with_context(|| format!("{name} is missing"))?;
        ensure!(copy == fs::read(root().join(original))?, "{name} is not a copy of {original}");
    }
    includes_stay_inside(&folder.canonicalize()?, &folder.join("src"))
}

/// A build would miss those that only tests, docs or other targets read.
fn includes_stay_inside(package: &Path, folder: &Path) -> Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            includes_stay_inside(package, &path)?;
            continue;
        }
        let source = String::from_utf8_lossy(&fs::read(&path)?).into_owned();
        for opening in ["include!(\"", "include_bytes!(\"", "include_str!(\"", "#[path = \""] {
            for name in source.split(opening).skip(1).filter_map(|rest| rest.split('"').next()) {
                ensure!(
                    folder.join(name).canonicalize().is_ok_and(|file| file.starts_with(package)),
                    "{} includes {name}, which is not in it",
                    path.display()
                );
            }
        }
    }
    Ok(())
}

/// Builds the command and every library with the version that they declare as their minimum.
pub fn minimum_rust() -> Result<()> {
    let ((published, _), (_, template)) = (members(root())?, members(&root().join("template"))?);
    let minimum = published[0].rust_version.as_ref().context("there is no `rust-version`")?;
    for Package { name, rust_version, .. } in published.iter().chain(&template) {
        ensure!(rust_version.as_ref() == Some(minimum), "{name} does not declare Rust {minimum}");
    }
    let release = format!("{minimum}.0");
    let workflow = fs::read_to_string(root().join(".github/workflows/test.yml"))?;
    ensure!(
        workflow.contains(&format!("RUSTUP_TOOLCHAIN: {release}\n")),
        "the workflow does not use Rust {release}"
    );

    if project::rust_version()? == release {
        pqmote_command()?;
        // The step "targets" has checked this one's dependencies already.
        let mut check = cargo("check --quiet --locked --package pqmote --all-features");
        run(setup::for_target(&mut check, "thumbv7em-none-eabihf")?)?;
    } else if setup::toolchain(&release) {
        let mut check = project::command("rustup");
        check.args(["run", &release, "cargo", "check", "--quiet", "--locked", "--all-features"]);
        check.args(published.iter().flat_map(|package| ["--package", &package.name]));
        check.env("CARGO_TARGET_DIR", build_dir("minimum-rust")?).env_remove("RUSTC");
        run(check.current_dir(root()))?;
    } else {
        bail!(Skipped("this compiler is not the minimum version, and rustup did not supply that"));
    }
    println!("The published crates compile with Rust {release}");
    Ok(())
}
