//! The signature schemes that C can name. `cbindgen` expands no macro, so each is spelled out.

use pqmote::hash::{Bits192, Hash, Sha256, Shake256};
use pqmote::mldsa::{MlDsa44, MlDsa65, MlDsa87, SmallKey};
use pqmote::sig::{Context, FormatError};
use pqmote::suit::Algorithm;
use pqmote::{falcon, lms, mldsa, slhdsa};
use pqmote_mcuboot::kind;

use crate::status;
use crate::verify::{Decode, Scheme};

/// The longest signature of a one-level key.
pub const PQMOTE_LMS_SIGNATURE_LEN: usize = 9328;
/// LMS and HSS with SHA-256 (RFC 8554). A key is HSS or bare, and its signatures have the same form.
#[unsafe(no_mangle)]
pub static PQMOTE_LMS: Scheme = lms::<Sha256>(PQMOTE_LMS_SIGNATURE_LEN);

/// The longest signature of a one-level key.
pub const PQMOTE_LMS_SHA256_192_SIGNATURE_LEN: usize = 5440;
/// The same with SHA-256/192 (RFC 9858).
#[unsafe(no_mangle)]
pub static PQMOTE_LMS_SHA256_192: Scheme =
    lms::<Bits192<Sha256>>(PQMOTE_LMS_SHA256_192_SIGNATURE_LEN);

/// The longest signature of a one-level key.
pub const PQMOTE_LMS_SHAKE256_SIGNATURE_LEN: usize = 9328;
/// The same with SHAKE256.
#[unsafe(no_mangle)]
pub static PQMOTE_LMS_SHAKE256: Scheme = lms::<Shake256>(PQMOTE_LMS_SHAKE256_SIGNATURE_LEN);

/// The longest signature of a one-level key.
pub const PQMOTE_LMS_SHAKE256_192_SIGNATURE_LEN: usize = 5440;
/// The same with SHAKE256/192.
#[unsafe(no_mangle)]
pub static PQMOTE_LMS_SHAKE256_192: Scheme =
    lms::<Bits192<Shake256>>(PQMOTE_LMS_SHAKE256_192_SIGNATURE_LEN);

/// A signature.
pub const PQMOTE_ML_DSA_44_SIGNATURE_LEN: usize = 2420;
/// ML-DSA-44 (FIPS 204).
#[unsafe(no_mangle)]
pub static PQMOTE_ML_DSA_44: Scheme =
    ml_dsa::<MlDsa44>(Algorithm::MlDsa44, PQMOTE_ML_DSA_44_SIGNATURE_LEN);

/// A signature.
pub const PQMOTE_ML_DSA_44_SMALL_SIGNATURE_LEN: usize = PQMOTE_ML_DSA_44_SIGNATURE_LEN;
/// ML-DSA-44 in the least stack and flash, for a boot loader.
#[unsafe(no_mangle)]
pub static PQMOTE_ML_DSA_44_SMALL: Scheme =
    Scheme::of::<SmallKey<MlDsa44>>(Some(Algorithm::MlDsa44), Some(kind::ML_DSA));

/// A signature.
pub const PQMOTE_ML_DSA_65_SIGNATURE_LEN: usize = 3309;
/// ML-DSA-65 (FIPS 204).
#[unsafe(no_mangle)]
pub static PQMOTE_ML_DSA_65: Scheme =
    ml_dsa::<MlDsa65>(Algorithm::MlDsa65, PQMOTE_ML_DSA_65_SIGNATURE_LEN);

/// A signature.
pub const PQMOTE_ML_DSA_65_SMALL_SIGNATURE_LEN: usize = PQMOTE_ML_DSA_65_SIGNATURE_LEN;
/// ML-DSA-65 in the least stack and flash, for a boot loader.
#[unsafe(no_mangle)]
pub static PQMOTE_ML_DSA_65_SMALL: Scheme =
    Scheme::of::<SmallKey<MlDsa65>>(Some(Algorithm::MlDsa65), Some(kind::ML_DSA));

/// A signature.
pub const PQMOTE_ML_DSA_87_SIGNATURE_LEN: usize = 4627;
/// ML-DSA-87 (FIPS 204).
#[unsafe(no_mangle)]
pub static PQMOTE_ML_DSA_87: Scheme =
    ml_dsa::<MlDsa87>(Algorithm::MlDsa87, PQMOTE_ML_DSA_87_SIGNATURE_LEN);

/// A signature.
pub const PQMOTE_ML_DSA_87_SMALL_SIGNATURE_LEN: usize = PQMOTE_ML_DSA_87_SIGNATURE_LEN;
/// ML-DSA-87 in the least stack and flash, for a boot loader.
#[unsafe(no_mangle)]
pub static PQMOTE_ML_DSA_87_SMALL: Scheme =
    Scheme::of::<SmallKey<MlDsa87>>(Some(Algorithm::MlDsa87), Some(kind::ML_DSA));

