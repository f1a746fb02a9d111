//! What the command says. Nothing here panics on a closed stream, as `println!` would.

use std::fmt::{self, Display};
use std::io::{self, Write};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::redaction::without_pins;

/// A verdict against a signature, an envelope or a TLS server. It gives exit status 1, and every other error gives 2.
#[derive(Debug)]
pub struct Invalid(pub String);

impl Display for Invalid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Invalid {}

/// Writes what the command was asked for, and so fails if that is lost.
pub fn output(bytes: impl AsRef<[u8]>) -> Result<()> {
    let mut stdout = io::stdout().lock();
    let written = stdout.write_all(bytes.as_ref()).and_then(|()| stdout.flush());
    written.context("cannot write to standard output")
}

/// Says what has been done. The exit status does not depend on whether anyone listens.
pub fn done(line: impl Display) {
    let _ = match IS_STDOUT_TAKEN.load(Relaxed) {
        true => writeln!(io::stderr(), "{line}"),
        false => writeln!(io::stdout(), "{line}"),
    };
}

static IS_STDOUT_TAKEN: AtomicBool = AtomicBool::new(false);

/// Leaves standard output to [`output`] from now on.
pub fn keep_stdout_for_output() {
    IS_STDOUT_TAKEN.store(true, Relaxed);
}

pub fn note(line: impl Display) {
    to_stderr("note", line);
}

pub fn warn(line: impl Display) {
    to_stderr("warning", line);
}

pub fn to_stderr(label: &str, line: impl Display) {
    // One write, so that the lines of jobs that share a log do not mix.
    let _ = io::stderr().write_all(without_pins(&format!("{label}: {line}\n")).as_bytes());
}

/// A bar that shows on a terminal only, and goes when it is dropped.
pub fn progress_bar(label: &'static str, done: u64, total: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} [{wide_bar}] {percent}%, {eta} left");
    let bar = ProgressBar::new(total)
        .with_style(style.expect("the template is valid").progress_chars("=> "))
        .with_message(label)
        .with_position(done)
        .with_finish(ProgressFinish::AndClear);
    bar.reset_eta();
    bar
}

/// `1 signature`, `2 signatures`.
pub fn signatures(count: u64) -> String {
    format!("{count} signature{}", if count == 1 { "" } else { "s" })
}

/// Sorts `indices`, and names them as in `0-17, 524`.
pub fn runs(indices: &mut [u64]) -> String {
    indices.sort_unstable();
    let name = |run: &[u64]| match (run[0], run[run.len() - 1]) {
        (first, last) if first == last => first.to_string(),
        (first, last) => format!("{first}-{last}"),
    };
    indices.chunk_by(|a, b| b - a <= 1).map(name).collect::<Vec<_>>().join(", ")
}
