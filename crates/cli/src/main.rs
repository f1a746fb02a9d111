//! The `pqmote` command.

use std::alloc::System;
use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::Parser;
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
        !redaction::is_a_key_among_the_arguments(),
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
