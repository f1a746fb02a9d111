//! Known answers for all three ML-DSA sets. The first field names the operation and the set.

#![no_std]
#![no_main]

use pqmote::Secret;
use pqmote::mldsa::{ExpandedKey, MlDsa44, MlDsa65, MlDsa87, Mu, ParameterSet, VerifyingKey};
use pqmote::sig::{Context, Verifier};
use pqmote_firmware::kex::{Recorded, expect_message};

#[derive(defmt::Format)]
enum Refusal {
    /// The sample itself is wrong.
    Input,
    /// The key was not made, or not accepted.
    Key,
    /// Nothing was signed.
    Sign,
    /// The key or the signature is not the expected one.
    OtherResult,
    /// The signature was refused.
    Verify,
}

fn check([task, fields @ ..]: &[&[u8]; 5]) -> Result<(), Refusal> {
    macro_rules! run {
        ($set:ty, $operation:ident) => {
            match $operation {
                b'g' => generate::<$set, { <$set>::EXPANDED_KEY_LEN }>(fields),
                b's' => sign::<$set, { <$set>::SIGNATURE_LEN }>(fields),
                b'v' => verify::<$set>(fields, false),
                b'm' => verify::<$set>(fields, true),
                _ => Err(Refusal::Input),
            }
        };
    }
    match task {
        [operation, b'4', b'4'] => run!(MlDsa44, operation),
        [operation, b'6', b'5'] => run!(MlDsa65, operation),
        [operation, b'8', b'7'] => run!(MlDsa87, operation),
        _ => Err(Refusal::Input),
    }
}

/// The expanded key holds the hash of the public key, so this checks both.
#[inline(never)]
fn generate<P: ParameterSet, const LEN: usize>(
    [seed, expected, ..]: &[&[u8]; 4],
) -> Result<(), Refusal> {
    let mut storage = Secret::<LEN>::zeroed();
    let key =
        ExpandedKey::<P>::generate(&mut Recorded(seed), &mut storage).or(Err(Refusal::Key))?;
    expect_message(key.expose(), expected).or(Err(Refusal::OtherResult))
}

/// Without random bytes, the signature is the deterministic one.
#[inline(never)]
fn sign<P: ParameterSet, const LEN: usize>(
    [key, mu, random, expected]: &[&[u8]; 4],
) -> Result<(), Refusal> {
    let (key, mut out) = (ExpandedKey::<P>::new(key).or(Err(Refusal::Key))?, [0; LEN]);
    let key = if random.is_empty() { key.deterministic() } else { key };
    let signature = key.sign_mu(&read_mu(mu)?, &mut Recorded(random), &mut out);
    expect_message(signature.or(Err(Refusal::Sign))?, expected).or(Err(Refusal::OtherResult))
}

#[inline(never)]
fn verify<P: ParameterSet>(
    [key, message, context, signature]: &[&[u8]; 4],
    message_is_mu: bool,
) -> Result<(), Refusal> {
    let key = VerifyingKey::<P>::new(key).or(Err(Refusal::Key))?;
    let verdict = if message_is_mu {
        key.verify_mu(&read_mu(message)?, signature)
    } else {
        key.verify_with_context(message, signature, Context::new(context).or(Err(Refusal::Input))?)
    };
    verdict.or(Err(Refusal::Verify))
}

fn read_mu(bytes: &[u8]) -> Result<Mu, Refusal> {
    bytes.try_into().map(Mu::from_bytes).or(Err(Refusal::Input))
}

pqmote_firmware::program!(check);
