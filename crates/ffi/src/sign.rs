//! Signing with ML-DSA.

use pqmote::Secret;
use pqmote::mldsa::{ExpandedKey, MlDsa44, MlDsa65, MlDsa87, ParameterSet, SignError};
use pqmote::sig::{Context, Signer as _};

use crate::border;
use crate::key_pair::Keygen;
use crate::random::{Generator, Random, is_blank};
use crate::status::*;

/// The seed of an ML-DSA key.
pub const PQMOTE_ML_DSA_SEED_LEN: usize = 32;
/// A public key.
pub const PQMOTE_ML_DSA_44_PUBLIC_KEY_LEN: usize = 1312;
/// A private key, in the long form of FIPS 204.
pub const PQMOTE_ML_DSA_44_PRIVATE_KEY_LEN: usize = 2560;
/// A public key.
pub const PQMOTE_ML_DSA_65_PUBLIC_KEY_LEN: usize = 1952;
/// A private key, in the long form of FIPS 204.
pub const PQMOTE_ML_DSA_65_PRIVATE_KEY_LEN: usize = 4032;
/// A public key.
pub const PQMOTE_ML_DSA_87_PUBLIC_KEY_LEN: usize = 2592;
/// A private key, in the long form of FIPS 204.
pub const PQMOTE_ML_DSA_87_PRIVATE_KEY_LEN: usize = 4896;

type Sign = fn(&[u8], &[u8], Context<'_>, &mut Generator, &mut [u8]) -> Result;

/// A scheme that can sign. Naming one is what links its code.
#[derive(Debug)]
pub struct Signer {
    keygen: Keygen<PQMOTE_ML_DSA_SEED_LEN>,
    sign: Sign,
    signature_len: usize,
}

/// Signs for `PQMOTE_ML_DSA_44`.
#[unsafe(no_mangle)]
pub static PQMOTE_ML_DSA_44_SIGNER: Signer =
    Signer::of::<MlDsa44, PQMOTE_ML_DSA_44_PRIVATE_KEY_LEN>(PQMOTE_ML_DSA_44_PUBLIC_KEY_LEN);
/// Signs for `PQMOTE_ML_DSA_65`.
#[unsafe(no_mangle)]
pub static PQMOTE_ML_DSA_65_SIGNER: Signer =
    Signer::of::<MlDsa65, PQMOTE_ML_DSA_65_PRIVATE_KEY_LEN>(PQMOTE_ML_DSA_65_PUBLIC_KEY_LEN);
/// Signs for `PQMOTE_ML_DSA_87`.
#[unsafe(no_mangle)]
pub static PQMOTE_ML_DSA_87_SIGNER: Signer =
    Signer::of::<MlDsa87, PQMOTE_ML_DSA_87_PRIVATE_KEY_LEN>(PQMOTE_ML_DSA_87_PUBLIC_KEY_LEN);

impl Signer {
    const fn of<P: ParameterSet, const PRIVATE_LEN: usize>(public_len: usize) -> Self {
        assert!(PRIVATE_LEN == P::EXPANDED_KEY_LEN && public_len == P::PUBLIC_KEY_LEN);
        Self {
            keygen: Keygen {
                expand: |seed, private, public| {
                    let private: &mut Secret<PRIVATE_LEN> = border::as_secret(private)?;
                    let key = ExpandedKey::<P>::from_seed(seed, private);
                    key.public_key(public).map(drop).or(Err(PQMOTE_ERROR_KEY))
                },
                private_len: PRIVATE_LEN,
                public_len,
            },
            sign: |key, message, context, random, out| {
                let mut key = ExpandedKey::<P>::new(key).or(Err(PQMOTE_ERROR_KEY))?;
                // Zeros are within the ranges that `new` checks.
                if is_blank(key.key_hash().as_bytes()) {
                    return Err(PQMOTE_ERROR_KEY);
                }
                match key.sign_with_context(message, context, random, out) {
                    Ok(_) => Ok(()),
                    Err(SignError::RngFailed) => Err(PQMOTE_ERROR_RANDOM),
                    Err(_) => Err(PQMOTE_ERROR_KEY),
                }
            },
            signature_len: P::SIGNATURE_LEN,
        }
    }
}

/// Makes the key pair of a secret, random seed. Wiping the seed and the private key is up to you.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqmote_sign_keygen(
    signer: *const Signer,
    seed: *const u8,
    seed_len: usize,
    private_key: *mut u8,
    private_key_len: usize,
    public_key: *mut u8,
    public_key_len: usize,
) -> Status {
    // SAFETY: the header's rules.
    status_of(|| unsafe {
        border::value(signer)?.keygen.run(
            (seed, seed_len),
            (private_key, private_key_len),
            (public_key, public_key_len),
        )
    })
}

/// Signs `message`, hedged with 32 bytes from `random`, and writes the scheme's `_SIGNATURE_LEN` bytes
/// to `signature`. For no context string, pass NULL and 0.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqmote_sign(
    signer: *const Signer,
    private_key: *const u8,
    private_key_len: usize,
    message: *const u8,
    message_len: usize,
    context: *const u8,
    context_len: usize,
    random: *const Random,
    signature: *mut u8,
    signature_len: usize,
) -> Status {
    // SAFETY: the header's rules.
    status_of(|| unsafe {
        let (signer, random) = (border::value(signer)?, &mut Generator::new(random)?);
        let inputs =
            [(private_key, private_key_len), (message, message_len), (context, context_len)];
        let out = border::output((signature, signature_len), signer.signature_len, &inputs)?;
        let (key, message) =
            (border::input(private_key, private_key_len)?, border::input(message, message_len)?);
        (signer.sign)(key, message, border::context(context, context_len)?, random, out)
    })
}
