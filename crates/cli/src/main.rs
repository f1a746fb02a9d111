//! The `pqmote` command.

use std::alloc::System;
use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::Parser;
use pqmote_cli::format::private_key;
use pqmote_cli::{args, commands, redaction, report};
use zeroizing_alloc::ZeroAlloc;

/// Wipes whatever is freed. Decoding a private key copies it many times, also inside other crates.
#[global_allocator]
static ALLOCATOR: ZeroAlloc<System> = ZeroAlloc(System);

fn main() -> ExitCode {
    match parse().and_then(commands::run) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            report::to_stderr("error", format_args!("{error:#}"));
            ExitCode::from(if error.is::<report::Invalid>() { 1 } else { 2 })
        }
    }
}

fn parse() -> Result<args::Command> {
    ensure!(
        !std::env::args_os().any(|argument| is_a_private_key(&argument.to_string_lossy())),
        "an argument holds a private key. Name its variable instead, as in `--key env:SIGNING_KEY`"
    );
    args::Command::try_parse().map_err(|error| {
        let text = error.render().to_string();
        let shown = redaction::without_pins(&text);
        if shown == text {
            error.exit()
        }
        let _ = io::stderr().write_all(shown.as_bytes());
        std::process::exit(error.exit_code())
    })
}

/// As after `--key "$KEY"`. Any message about such an argument would quote it.
fn is_a_private_key(argument: &str) -> bool {
    let value = argument.strip_prefix("--key=").unwrap_or(argument);
    value.contains("PRIVATE KEY")
        || value.len() >= 64 && private_key::unarmoured(value.as_bytes()).is_some()
}
