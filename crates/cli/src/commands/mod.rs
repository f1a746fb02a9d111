//! One module per command.

mod adopt;
mod advance;
mod audit;
mod completions;
mod export;
mod import;
mod info;
mod keygen;
mod mcuboot;
mod mu;
mod passphrase;
mod probe;
mod pubkey;
mod released;
mod seed;
mod sign;
mod split;
mod suit;
mod verify;

use anyhow::Result;

use crate::args::mcuboot::Mcuboot;
use crate::args::tls::Tls;
use crate::args::{Command, Key};

pub fn run(command: Command) -> Result<()> {
    match command {
        Command::Keygen(args) => keygen::run(&args),
        Command::Sign(args) => sign::run(&args),
        Command::Verify(args) => verify::run(&args),
        Command::Pubkey(args) => pubkey::run(&args),
        Command::Mu(args) => mu::run(&args),
        Command::Key(Key::Passphrase(args)) => passphrase::run(&args),
        Command::Info(args) => info::run(&args),
        Command::Key(Key::Adopt(args)) => adopt::run(&args),
        Command::Key(Key::Split(args)) => split::run(&args),
        Command::Key(Key::Seed(args)) => seed::run(&args),
        Command::Key(Key::Export(args)) => export::run(&args),
        Command::Key(Key::Advance(args)) => advance::run(&args),
        Command::Key(Key::Import(args)) => import::run(&args),
        Command::Key(Key::Audit(args)) => audit::run(&args),
        Command::Suit(command) => suit::run(&command),
        Command::Mcuboot(Mcuboot::Sign(args)) => mcuboot::sign(&args),
        Command::Mcuboot(Mcuboot::Verify(args)) => mcuboot::verify(&args),
        Command::Tls(Tls::Probe(args)) => probe::run(&args),
        Command::Completions(args) => completions::run(&args),
    }
}
