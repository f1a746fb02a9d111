//! Verifying and signing a digest, and the kernel's comparison with its twin.

use pqmote::braid::walnut::{
    KERNEL, ParameterSet, PrivateKey, SigningKey, SingleBraid, SingleBraidWorkspace, VerifyingKey,
    kernel_agrees_with_twin,
};
use pqmote::sig::VerifyError;
use pqmote_runtime::expect::Recorded;
use pqmote_runtime::inputs::{Signing, Verification};

use super::inputs::KernelTest;

/// Checks the encoded key too.
#[inline(always)]
pub fn verify<V: ParameterSet>(signed: &Verification<'_>) -> Result<(), VerifyError>
where
    for<'a> &'a V::Digest: TryFrom<&'a [u8]>,
{
    let digest = signed.message.try_into().map_err(|_| VerifyError::Mismatch)?;
    VerifyingKey::<V>::new(signed.key)?.verify_digest(digest, signed.signature)
}

/// With one braid, and with the workspace and the output on the stack.
pub fn sign(input: &Signing<'_>) -> Result<(), &'static str> {
    let key = PrivateKey::<SingleBraid>::from_bytes(input.key).map_err(|_| "bad key")?;
    let digest = input.message.try_into().map_err(|_| "bad digest")?;
    let mut workspace = SingleBraidWorkspace::new();
    let (mut rng, mut out) = (Recorded(input.random), [0; SingleBraidWorkspace::MAX_SIGNATURE_LEN]);
    match SigningKey::new(&key, &mut workspace).sign_digest(digest, &mut rng, &mut out) {
        Ok(signature) if signature == input.signature => Ok(()),
        Ok(_) => Err("not the host's signature"),
        Err(_) => Err("not signed"),
    }
}

pub fn compare(KernelTest { kernel, state, letters }: &KernelTest<'_>) -> Result<(), &'static str> {
    if *kernel != KERNEL.as_bytes() {
        return Err("this build has another kernel");
    }
    let state: [_; 9] = state.as_chunks().0.try_into().map_err(|_| "a state has 72 bytes")?;
    let agrees = |letters: &[u8; 4]| {
        kernel_agrees_with_twin(state.map(u64::from_le_bytes), u32::from_le_bytes(*letters))
    };
    if letters.as_chunks().0.iter().all(agrees) { Ok(()) } else { Err("the twins differ") }
}
