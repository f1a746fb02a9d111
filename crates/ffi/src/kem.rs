//! ML-KEM.

use pqmote::kex::{Error, SharedSecret};
use pqmote::mlkem::{EncapsulationKey, ExpandedKey, MlKem512, MlKem768, MlKem1024, ParameterSet};
use pqmote::{Secret, wipe_stack_after};
use pqmote_core::bytes::copy;

use crate::border;
use crate::key_pair::Keygen;
use crate::random::{Generator, Random, is_blank};
use crate::status::*;

/// The seed of an ML-KEM key, as `pqmote key seed` writes it.
pub const PQMOTE_ML_KEM_SEED_LEN: usize = 64;
/// A shared secret.
pub const PQMOTE_ML_KEM_SECRET_LEN: usize = 32;
/// A public key.
pub const PQMOTE_ML_KEM_512_PUBLIC_KEY_LEN: usize = 800;
/// A private key, in the long form of FIPS 203.
pub const PQMOTE_ML_KEM_512_PRIVATE_KEY_LEN: usize = 1632;
/// A ciphertext.
pub const PQMOTE_ML_KEM_512_CIPHERTEXT_LEN: usize = 768;
/// A public key.
pub const PQMOTE_ML_KEM_768_PUBLIC_KEY_LEN: usize = 1184;
/// A private key, in the long form of FIPS 203.
pub const PQMOTE_ML_KEM_768_PRIVATE_KEY_LEN: usize = 2400;
/// A ciphertext.
pub const PQMOTE_ML_KEM_768_CIPHERTEXT_LEN: usize = 1088;
/// A public key.
pub const PQMOTE_ML_KEM_1024_PUBLIC_KEY_LEN: usize = 1568;
/// A private key, in the long form of FIPS 203.
pub const PQMOTE_ML_KEM_1024_PRIVATE_KEY_LEN: usize = 3168;
/// A ciphertext.
pub const PQMOTE_ML_KEM_1024_CIPHERTEXT_LEN: usize = 1568;

/// The frames here that a shared secret passes through. ML-KEM wipes those beneath them.
const SECRET_STACK: usize = 384;

/// A set of ML-KEM. Naming one is what links its code.
#[derive(Debug)]
pub struct Kem {
    keygen: Keygen<PQMOTE_ML_KEM_SEED_LEN>,
    encapsulate: fn(&[u8], &mut Generator, &mut [u8], &mut [u8]) -> Result,
    decapsulate: fn(&[u8], &[u8], &mut [u8]) -> Result,
    ciphertext_len: usize,
}

/// ML-KEM-512 (FIPS 203).
#[unsafe(no_mangle)]
pub static PQMOTE_ML_KEM_512: Kem = Kem::of::<MlKem512, PQMOTE_ML_KEM_512_PRIVATE_KEY_LEN>(
    PQMOTE_ML_KEM_512_PUBLIC_KEY_LEN,
    PQMOTE_ML_KEM_512_CIPHERTEXT_LEN,
);
/// ML-KEM-768 (FIPS 203).
#[unsafe(no_mangle)]
pub static PQMOTE_ML_KEM_768: Kem = Kem::of::<MlKem768, PQMOTE_ML_KEM_768_PRIVATE_KEY_LEN>(
    PQMOTE_ML_KEM_768_PUBLIC_KEY_LEN,
    PQMOTE_ML_KEM_768_CIPHERTEXT_LEN,
);
/// ML-KEM-1024 (FIPS 203).
#[unsafe(no_mangle)]
pub static PQMOTE_ML_KEM_1024: Kem = Kem::of::<MlKem1024, PQMOTE_ML_KEM_1024_PRIVATE_KEY_LEN>(
    PQMOTE_ML_KEM_1024_PUBLIC_KEY_LEN,
    PQMOTE_ML_KEM_1024_CIPHERTEXT_LEN,
);

