//! The `pqmote` command.

mod args;
mod commands;
mod input;
mod lms;
mod report;
mod scheme;
mod stateless;
mod storage;
mod suit;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    match commands::run(args::Command::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            report::to_stderr("error", format_args!("{error:#}"));
            ExitCode::from(if error.is::<report::Invalid>() { 1 } else { 2 })
        }
    }
}
