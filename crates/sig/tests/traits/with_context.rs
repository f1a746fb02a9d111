//! Like ML-DSA: a context string, hedged signing and a signature of fixed length.

use pqmote_sig::{
    Context, ContextTooLong, FormatError, NoRng, Signer, Signing, StatelessSigner, StreamingSigner,
    StreamingVerifier, TryCryptoRng, Verification, Verifier, VerifyError,
};
use pqmote_testkit::SeededRng;

use crate::toy::{Check, SignError, Transcript, draw};

const LEN: usize = 64;

pub struct Key(pub u8);

impl Key {
    fn transcript(&self, hedge: &[u8], context: Context<'_>) -> Transcript {
        let context = context.as_bytes();
        Transcript::of(&[&[self.0], hedge, &[u8::try_from(context.len()).unwrap()], context])
    }
}

pub struct Pending {
    hedge: [u8; 32],
    transcript: Transcript,
}

impl Signing for Pending {
    type Error = SignError;

    fn update(&mut self, chunk: &[u8]) {
        self.transcript.update(chunk);
    }

    fn finish(self, out: &mut [u8]) -> Result<&[u8], SignError> {
        let out = out.get_mut(..LEN).ok_or(SignError::BufferTooSmall)?;
        out.copy_from_slice([self.hedge, self.transcript.finish()].as_flattened());
        Ok(out)
    }
}

impl StreamingSigner for Key {
    type Signing<'a> = Pending;

    fn begin_with_context<R: TryCryptoRng + ?Sized>(
        &mut self,
        context: Context<'_>,
        rng: &mut R,
    ) -> Result<Pending, SignError> {
        let hedge = draw(rng)?;
        Ok(Pending { hedge, transcript: self.transcript(&hedge, context) })
    }
}

impl Signer for Key {
    type Error = SignError;

    fn max_signature_len(&self) -> usize {
        LEN
    }

    fn sign_with_context<'o, R: TryCryptoRng + ?Sized>(
        &mut self,
        message: &[u8],
        context: Context<'_>,
        rng: &mut R,
        out: &'o mut [u8],
    ) -> Result<&'o [u8], SignError> {
        let mut signing = StreamingSigner::begin_with_context(self, context, rng)?;
        signing.update(message);
        signing.finish(out)
    }
}

impl StatelessSigner for Key {}

impl StreamingVerifier for Key {
    type Verification<'a> = Check<'a>;

    fn begin_with_context<'a>(
        &'a self,
        signature: &'a [u8],
        context: Context<'_>,
    ) -> Result<Check<'a>, VerifyError> {
        let (hedge, tag) = match signature.len() {
            ..LEN => return Err(FormatError::Truncated.into()),
            LEN => signature.split_at(32),
            _ => return Err(FormatError::TrailingBytes.into()),
        };
        Ok(Check { transcript: Some(self.transcript(hedge, context)), tag, encode: |all| all })
    }
}

impl Verifier for Key {
    fn verify_with_context(
        &self,
        message: &[u8],
        signature: &[u8],
        context: Context<'_>,
    ) -> Result<(), VerifyError> {
        let mut verification = StreamingVerifier::begin_with_context(self, signature, context)?;
        verification.update(message);
        verification.finish()
    }
}

#[test]
fn a_context_has_at_most_255_bytes() {
    assert_eq!(Context::new(&[7; 255]).map(Context::as_bytes), Ok(&[7; 255][..]));
    assert_eq!(Context::new(&[7; 256]), Err(ContextTooLong));
    assert_eq!([Context::new(b"").unwrap(), Context::default()], [Context::EMPTY; 2]);
}

#[test]
fn a_signature_holds_only_in_its_context() {
    let contexts = [&b""[..], b"boot", &[7; 255]].map(|bytes| Context::new(bytes).unwrap());
    let (mut rng, mut out) = (SeededRng::new(1), [0; LEN]);
    for signed in contexts {
        let signature = Key(1).sign_with_context(b"image", signed, &mut rng, &mut out).unwrap();
        for context in contexts {
            let expected = if context == signed { Ok(()) } else { Err(VerifyError::Mismatch) };
            assert_eq!(Key(1).verify_with_context(b"image", signature, context), expected);
        }
    }
}

#[test]
fn each_short_form_means_the_empty_context() {
    let (rng, mut out) = (|| SeededRng::new(1), [[0; LEN]; 3]);
    Key(1).sign_with_context(b"", Context::EMPTY, &mut rng(), &mut out[0]).unwrap();
    Key(1).sign(b"", &mut rng(), &mut out[1]).unwrap();
    StreamingSigner::begin(&mut Key(1), &mut rng()).unwrap().finish(&mut out[2]).unwrap();
    assert_eq!(out, [out[0]; 3]);
    assert_eq!(Key(1).verify(b"", &out[0]), Ok(()));
    assert_eq!(StreamingVerifier::begin(&Key(1), &out[0]).unwrap().finish(), Ok(()));
}

#[test]
fn a_verification_outlives_its_context_string() {
    let (key, mut out, context) = (Key(1), [0; LEN], b"boot".to_vec());
    let borrowed = Context::new(&context).unwrap();
    Key(1).sign_with_context(b"", borrowed, &mut SeededRng::new(1), &mut out).unwrap();
    let mut verification = StreamingVerifier::begin_with_context(&key, &out, borrowed).unwrap();
    drop(context);
    assert_eq!(verification.finish(), Ok(()));
}

#[test]
fn the_generator_is_used_and_may_be_a_trait_object() {
    let rng: &mut dyn TryCryptoRng<Error = _> = &mut SeededRng::new(1);
    let mut sign = || Key(1).sign(b"image", rng, &mut [0; LEN]).unwrap().to_vec();
    assert_ne!(sign(), sign());
}

#[test]
fn a_failing_generator_gives_an_error_and_no_signature() {
    let mut out = [0; LEN];
    assert_eq!(Key(1).sign(b"image", &mut NoRng, &mut out), Err(SignError::Rng));
    assert_eq!(StreamingSigner::begin(&mut Key(1), &mut NoRng).err(), Some(SignError::Rng));
    assert_eq!(out, [0; LEN]);
}
