//! Known answers for all three ML-DSA sets.

use pqmote::Secret;
use pqmote::mldsa::{
    ExpandedKey, MlDsa44, MlDsa65, MlDsa87, Mu, ParameterSet, SmallKey, VerifyingKey,
};
use pqmote::sig::{Context, Verifier};
use pqmote_runtime::expect::{Recorded, expect_message};
use pqmote_runtime::inputs::{KeyGeneration, Signing, Verification};

use super::inputs::{KnownAnswer, Set, Task};

#[derive(defmt::Format)]
pub enum Refusal {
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

pub fn check(KnownAnswer { set, task }: &KnownAnswer<'_>) -> Result<(), Refusal> {
    macro_rules! run {
        ($set:ty) => {
            match task {
                Task::Generate { input } => generate::<$set, { <$set>::EXPANDED_KEY_LEN }>(input),
                Task::SignMu { input } => sign::<$set, { <$set>::SIGNATURE_LEN }>(input),
                Task::Verify { context, input } => verify::<$set>(input, Some(context)),
                Task::VerifyMu { input } => verify::<$set>(input, None),
            }
        };
    }
    match set {
        Set::MlDsa44 => run!(MlDsa44),
        Set::MlDsa65 => run!(MlDsa65),
        Set::MlDsa87 => run!(MlDsa87),
    }
}

#[inline(never)]
fn generate<P: ParameterSet, const LEN: usize>(
    KeyGeneration { random: seed, key: expected }: &KeyGeneration<'_>,
) -> Result<(), Refusal> {
    let mut storage = Secret::<LEN>::zeroed();
    let key =
        ExpandedKey::<P>::generate(&mut Recorded(seed), &mut storage).or(Err(Refusal::Key))?;
    expect_message(key.expose(), expected).or(Err(Refusal::OtherResult))
}

#[inline(never)]
fn sign<P: ParameterSet, const LEN: usize>(
    Signing { key, message: mu, random, signature: expected }: &Signing<'_>,
) -> Result<(), Refusal> {
    let (key, mut out) = (ExpandedKey::<P>::new(key).or(Err(Refusal::Key))?, [0; LEN]);
    let key = if random.is_empty() { key.deterministic() } else { key };
    let signature = key.sign_mu(&read_mu(mu)?, &mut Recorded(random), &mut out);
    expect_message(signature.or(Err(Refusal::Sign))?, expected).or(Err(Refusal::OtherResult))
}

/// With no context, the message is μ.
#[inline(never)]
fn verify<P: ParameterSet>(
    Verification { key, message, signature }: &Verification<'_>,
    context: Option<&[u8]>,
) -> Result<(), Refusal> {
    let key = VerifyingKey::<P>::new(key).or(Err(Refusal::Key))?;
    let small = SmallKey::<P>::new(key.as_bytes()).or(Err(Refusal::Key))?;
    let [fast, small] = match context.map(Context::new).transpose().or(Err(Refusal::Input))? {
        Some(context) => [&key as &dyn Verifier, &small]
            .map(|key| key.verify_with_context(message, signature, context)),
        None => {
            let mu = read_mu(message)?;
            [key.verify_mu(&mu, signature), small.verify_mu(&mu, signature)]
        }
    };
    if fast == small { fast.or(Err(Refusal::Verify)) } else { Err(Refusal::OtherResult) }
}

fn read_mu(bytes: &[u8]) -> Result<Mu, Refusal> {
    bytes.try_into().map(Mu::from_bytes).or(Err(Refusal::Input))
}