/// A signature.
pub const PQMOTE_SLH_DSA_SHA2_128S_SIGNATURE_LEN: usize = 7856;
/// SLH-DSA-SHA2-128s (FIPS 205).
#[unsafe(no_mangle)]
pub static PQMOTE_SLH_DSA_SHA2_128S: Scheme = slh_dsa::<slhdsa::Sha2_128s>(
    Some(Algorithm::SlhDsaSha2_128s),
    PQMOTE_SLH_DSA_SHA2_128S_SIGNATURE_LEN,
);

/// A signature.
pub const PQMOTE_SLH_DSA_SHA2_128F_SIGNATURE_LEN: usize = 17088;
/// SLH-DSA-SHA2-128f (FIPS 205).
#[unsafe(no_mangle)]
pub static PQMOTE_SLH_DSA_SHA2_128F: Scheme =
    slh_dsa::<slhdsa::Sha2_128f>(None, PQMOTE_SLH_DSA_SHA2_128F_SIGNATURE_LEN);

/// A signature.
pub const PQMOTE_SLH_DSA_SHA2_192S_SIGNATURE_LEN: usize = 16224;
/// SLH-DSA-SHA2-192s (FIPS 205).
#[unsafe(no_mangle)]
pub static PQMOTE_SLH_DSA_SHA2_192S: Scheme =
    slh_dsa::<slhdsa::Sha2_192s>(None, PQMOTE_SLH_DSA_SHA2_192S_SIGNATURE_LEN);

/// A signature.
pub const PQMOTE_SLH_DSA_SHA2_192F_SIGNATURE_LEN: usize = 35664;
/// SLH-DSA-SHA2-192f (FIPS 205).
#[unsafe(no_mangle)]
pub static PQMOTE_SLH_DSA_SHA2_192F: Scheme =
    slh_dsa::<slhdsa::Sha2_192f>(None, PQMOTE_SLH_DSA_SHA2_192F_SIGNATURE_LEN);

/// A signature.
pub const PQMOTE_SLH_DSA_SHA2_256S_SIGNATURE_LEN: usize = 29792;
/// SLH-DSA-SHA2-256s (FIPS 205).
#[unsafe(no_mangle)]
pub static PQMOTE_SLH_DSA_SHA2_256S: Scheme =
    slh_dsa::<slhdsa::Sha2_256s>(None, PQMOTE_SLH_DSA_SHA2_256S_SIGNATURE_LEN);

/// A signature.
pub const PQMOTE_SLH_DSA_SHA2_256F_SIGNATURE_LEN: usize = 49856;
/// SLH-DSA-SHA2-256f (FIPS 205).
#[unsafe(no_mangle)]
pub static PQMOTE_SLH_DSA_SHA2_256F: Scheme =
    slh_dsa::<slhdsa::Sha2_256f>(None, PQMOTE_SLH_DSA_SHA2_256F_SIGNATURE_LEN);

/// A signature.
pub const PQMOTE_SLH_DSA_SHAKE_128S_SIGNATURE_LEN: usize = 7856;
/// SLH-DSA-SHAKE-128s (FIPS 205).
#[unsafe(no_mangle)]
pub static PQMOTE_SLH_DSA_SHAKE_128S: Scheme =
    slh_dsa::<slhdsa::Shake128s>(None, PQMOTE_SLH_DSA_SHAKE_128S_SIGNATURE_LEN);

/// A signature.
pub const PQMOTE_SLH_DSA_SHAKE_128F_SIGNATURE_LEN: usize = 17088;
/// SLH-DSA-SHAKE-128f (FIPS 205).
#[unsafe(no_mangle)]
pub static PQMOTE_SLH_DSA_SHAKE_128F: Scheme =
    slh_dsa::<slhdsa::Shake128f>(None, PQMOTE_SLH_DSA_SHAKE_128F_SIGNATURE_LEN);

/// A signature.
pub const PQMOTE_SLH_DSA_SHAKE_192S_SIGNATURE_LEN: usize = 16224;
/// SLH-DSA-SHAKE-192s (FIPS 205).
#[unsafe(no_mangle)]
pub static PQMOTE_SLH_DSA_SHAKE_192S: Scheme =
    slh_dsa::<slhdsa::Shake192s>(None, PQMOTE_SLH_DSA_SHAKE_192S_SIGNATURE_LEN);

/// A signature.
pub const PQMOTE_SLH_DSA_SHAKE_192F_SIGNATURE_LEN: usize = 35664;
/// SLH-DSA-SHAKE-192f (FIPS 205).
#[unsafe(no_mangle)]
pub static PQMOTE_SLH_DSA_SHAKE_192F: Scheme =
    slh_dsa::<slhdsa::Shake192f>(None, PQMOTE_SLH_DSA_SHAKE_192F_SIGNATURE_LEN);

