//! The operations of a set's program.

use pqmote::ntru::{DecryptError, Ees1499Ep1, ParameterSet, PrivateKey, PublicKey};
use pqmote_ntru::self_test::{KERNEL, kernel_agrees_with_twin};
use pqmote_runtime::expect::{Recorded, expect_message};
use pqmote_runtime::harness;
use pqmote_runtime::inputs::KeyGeneration;

use super::inputs::Task;

/// Room for any key or ciphertext.
type Out = [u8; Ees1499Ep1::PRIVATE_KEY_LEN];
type Outcome = Result<(), &'static str>;

pub fn start<P: ParameterSet>() -> ! {
    harness::run_with_output(&mut [0; _], operation::<P>)
}

fn operation<P: ParameterSet>(task: &Task<'_>, out: &mut Out) -> Outcome {
    match *task {
        Task::Generate { ref input } => generate::<P>(input, out),
        Task::Encrypt { message, key, salt, ciphertext } => {
            encrypt::<P>(message, key, salt, ciphertext, out)
        }
        Task::Decrypt { ciphertext, key, message } => decrypt::<P>(ciphertext, key, Ok(message)),
        Task::Reject { ciphertext, key } => decrypt::<P>(ciphertext, key, Err(DecryptError)),
        Task::Multiply { sparse, dense } if cfg!(feature = "harness") => {
            compare::<P>(sparse, dense)
        }
        Task::Multiply { .. } => Err("a footprint has no twin"),
    }
}

#[inline(never)]
fn generate<P: ParameterSet>(input: &KeyGeneration<'_>, out: &mut Out) -> Outcome {
    let key = PrivateKey::<P>::generate(&mut Recorded(input.random), out).or(Err("no key"))?;
    expect_message(key.expose(), input.key).or(Err("another key"))
}

#[inline(never)]
fn encrypt<P: ParameterSet>(
    message: &[u8],
    key: &[u8],
    salt: &[u8],
    expected: &[u8],
    out: &mut Out,
) -> Outcome {
    let key = PublicKey::<P>::new(key).or(Err("bad key"))?;
    let ciphertext = key.encrypt(message, &mut Recorded(salt), out).or(Err("not encrypted"))?;
    expect_message(ciphertext, expected).or(Err("another ciphertext"))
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
fn compare<P: ParameterSet>(sparse: &[u8], dense: &[u8]) -> Outcome {
    if KERNEL != "thumb2" {
        return Err("this build has another kernel");
    }
    if kernel_agrees_with_twin::<P>(sparse, dense) { Ok(()) } else { Err("the twins differ") }
}
