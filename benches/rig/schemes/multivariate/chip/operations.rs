//! The operations of the Rainbow and TTS programs.

use pqmote::multivariate::{ParameterSet, SigningKey, SigningSet, VerifyingKey};
use pqmote::sig::{NoRng, Signer, Verifier, VerifyError};
use pqmote_runtime::expect::{Recorded, expect_message};
use pqmote_runtime::inputs::Verification;

use super::inputs::Task;

type Outcome = Result<(), &'static str>;

/// Checks the key's length, and verifies in one call.
pub fn verify<P: ParameterSet>(
    Verification { key, message, signature }: &Verification<'_>,
) -> Result<(), VerifyError> {
    VerifyingKey::<P>::new(key)?.verify(message, signature)
}

/// `LEN` is that of the set's private key.
pub fn signer<P: SigningSet, const LEN: usize>(task: &Task<'_>) -> Outcome {
    match task {
        Task::Generate { random, private, public } => generate::<P, LEN>(random, private, public),
        Task::Sign { message, private, signature } => sign::<P>(message, private, signature),
    }
}

/// The public key is compared as it comes, as firmware would write it to flash.
#[inline(never)]
fn generate<P: SigningSet, const LEN: usize>(
    random: &[u8],
    private: &[u8],
    mut public: &[u8],
) -> Outcome {
    let mut room = [0; LEN];
    let key = SigningKey::<P>::generate(&mut Recorded(random), &mut room).or(Err("no key"))?;
    expect_message(key.expose(), private).or(Err("another private key"))?;
    let mut is_same = true;
    let compare = |piece: &[u8]| is_same &= public.split_off(..piece.len()) == Some(piece);
    key.stream_public_key(compare).or(Err("no public key"))?;
    if is_same && public.is_empty() { Ok(()) } else { Err("another public key") }
}

#[inline(never)]
fn sign<P: SigningSet>(message: &[u8], private: &[u8], expected: &[u8]) -> Outcome {
    let (mut key, mut out) = (SigningKey::<P>::new(private).or(Err("bad key"))?, [0; 66]);
    let signature = key.sign(message, &mut NoRng, &mut out).or(Err("not signed"))?;
    expect_message(signature, expected).or(Err("another signature"))
}
