//! `pqmote suit`.

mod create;
mod decrypt;
mod encrypt;
mod factory;
mod sign;
mod verify;

use anyhow::Result;

use crate::args::suit::{Show, Suit};
use crate::report;
use crate::suit::EnvelopeFile;

pub fn run(command: &Suit) -> Result<()> {
    match command {
        Suit::Create(args) => create::run(args),
        Suit::Sign(args) => sign::with_keys(args),
        Suit::Verify(args) => verify::run(args),
        Suit::Decrypt(args) => decrypt::run(args),
        Suit::Show(args) => show(args),
        Suit::ToBeSigned(args) => sign::to_be_signed(args),
        Suit::Attach(args) => sign::attach(args),
        Suit::Factory(args) => factory::run(args),
    }
}

fn show(args: &Show) -> Result<()> {
    let (_, outline) = EnvelopeFile::read(&args.envelope)?.describe()?;
    if args.json {
        return report::output(outline.to_json());
    }
    report::output(outline.to_text())?;
    report::note("none of this was verified: `pqmote suit verify` does that");
    Ok(())
}
