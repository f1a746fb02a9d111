//! `cargo xtask device`: an emulated board with the update demo's bootloader, kept in a folder.

use std::fs;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Subcommand;
use pqmote_boards::Board;
use pqmote_runner::project::{pqmote_command, read};
use pqmote_schemes::suit::device::{Device, Key, Offer, Programs, boards};

#[derive(Subcommand)]
pub enum Task {
    /// Make a board that trusts a key and has no application yet, and build two versions of one
    New {
        /// A new folder, for the board's flash and for v1.bin and v2.bin
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        /// The key that signs its updates: lms with sha256, ml-dsa-44 or falcon-512
        #[arg(long = "pub", value_name = "NAME.pub")]
        public_key: PathBuf,
        /// The kind of board
        #[arg(long, default_value = "qemu-m4", value_parser = crate::one_of(boards()))]
        board: &'static Board,
    },
    /// Power a board on, until its application ends
    Boot {
        /// The board's folder
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        /// Offer it this envelope
        #[arg(long, value_name = "FILE.suit")]
        update: Option<PathBuf>,
        /// What it gets if it fetches the envelope's image
        #[arg(long, value_name = "FILE", requires = "update")]
        image: Option<PathBuf>,
        /// Make the application fail its self-test, so that it does not confirm itself
        #[arg(long)]
        faulty: bool,
        /// Let it install the update that it has reverted
        #[arg(long, requires = "update")]
        retry: bool,
    },
}

pub fn run(task: &Task) -> Result<()> {
    match task {
        Task::New { folder, public_key, board } => {
            let key = Key::read(&pqmote_command()?, public_key)?;
            ensure!(!folder.exists(), "{} exists", folder.display());
            let programs = Programs::build(board)?;
            Device::provision(folder, &programs, key)?;
            for (name, image) in ["v1.bin", "v2.bin"].iter().zip(&programs.applications) {
                fs::write(folder.join(name), image)?;
            }
            let folder = folder.display();
            println!("{folder} is a {} of vendor example.com and class lamp.", board.name);
            println!("{folder}/v1.bin and {folder}/v2.bin are applications for it.");
        }
        Task::Boot { folder, update, image, faulty, retry } => {
            let given = |path: &Option<PathBuf>| path.as_deref().map_or(Ok(Vec::new()), read);
            let (envelope, image) = (given(update)?, given(image)?);
            let offer = Offer { envelope, image, faulty: *faulty, retry: *retry };
            ensure!(update.is_none() || !offer.envelope.is_empty(), "the envelope is empty");
            let transcript = Device::open(folder)?.boot(offer)?;
            print!("{transcript}");
            ensure!(!transcript.application.is_empty(), "no application started");
        }
    }
    Ok(())
}
