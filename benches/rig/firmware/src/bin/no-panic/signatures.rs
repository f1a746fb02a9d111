//! The verifiers.

use pqmote::braid::walnut;
use pqmote::hash::{Hash, Sha256};
use pqmote::lms::{self, KeyInfo, Seekable, Sequential, SignatureInfo, SignatureReader};
use pqmote::sig::hybrid::Hybrid;
use pqmote::sig::{Context, StreamingVerifier, Verification};
use pqmote::{falcon, mldsa, multivariate};
use pqmote_firmware::unknown::{Driver, any, keep};

fn whole_and_in_pieces(key: &impl StreamingVerifier) -> Option<()> {
    let context = Context::new(any()).ok()?;
    keep(key.verify_with_context(any(), any(), context));
    in_pieces(key.begin_with_context(any(), context).ok()?)
}

/// Also with calls after the verdict.
fn in_pieces(mut verification: impl Verification) -> Option<()> {
    while any() {
        if any() { verification.update(any()) } else { keep(verification.finish()) }
    }
    Some(())
}

struct Reader;

impl SignatureReader for Reader {
    type Error = ();

    fn read_at(&mut self, offset: usize, buffer: &mut [u8]) -> Result<(), ()> {
        keep((offset, buffer));
        any()
    }
}

pub fn lms<H: Hash>() -> Option<()> {
    let key = lms::VerifyingKey::<H>::new(any(), any(), any()).ok()?;
    whole_and_in_pieces(&key)?;
    in_pieces(key.begin_from_reader(Reader, any()))
}

pub fn lms_from_streams() -> Option<()> {
    keep(KeyInfo::parse(any(), any()));
    keep(SignatureInfo::parse(any(), any()).map(|info| (info.index(), info)));
    let key = lms::VerifyingKey::hss(Sha256, any()).ok()?;
    in_pieces(key.begin_from_reader(Seekable::new(Driver), any()))?;
    in_pieces(key.begin_from_reader(Sequential::new(Driver), any()))
}

pub fn mldsa<P: mldsa::ParameterSet>() -> Option<()> {
    let key = mldsa::VerifyingKey::<P>::new(any()).ok()?;
    whole_and_in_pieces(&key)?;
    keep(key.verify_mu(&key.key_hash().pre_hashed(any(), any(), any()).ok()?, any()));
    keep(mldsa::PreparedKey::prepare(key, any()));

    let key = mldsa::PreparedKey::<P>::new(any()).ok()?;
    keep(key.check_integrity());
    keep(key.verify_mu(any(), any()));
    whole_and_in_pieces(&key)
}

pub fn falcon<P: falcon::ParameterSet>() -> Option<()> {
    whole_and_in_pieces(&falcon::VerifyingKey::<P>::new(any(), any()).ok()?)
}

pub fn hybrid() -> Option<()> {
    let first = lms::VerifyingKey::hss(Sha256, any()).ok()?;
    let second = mldsa::VerifyingKey::<mldsa::MlDsa44>::new(any()).ok()?;
    whole_and_in_pieces(&Hybrid::new(first, second))
}

pub fn walnut<V: walnut::ParameterSet>() -> Option<()> {
    let key = walnut::VerifyingKey::<V>::new(any()).ok()?;
    whole_and_in_pieces(&key)?;
    keep(key.verify_digest(&any(), any()));
    Some(())
}

pub fn multivariate<P: multivariate::ParameterSet>() -> Option<()> {
    whole_and_in_pieces(&multivariate::VerifyingKey::<P>::new(any()).ok()?)
}