/// A signature.
pub const PQMOTE_SLH_DSA_SHAKE_256S_SIGNATURE_LEN: usize = 29792;
/// SLH-DSA-SHAKE-256s (FIPS 205).
#[unsafe(no_mangle)]
pub static PQMOTE_SLH_DSA_SHAKE_256S: Scheme =
    slh_dsa::<slhdsa::Shake256s>(None, PQMOTE_SLH_DSA_SHAKE_256S_SIGNATURE_LEN);

/// A signature.
pub const PQMOTE_SLH_DSA_SHAKE_256F_SIGNATURE_LEN: usize = 49856;
/// SLH-DSA-SHAKE-256f (FIPS 205).
#[unsafe(no_mangle)]
pub static PQMOTE_SLH_DSA_SHAKE_256F: Scheme =
    slh_dsa::<slhdsa::Shake256f>(None, PQMOTE_SLH_DSA_SHAKE_256F_SIGNATURE_LEN);

/// Falcon-512 of NIST's round 3, which is not FN-DSA. A signature is padded or compressed.
#[unsafe(no_mangle)]
pub static PQMOTE_FALCON_512: Scheme =
    Scheme::of::<falcon::VerifyingKey<falcon::Falcon512>>(Some(Algorithm::Falcon512), None);
/// Falcon-1024 of NIST's round 3, which is not FN-DSA. A signature is padded or compressed.
#[unsafe(no_mangle)]
pub static PQMOTE_FALCON_1024: Scheme =
    Scheme::of::<falcon::VerifyingKey<falcon::Falcon1024>>(Some(Algorithm::Falcon1024), None);

const fn lms<H: Hash + Default + 'static>(longest: usize) -> Scheme {
    // RFC 8554, section 5.4, with a width of 1 and a height of 25.
    let len = H::FUNCTION.output_len();
    let chains = if len == 32 { 265 } else { 200 };
    assert!(longest == 16 + (1 + chains + 25) * len);
    Scheme::of::<lms::VerifyingKey<H>>(Some(Algorithm::Lms), Some(kind::LMS))
}

const fn ml_dsa<P: mldsa::ParameterSet + 'static>(algorithm: Algorithm, len: usize) -> Scheme {
    assert!(len == P::SIGNATURE_LEN);
    Scheme::of::<mldsa::VerifyingKey<P>>(Some(algorithm), Some(kind::ML_DSA))
}

const fn slh_dsa<P: slhdsa::ParameterSet + 'static>(
    in_suit: Option<Algorithm>,
    len: usize,
) -> Scheme {
    assert!(len == P::SIGNATURE_LEN);
    Scheme::of::<slhdsa::VerifyingKey<P>>(in_suit, Some(kind::SLH_DSA))
}

/// A bare LMS key has 48 or 56 bytes, and HSS adds 4.
pub(crate) fn is_hss(key: &[u8]) -> bool {
    key.len() & 4 != 0
}

impl<H: Hash + Default + 'static> Decode for lms::VerifyingKey<'static, H> {
    fn decode(key: &'static [u8], _: &[u8]) -> Result<Self, FormatError> {
        Self::new(H::default(), key, if is_hss(key) { lms::Form::Hss } else { lms::Form::Bare })
    }

    #[inline(always)]
    fn start(
        &'static self,
        signature: &'static [u8],
        context: Context<'_>,
    ) -> status::Result<Self::Verification<'static>> {
        context.require_empty(status::PQMOTE_ERROR_CONTEXT).map(|()| self.begin_lazily(signature))
    }
}

impl<P: mldsa::ParameterSet + 'static> Decode for mldsa::VerifyingKey<'static, P> {
    fn decode(key: &'static [u8], _: &[u8]) -> Result<Self, FormatError> {
        Self::new(key)
    }
}

impl<P: mldsa::ParameterSet + 'static> Decode for SmallKey<'static, P> {
    fn decode(key: &'static [u8], _: &[u8]) -> Result<Self, FormatError> {
        Self::new(key)
    }
}

impl<P: slhdsa::ParameterSet + 'static> Decode for slhdsa::VerifyingKey<'static, P> {
    fn decode(key: &'static [u8], _: &[u8]) -> Result<Self, FormatError> {
        Self::new(key)
    }
}

impl<P: falcon::ParameterSet + 'static> Decode for falcon::VerifyingKey<'static, P> {
    fn decode(key: &'static [u8], signature: &[u8]) -> Result<Self, FormatError> {
        Self::new(key, falcon::Form::of::<P>(signature))
    }
}
