//! Sets up, builds, runs and measures pqmote: `cargo xtask --help`.

mod bench;
mod demo;
mod device;
mod fuzz;
mod profile;
mod report;
mod test;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use pqmote_boards::{BOARDS, Board};
use pqmote_checks::vectors;
use pqmote_schemes::REGISTRY;

/// Sets up, builds, runs and measures pqmote.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Sign an update on this machine, and install it on a Cortex-M4 and a RISC-V chip
    Demo {
        /// The demonstration
        #[arg(default_value = "update")]
        name: demo::Demo,
        /// Use this board instead
        #[arg(long, value_parser = one_of(Board::all()))]
        board: Option<&'static Board>,
        /// update: version 2 carries this file after its code. verify: sign this file
        #[arg(long, value_name = "FILE")]
        image: Option<PathBuf>,
    },
    /// Keep an emulated board with a bootloader, and offer it updates of your own
    #[command(subcommand)]
    Device(device::Task),
    /// Run everything that CI checks
    Test(test::Options),
    /// Format all Rust, also what `cargo fmt` does not find
    Fmt,
    /// Measure time, stack and flash
    Bench(bench::Options),
    /// Measure everything and write the docs' tables and plots, or rank the schemes for a device
    Report(report::Options),
    /// Show the functions in which a benchmark case spends its time
    Profile(profile::Options),
    /// Run published test vectors
    Conformance {
        /// The folder that holds one folder per scheme
        #[arg(long, value_name = "DIR")]
        vectors: PathBuf,
        /// Run only these folders
        #[arg(value_name = "FOLDER")]
        folders: Vec<String>,
        /// Build the tall LMS trees too, which takes days
        #[arg(long)]
        slow: bool,
    },
    /// Skip the boot loader's instructions in an emulator, one at a time, and see what starts
    Glitch {
        /// Take a seeded sixteenth of the faults
        #[arg(long)]
        quick: bool,
    },
    /// Run the fuzz targets
    Fuzz {
        /// Run only this target
        target: Option<String>,
        /// How long each target runs
        #[arg(long, default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..))]
        seconds: u32,
        /// Afterwards, replace the committed corpus by a small choice from all inputs so far
        #[arg(long)]
        keep: bool,
    },
}

fn board() -> impl TypedValueParser<Value = &'static Board> {
    one_of(BOARDS.iter())
}

fn one_of(
    boards: impl Iterator<Item = &'static Board>,
) -> impl TypedValueParser<Value = &'static Board> {
    PossibleValuesParser::new(boards.map(|board| board.name))
        .try_map(|name| Board::named(&name).ok_or("unknown board"))
}

fn run(task: Task) -> Result<bool> {
    match task {
        Task::Demo { name, board, image } => demo::run(name, board, image.as_deref())?,
        Task::Device(task) => device::run(&task)?,
        Task::Test(options) => return test::run(&options),
        Task::Fmt => test::source::format(false)?,
        Task::Bench(options) => bench::command(&options)?,
        Task::Report(options) => report::command(&options)?,
        Task::Profile(options) => profile::command(&options)?,
        Task::Conformance { vectors: root, folders, slow } => {
            let effort = if slow { vectors::Effort::Slow } else { vectors::Effort::Usual };
            return vectors::run(REGISTRY, &root, &folders, effort);
        }
        Task::Glitch { quick } => pqmote_schemes::boot::glitch::run(quick)?,
        Task::Fuzz { target, seconds, keep } => fuzz::run(target.as_deref(), seconds, keep)?,
    }
    Ok(true)
}

fn main() -> ExitCode {
    match run(Task::parse()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
