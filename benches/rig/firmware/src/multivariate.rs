//! The operations of the Rainbow and TTS programs.

use pqmote::multivariate::{ParameterSet, SigningKey, SigningSet, VerifyingKey};
use pqmote::sig::{NoRng, Signer, Verifier, VerifyError};

use crate::kex::{Recorded, expect_message};

type Outcome = Result<(), &'static str>;

/// Checks the key's length, and verifies in one call.
pub fn verify<P: ParameterSet>([key, message, signature]: &[&[u8]; 3]) -> Result<(), VerifyError> {
    VerifyingKey::<P>::new(key)?.verify(message, signature)
}

/// `K` makes a key pair from `input`, and `S` signs it. `LEN` is that of the set's private key.
pub fn signer<P: SigningSet, const LEN: usize>(
    [name, input, private, expected]: &[&[u8]; 4],
) -> Outcome {
    match *name {
        b"K" => generate::<P, LEN>(input, private, expected),
        b"S" => sign::<P>(input, private, expected),
        _ => Err("no such operation"),
    }
}

/// Makes a program of [`signer`] for a set.
#[macro_export]
macro_rules! signer_program {
    ($set:ty) => {
        use pqmote::multivariate::SigningSet;
        $crate::program!($crate::multivariate::signer::<$set, { <$set>::PRIVATE_KEY_LEN }>);
    };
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
