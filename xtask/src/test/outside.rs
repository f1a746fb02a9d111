//! A new user's way, outside the checkout: `docs/getting-started.md`, from a git URL and from the
//! packages.

use std::path::PathBuf;
use std::process::Command;
use std::time::UNIX_EPOCH;
use std::{env, fs, iter};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use super::manual::{Page, Session};
use super::packages;
use crate::report::page::read;
use pqmote_runner::project::{self, build_dir, cargo, pqmote_command, root, run};
use pqmote_runner::setup;

pub const GUIDE: &str = "docs/getting-started.md";

/// The targets of the template and the examples, and their emulators.
pub(super) const TARGETS: [(&str, &str); 2] = [
    ("thumbv7em-none-eabihf", "qemu-system-arm"),
    ("riscv32imac-unknown-none-elf", "qemu-system-riscv32"),
];

/// The command is installed without optimisation, over the dependencies that are built already.
const PRELUDE: &str = r#"
cargo() {
    case $1 in
    install) command cargo "$@" --debug --target-dir "$BUILT" \
        --config "$PROFILES" --config "$OVERRIDES";;
    *) command cargo "$@";;
    esac
}
"#;

/// The template verifies with the README's snippet, and its own README has the guide's commands.
pub fn template_matches_the_manual() -> Result<()> {
    let first = |page: &str, kind: &str| -> Result<String> {
        let block = Page::parse(page, &read(page)?).blocks.into_iter().find(|it| it.kind == kind);
        Ok(block.with_context(|| format!("{page} has no `{kind}` block"))?.text)
    };
    let snippet = first("README.md", "rust")?;
    for copy in ["template/src/main.rs", "crates/README.md", GUIDE] {
        ensure!(read(copy)?.contains(&snippet), "{copy} lacks the README's snippet");
    }
    let rest = read("template/src/main.rs")?.replace(&snippet, "");
    ensure!(!rest.contains("pqmote::"), "the template uses more of pqmote than the snippet");
    let guide = read(GUIDE)?;
    for command in first("template/README.md", "sh")?.lines() {
        ensure!(guide.lines().any(|line| line == command), "{GUIDE} lacks `{command}`");
    }
    Ok(())
}

pub fn from_a_git_url() -> Result<()> {
    let home = Home::new()?;
    home.follow(&read(GUIDE)?, "")?;
    // Only this copy of the template has a key and an image, without which it does not compile.
    setup::component("clippy", "clippy")?;
    for (target, _) in TARGETS {
        let mut clippy = cargo(&format!("clippy --quiet --target {target} -- --deny warnings"));
        clippy.env("CARGO_TARGET_DIR", build_dir("template")?);
        run(clippy.current_dir(home.path("verifier")))?;
    }
    println!("{GUIDE} does as it says");
    Ok(())
}

pub fn from_the_packages() -> Result<()> {
    let home = Home::new()?;
    packages::pack_and_unpack(&home.path("pqmote"), &home.path("packages"))?;
    // Nothing can come from the sources now.
    fs::remove_dir_all(home.path("pqmote/crates"))?;
    fs::remove_dir_all(home.path("pqmote/.git"))?;

    let names = packages::published()?;
    let patch = |name: &String| format!("{name}.path = 'packages/{name}'\n");
    let patches = format!("[patch.crates-io]\n{}", names.iter().map(patch).collect::<String>());
    let page = read(GUIDE)?
        .replace(r#"--git "$repository" pqmote-cli"#, "--path ../packages/pqmote-cli")
        .replace(r#"--git "$repository""#, "--path ../packages/pqmote");
    home.follow(&page, &patches)?;

    // The command and the template need only half of the crates.
    let mut check = cargo("check --quiet --all-features --config");
    check.arg(home.path("profiles.toml")).current_dir(home.path("packages/pqmote"));
    run(setup::for_target(&mut check, TARGETS[0].0)?)?;
    println!("{GUIDE} does as it says with the {} packages", names.len());
    Ok(())
}

/// The profile of our own crates in `cargo install`.
///
/// Cargo files their builds under the same names whichever git checkout they come from, and never
/// looks for changes in one. A setting that no other build has makes it compile these sources.
fn overrides() -> Result<String> {
    let unique = UNIX_EPOCH.elapsed()?.as_secs();
    let line = |name| {
        format!("profile.dev.package.{name} = {{ opt-level = 0, codegen-units = {unique} }}\n")
    };
    Ok(packages::published()?.into_iter().map(line).collect())
}

/// A temporary folder, in which `pqmote` is a new repository of the working tree as it is now.
struct Home(TempDir);

impl Home {
    fn new() -> Result<Self> {
        let home = Self(tempfile::tempdir()?);
        let checkout = home.path("pqmote");
        fs::create_dir(&checkout)?;
        let git = |arguments: &str| {
            let mut git = Command::new("git");
            git.args(arguments.split(' ')).current_dir(&checkout);
            // Neither the user's settings nor, in a hook, their repository may take part.
            git.env_clear().env("PATH", env::var_os("PATH").unwrap_or_default());
            git
        };
        run(&mut git("init --quiet"))?;
        run(git("add --all").env("GIT_WORK_TREE", root()).env("GIT_DIR", checkout.join(".git")))?;
        run(&mut git("-c user.name=xtask -c user.email= commit --quiet --message snapshot"))?;
        run(&mut git("reset --quiet --hard"))?;
        Ok(home)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Follows `page` from the root of the new repository, with `config` among cargo's settings.
    fn follow(&self, page: &str, config: &str) -> Result<()> {
        let mut config = config.to_owned();
        for (target, emulator) in TARGETS {
            setup::qemu(emulator)?;
            if let Some(flag) = setup::sysroot_flag(target)? {
                config += &format!("[target.{target}]\nrustflags = [{flag:?}]\n");
            }
        }
        fs::create_dir(self.path(".cargo"))?;
        fs::write(self.path(".cargo/config.toml"), config)?;
        // A package has no profiles, and other ones would build every dependency again.
        let manifest = read("Cargo.toml")?;
        let profiles = manifest.find("[profile.").context("the workspace has no profiles")?;
        fs::write(self.path("profiles.toml"), &manifest[profiles..])?;
        fs::write(self.path("overrides.toml"), overrides()?)?;

        let path = env::var_os("PATH").unwrap_or_default();
        let path = iter::once(self.path("installed/bin")).chain(env::split_paths(&path));
        let mut shell = project::command("sh");
        shell.current_dir(self.path("pqmote")).env("PATH", env::join_paths(path)?).envs([
            ("BUILT", project::target_dir()),
            ("PROFILES", self.path("profiles.toml")),
            ("OVERRIDES", self.path("overrides.toml")),
            ("CARGO_INSTALL_ROOT", self.path("installed")),
            ("CARGO_TARGET_DIR", build_dir("template")?),
        ]);
        let outcome = Session::of(&Page::parse(GUIDE, page))?.run_in(&mut shell, PRELUDE);
        // `cargo install` left its own build in the place of the checkout's.
        pqmote_command()?;
        outcome
    }
}
