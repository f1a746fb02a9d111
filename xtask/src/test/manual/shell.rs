//! Runs a page's `sh` blocks and workflows as a reader would: in order, in one shell.

use std::path::Path;
use std::process::Command;
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use pqmote_testkit::hash::Sha256;
use pqmote_testkit::lms::{TestKey, params};

use super::page::{Block, Page};
use super::{commands, workflow};
use pqmote_runner::project::{capture, root};
use pqmote_runner::setup;

/// The command is built already, and `cargo xtask` is this program. Tasks that CI runs anyway, or
/// cannot run, are only noted in `$UNRUN`: one to a line, with a tab after each argument.
const PRELUDE: &str = r#"
pqmote() { "$PQMOTE" "$@"; }
imgtool() { python3 -m imgtool.main "$@"; }
cargo() {
    case "$*" in
    'install --locked --path crates/cli' | 'install --locked --git URL --rev COMMIT pqmote-cli') ;;
    'xtask device '* | 'xtask report --ram '*) shift; "$XTASK" "$@" ;;
    'xtask '*) shift; { printf '%s\t' "$@"; echo; } >>"$UNRUN" ;;
    *) echo "nothing stands in for: cargo $*"; return 1 ;;
    esac
}
SECRETS=$PWD
gh() {
    test "$1 $2" = 'secret set'
    cat >"$SECRETS/$3"
}
"#;

/// Where the manual has it, as Debian does.
const SOFTHSM: &str = "/usr/lib/softhsm/libsofthsm2.so";

/// Ends the output of a block.
const END: &str = "<end of block>";

/// Blocks of commands, each with the lines that it must print.
pub struct Session<'p>(Vec<(String, &'p str)>);

impl<'p> Session<'p> {
    /// A `text` block straight after an `sh` block has lines that it must print, in this order and
    /// among others. `...` is the rest of a line.
    pub fn of(page: &'p Page) -> Result<Self> {
        let scripts = page
            .blocks
            .iter()
            .enumerate()
            .filter(|(_, block)| ["sh", "yaml"].contains(&&*block.kind));
        let output =
            |at| page.blocks.get(at).filter(|it: &&Block| it.kind == "text" && it.is_sequel);
        let expected = |at| output(at).map_or("", |block| &block.text);
        let script = |block: &Block| {
            if block.kind == "sh" { Ok(block.text.clone()) } else { workflow::script(&block.text) }
        };
        scripts
            .map(|(at, block)| Ok((script(block)?, expected(at + 1))))
            .collect::<Result<_>>()
            .map(Self)
    }

    /// Runs the blocks in an empty folder, with stand-ins for cargo and GitHub.
    pub fn run(&self, page: &str, pqmote: &Path) -> Result<()> {
        if self.0.is_empty() {
            return Ok(());
        }
        let (folder, unrun) = (tempfile::tempdir()?, tempfile::NamedTempFile::new()?);
        let mut shell = Command::new("sh");
        shell.current_dir(&folder).env("UNRUN", unrun.path());
        shell.env("XTASK", env::current_exe()?).env("PQMOTE", pqmote);
        set_the_scene(page, folder.path())?;
        self.run_in(&mut shell, PRELUDE)?;
        for line in fs::read_to_string(unrun)?.lines() {
            let arguments: Vec<_> = line.split_terminator('\t').collect();
            let checked = commands::check_task(&arguments);
            checked.with_context(|| format!("`cargo xtask {}`", arguments.join(" ")))?;
        }
        Ok(())
    }

    /// Has `shell` run `prelude` and then the blocks, with a ledger of its own.
    pub fn run_in(&self, shell: &mut Command, prelude: &str) -> Result<()> {
        let mut script = format!("exec 2>&1\n{prelude}");
        script.extend(self.0.iter().map(|(commands, _)| format!("{commands}echo '{END}'\n")));
        if script.contains(SOFTHSM) {
            script = script.replace(SOFTHSM, &setup::softhsm()?.to_string_lossy());
        }
        if self.0.iter().any(|(commands, _)| commands.contains("imgtool ")) {
            shell.env("PYTHONPATH", setup::imgtool()?);
        }
        let state = tempfile::tempdir()?;
        shell.args(["-ec", &script]);
        let ran = capture(shell.env("PQMOTE_STATE_DIR", state.path()), Duration::from_secs(1200))?;
        let said = String::from_utf8_lossy(&ran.stdout);
        let is_done = ran.status.is_some_and(|status| status.success());
        ensure!(is_done && said.matches(END).count() == self.0.len(), "a command failed:\n{said}");

        for ((commands, expected), output) in self.0.iter().zip(said.split(END)) {
            let mut lines = output.lines();
            for wanted in expected.lines() {
                let fits = |line: &&str| match wanted.strip_suffix("...") {
                    Some(start) => line.starts_with(start),
                    None => *line == wanted,
                };
                let found = lines.find(fits);
                found.with_context(|| format!("{commands}gave no `{wanted}`:{output}"))?;
            }
        }
        Ok(())
    }
}

/// Writes the files that a page's reader has already.
fn set_the_scene(page: &str, folder: &Path) -> Result<()> {
    if page == "docs/updates.md" {
        let layout = "examples/ota/nrf52840/layout.x";
        fs::create_dir_all(folder.join(layout).with_file_name(""))?;
        fs::copy(root().join(layout), folder.join(layout))?;
    }
    if page == "docs/release-jobs.md" {
        fs::write(folder.join("firmware.bin"), "firmware")?;
    }
    if page != "docs/signing-keys.md" {
        return Ok(());
    }
    // As cisco/hash-sigs stores a key: the index, one level of H5/W4, the seed and the identifier.
    let (seed, identifier) = ([1; 32], [2; 16]);
    let file = [&[0; 8][..], &[0x53], &[0xFF; 7], &seed, &identifier].concat();
    fs::write(folder.join("old.prv"), file)?;
    let mut key = TestKey::from_seed(Sha256, params(&[(5, 4)]), identifier, seed.into());
    Ok(fs::write(folder.join("old.pub"), key.public_key())?)
}
