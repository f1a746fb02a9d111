//! `pqmote mu`: what a signer of ML-DSA needs in place of the message (FIPS 204, algorithm 7, line 6).

use anyhow::{Result, bail};
use base64ct::{Base64, Encoding};

use crate::args::{Mu, MuFormat};
use crate::message::Message;
use crate::scheme::PublicKey;
use crate::scheme::stateless::NO_MU;
use crate::{input, report};

pub fn run(args: &Mu) -> Result<()> {
    let (context, key) = (args.context.bytes()?, input::read_public_key(&args.public_key)?);
    let PublicKey::Stateless(scheme, raw) = &key else { bail!(NO_MU) };
    let mu = scheme.mu(raw, &mut Message::open(&args.file)?, key.algorithm().context(&context)?)?;
    report::output(match args.format {
        MuFormat::Hex => (hex::encode(mu) + "\n").into(),
        MuFormat::Base64 => (Base64::encode_string(&mu) + "\n").into(),
        MuFormat::Raw => mu,
    })
}