impl Kem {
    const fn of<P: ParameterSet, const PRIVATE_LEN: usize>(
        public_len: usize,
        ciphertext_len: usize,
    ) -> Self {
        assert!(public_len == P::ENCAPSULATION_KEY_LEN && ciphertext_len == P::CIPHERTEXT_LEN);
        Self {
            keygen: Keygen {
                expand: |seed, private, public| {
                    let private: &mut Secret<PRIVATE_LEN> = border::as_secret(private)?;
                    copy(
                        public,
                        ExpandedKey::<P>::from_seed(seed, private).public_key().as_bytes(),
                    );
                    Ok(())
                },
                private_len: PRIVATE_LEN,
                public_len,
            },
            encapsulate: |key, random, ciphertext, out| {
                // FIPS 203 takes a vector of zeros for a key, and anyone can decapsulate for it.
                let vector = key.split_last_chunk::<32>().map_or(key, |(vector, _)| vector);
                let key = EncapsulationKey::<P>::new(key).ok().filter(|_| !is_blank(vector));
                let outcome = key.ok_or(PQMOTE_ERROR_KEY)?.encapsulate(random, ciphertext);
                deliver(outcome.as_ref().map(|(secret, _)| secret), out)
            },
            decapsulate: |key, ciphertext, out| {
                let key = ExpandedKey::<P>::new(key).or(Err(PQMOTE_ERROR_KEY))?;
                deliver(key.decapsulate(ciphertext).as_ref(), out)
            },
            ciphertext_len,
        }
    }
}

fn deliver(outcome: core::result::Result<&SharedSecret, &Error>, out: &mut [u8]) -> Result {
    outcome.map(|secret| copy(out, secret.expose())).map_err(|error| match error {
        Error::RngFailed => PQMOTE_ERROR_RANDOM,
        _ => PQMOTE_ERROR_MALFORMED,
    })
}

/// Makes the key pair of a secret, random seed. Wiping the seed and the private key is up to you.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqmote_kem_keygen(
    kem: *const Kem,
    seed: *const u8,
    seed_len: usize,
    private_key: *mut u8,
    private_key_len: usize,
    public_key: *mut u8,
    public_key_len: usize,
) -> Status {
    // SAFETY: the header's rules.
    status_of(|| unsafe {
        border::value(kem)?.keygen.run(
            (seed, seed_len),
            (private_key, private_key_len),
            (public_key, public_key_len),
        )
    })
}

/// Makes a shared secret with 32 bytes from `random`, and the ciphertext that gives it to the owner of
/// `public_key`.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqmote_kem_encapsulate(
    kem: *const Kem,
    public_key: *const u8,
    public_key_len: usize,
    random: *const Random,
    ciphertext: *mut u8,
    ciphertext_len: usize,
    secret: *mut u8,
    secret_len: usize,
) -> Status {
    // SAFETY: the header's rules.
    status_of(|| unsafe {
        let (kem, random) = (border::value(kem)?, &mut Generator::new(random)?);
        let others = [(public_key, public_key_len), (ciphertext.cast_const(), kem.ciphertext_len)];
        let secret = border::output((secret, secret_len), PQMOTE_ML_KEM_SECRET_LEN, &others)?;
        let ciphertext =
            border::output((ciphertext, ciphertext_len), kem.ciphertext_len, &others[..1])?;
        let key = border::input(public_key, public_key_len)?;
        wipe_stack_after::<SECRET_STACK, _>(|| (kem.encapsulate)(key, random, ciphertext, secret))
    })
}

/// Recovers the shared secret of `ciphertext`. An altered ciphertext is no error: as FIPS 203 demands,
/// it gives another secret.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqmote_kem_decapsulate(
    kem: *const Kem,
    private_key: *const u8,
    private_key_len: usize,
    ciphertext: *const u8,
    ciphertext_len: usize,
    secret: *mut u8,
    secret_len: usize,
) -> Status {
    // SAFETY: the header's rules.
    status_of(|| unsafe {
        let (kem, inputs) =
            (border::value(kem)?, [(private_key, private_key_len), (ciphertext, ciphertext_len)]);
        let secret = border::output((secret, secret_len), PQMOTE_ML_KEM_SECRET_LEN, &inputs)?;
        let (key, ciphertext) = (
            border::input(private_key, private_key_len)?,
            border::input(ciphertext, ciphertext_len)?,
        );
        wipe_stack_after::<SECRET_STACK, _>(|| (kem.decapsulate)(key, ciphertext, secret))
    })
}
