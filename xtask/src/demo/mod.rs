//! `cargo xtask demo`: one module per demonstration.

pub mod scratch;
pub mod verify;

use std::path::Path;

use anyhow::Result;
use clap::ValueEnum;
use pqmote_boards::Board;

#[derive(Clone, Copy, ValueEnum)]
pub enum Demo {
    /// Accept a signed image and refuse a tampered one
    Verify,
}

pub fn run(demo: Demo, board: Option<&'static Board>, image: Option<&Path>) -> Result<()> {
    match demo {
        Demo::Verify => verify::run(board, image),
    }
}

/// The board that was asked for, or else a Cortex-M and a RISC-V.
fn boards(asked: Option<&'static Board>) -> Vec<&'static Board> {
    let both = || ["qemu-m4", "qemu-rv32"].into_iter().filter_map(Board::named).collect();
    asked.map_or_else(both, |board| vec![board])
}
