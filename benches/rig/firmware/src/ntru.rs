//! The operations of the NTRUEncrypt programs. Their outputs go to a buffer that `main` lends.

use pqmote::ntru::{DecryptError, Ees1499Ep1, ParameterSet, PrivateKey, PublicKey};
use pqmote_ntru::self_test::{KERNEL, kernel_agrees_with_twin};

use crate::arch::Lent;
use crate::harness;
use crate::kex::{Recorded, expect_message};

static OUT: Lent<[u8; Ees1499Ep1::PRIVATE_KEY_LEN]> = Lent::empty();

type Outcome = Result<(), &'static str>;

/// Runs the program for a set.
pub fn main<P: ParameterSet>() -> ! {
    OUT.lend(&mut [0; _], || harness::run(operation::<P>))
}

/// `K` makes a key, `E` encrypts, `D` decrypts, and `R` expects a ciphertext to be rejected.
/// `T` tests the kernel.
fn operation<P: ParameterSet>([name, input, key, random, expected]: &[&[u8]; 5]) -> Outcome {
    match *name {
        b"K" => generate::<P>(input, expected),
        b"E" => encrypt::<P>(input, key, random, expected),
        b"D" => decrypt::<P>(input, key, Ok(expected)),
        b"R" => decrypt::<P>(input, key, Err(DecryptError)),
        b"T" if cfg!(not(feature = "footprint")) => compare::<P>(key, input, expected),
        _ => Err("no such operation"),
    }
}

#[inline(never)]
fn generate<P: ParameterSet>(seeds: &[u8], expected: &[u8]) -> Outcome {
    OUT.with(|out| {
        let key = PrivateKey::<P>::generate(&mut Recorded(seeds), out).or(Err("no key"))?;
        expect_message(key.expose(), expected).or(Err("another key"))
    })
}

#[inline(never)]
fn encrypt<P: ParameterSet>(message: &[u8], key: &[u8], salt: &[u8], expected: &[u8]) -> Outcome {
    let key = PublicKey::<P>::new(key).or(Err("bad key"))?;
    OUT.with(|out| {
        let ciphertext = key.encrypt(message, &mut Recorded(salt), out).or(Err("not encrypted"))?;
        expect_message(ciphertext, expected).or(Err("another ciphertext"))
    })
}

#[inline(never)]
fn decrypt<P: ParameterSet>(
    ciphertext: &[u8],
    key: &[u8],
    expected: Result<&[u8], DecryptError>,
) -> Outcome {
    let (key, mut out) = (PrivateKey::<P>::new(key).or(Err("bad key"))?, P::EMPTY_MESSAGE_BUFFER);
    if key.decrypt(ciphertext, &mut out) == expected { Ok(()) } else { Err("another outcome") }
}

#[inline(never)]
fn compare<P: ParameterSet>(sparse: &[u8], dense: &[u8], kernel: &[u8]) -> Outcome {
    if kernel != KERNEL.as_bytes() {
        return Err("this build has another kernel");
    }
    if kernel_agrees_with_twin::<P>(sparse, dense) { Ok(()) } else { Err("the twins differ") }
}
