//! Rainbow and TTS, which are broken.

mod cases;
mod inputs;
mod timing;
mod vectors;

pub use cases::KeyPair;
use pqmote::multivariate::{
    ParameterSet, Rainbow1Classic, Rainbow2, Rainbow31, Rainbow256, SigningSet, Tts, Tts2,
    VerifyingKey,
};
use pqmote::sig::Verifier;
use pqmote_checks::digests::{MESSAGE, Outputs, set};
use pqmote_checks::no_panic::NoPanic;
use pqmote_checks::sizes::{BROKEN, SignatureSizes};
use pqmote_checks::{Scheme, Standing};
use pqmote_runner::code;
use pqmote_testkit::multivariate::TriangularKey;

pub const SCHEME: Scheme = Scheme {
    standing: Standing::Research,
    signatures: &[
        sizes::<Rainbow1Classic>("Rainbow-I classic"),
        sizes::<Rainbow256>("Rainbow, GF(256)"),
        sizes::<Tts>("TTS and Rainbow, GF(31)"),
        sizes::<Tts2>("TTS2 and Rainbow2"),
    ],
    cases: cases::CASES,
    vectors: &[("rainbow", vectors::run)],
    digests: || {
        vec![
            set("rainbow1-classic", signed::<Rainbow1Classic>()),
            set("rainbow256", signed::<Rainbow256>()),
            set("rainbow31", signed::<Rainbow31>()),
            set("tts", signed::<Tts>()),
            set("rainbow2", verdicts::<Rainbow2>()),
            set("tts2", verdicts::<Tts2>()),
        ]
    },
    timing: timing::TIMING,
    no_panic: Some(NoPanic {
        calls: code!("chip/no_panic", CALLS),
        crates: &["pqmote_multivariate"],
    }),
    ..Scheme::EMPTY
};

const fn sizes<P: ParameterSet>(name: &'static str) -> SignatureSizes {
    SignatureSizes::new(name, BROKEN, [P::PUBLIC_KEY_LEN, P::SIGNATURE_LEN])
}

fn signed<P: SigningSet>() -> Outputs {
    let keys = KeyPair::seeded::<P>(1)?;
    Ok(vec![keys.sign::<P>(MESSAGE)?, keys.public])
}

/// For the sets that only verify.
fn verdicts<P: ParameterSet>() -> Outputs {
    let signer = TriangularKey::new(1);
    let (public, signature) = (signer.public_key(), signer.signature(MESSAGE));
    let key = VerifyingKey::<P>::new(&public)?;
    let verdicts =
        [MESSAGE, b"another"].map(|message| key.verify(message, &signature).is_ok().into());
    Ok(vec![signature, verdicts.into()])
}
