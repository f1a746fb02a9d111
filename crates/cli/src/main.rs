//! The `pqmote` command.

use std::alloc::System;
use std::process::ExitCode;

use clap::Parser;
use pqmote_cli::{args, commands, report};
use zeroizing_alloc::ZeroAlloc;

/// Wipes whatever is freed. Decoding a private key copies it many times, also inside other crates.
#[global_allocator]
static ALLOCATOR: ZeroAlloc<System> = ZeroAlloc(System);

fn main() -> ExitCode {
    match commands::run(args::Command::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            report::to_stderr("error", format_args!("{error:#}"));
            ExitCode::from(if error.is::<report::Invalid>() { 1 } else { 2 })
        }
    }
}
