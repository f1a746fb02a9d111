//! Checks of commands that are not run: they take too long, need a board, or have placeholders.

use std::env;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::CommandFactory;

use crate::Task;
use pqmote_runner::project::root;
use pqmote_schemes::REGISTRY;

/// Checks `text` if it is a call of the command, of xtask or of an example.
pub fn check_mention(text: &str, pqmote: &Path) -> Result<()> {
    let words = shlex::split(text).unwrap_or_default();
    let words: Vec<_> = words.iter().map(String::as_str).collect();
    match &words[..] {
        ["pqmote", arguments @ ..] => check_synopsis(pqmote, arguments),
        ["cargo", "xtask", arguments @ ..] if arguments.iter().any(is_placeholder) => {
            check_synopsis(&env::current_exe()?, arguments)
        }
        ["cargo", "xtask", arguments @ ..] if !arguments.is_empty() => check_task(arguments),
        ["cargo", "run", "-p", package, "--example", name, ..] => {
            let folder = package.trim_start_matches("pqmote-");
            let example = root().join(format!("crates/{folder}/examples/{name}"));
            let exists = example.is_dir() || example.with_extension("rs").is_file();
            ensure!(exists, "there is no such example");
            Ok(())
        }
        _ => Ok(()),
    }
}

/// xtask's parser must take `arguments`, and the step or case that they name must exist.
pub fn check_task(arguments: &[&str]) -> Result<()> {
    let line = ["xtask"].iter().chain(arguments);
    let matches = Task::command().try_get_matches_from(line)?;
    let (task, options) = matches.subcommand().context("no task is named")?;
    let value = |name| options.try_get_one::<String>(name).ok().flatten();
    match (task, value("only"), value("case")) {
        ("test", Some(part), _) => {
            let exists = crate::test::step_names().any(|name| name.contains(part));
            ensure!(exists, "no step has `{part}` in its name");
        }
        ("bench", _, Some(part)) => _ = REGISTRY.cases_matching(part)?,
        ("profile", _, Some(name)) => _ = REGISTRY.case(name)?,
        _ => {}
    }
    Ok(())
}

fn is_placeholder(word: &&str) -> bool {
    let is_capitals = word.chars().all(|letter| letter.is_ascii_uppercase());
    word.contains(['[', '|']) || is_capitals
}

/// The subcommand must exist, and its help must have each option.
fn check_synopsis(program: &Path, arguments: &[&str]) -> Result<()> {
    let is_name = |word: &str| word.chars().all(|it| it.is_ascii_lowercase() || it == '-');
    let subcommand = arguments.iter().take_while(|word| is_name(word) && !word.starts_with('-'));
    let help = Command::new(program).args(subcommand).arg("--help").output()?;
    ensure!(help.status.success(), "{}", String::from_utf8_lossy(&help.stderr));

    let help = String::from_utf8(help.stdout)?;
    for option in options_in(&arguments.join(" ")) {
        ensure!(options_in(&help).any(|it| it == option), "its help has no option {option}");
    }
    Ok(())
}

fn options_in(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '-');
    words.filter(|word| word.starts_with("--"))
}
