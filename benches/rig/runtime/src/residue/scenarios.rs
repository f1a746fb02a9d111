//! The calls that many schemes make alike, and the controls.

use core::convert::Infallible;
use core::hint::black_box;

use pqmote_kex::KeyExchange;
use pqmote_sig::{Signer, Signing, StreamingSigner};
use rand_core::{TryCryptoRng, TryRng, utils};

use super::{Claim, Secrets, Watch};

/// What every scenario signs.
pub const MESSAGE: &[u8] = b"the same for every key";

/// Signs [`MESSAGE`] in one call.
pub fn sign<'o, W: Watch>(
    key: &mut impl Signer,
    random: &[u8],
    out: &'o mut [u8],
) -> Option<&'o [u8]> {
    W::wiped("sign", || key.sign(MESSAGE, &mut replay(random), out)).ok()
}

/// Signs [`MESSAGE`] in pieces. `begin` is what holds of the first call.
pub fn stream<'o, W: Watch>(
    key: &mut impl StreamingSigner,
    random: &[u8],
    out: &'o mut [u8],
    begin: Claim,
) -> Option<&'o [u8]> {
    let mut signing = W::watch(begin, "begin", || key.begin(&mut replay(random))).ok()?;
    W::watch(Claim::Public, "update", || signing.update(MESSAGE));
    W::moving("finish", || signing.finish(out)).ok()
}

/// Both sides of an exchange.
pub fn exchange<W: Watch, K: KeyExchange>(
    &Secrets { seed, random, expected }: &Secrets<'_>,
) -> Option<()> {
    // ML-KEM-1024 has the longest messages.
    let [mut offer, mut reply] = [[0; 1568]; 2];
    let (secret, offer) = W::wiped("offer", || K::offer(&mut replay(seed), &mut offer)).ok()?;
    let replied = W::wiped("reply", || K::reply(offer, &mut replay(random), &mut reply));
    let (shared, reply) = replied.ok()?;
    // ML-KEM's secret has the public key in it.
    let claim = if size_of::<K::Secret>() > 32 { Claim::WipedBeneathCaller } else { Claim::Wiped };
    require(W::watch(claim, "finish", || K::finish(secret, reply)).ok()? == shared)?;
    require(shared.expose() == expected)
}

/// Two calls that must fail every part of the check.
pub fn controls<W: Watch>(secrets: &Secrets<'_>) -> Option<()> {
    /// Its lowest bytes are the secret.
    #[inline(never)]
    fn leave_a_copy<const LEN: usize>(secret: &[u8; 32]) {
        let mut frame = [1; LEN];
        frame[..32].copy_from_slice(secret);
        black_box(&frame);
    }

    // A host wipes much more than it is told to.
    const LEN: usize = if cfg!(target_os = "none") { 1024 + 128 } else { 256 << 10 };
    let secret = secrets.seed.first_chunk()?;
    W::wiped("no wipe", || leave_a_copy::<LEN>(secret));
    W::wiped("a short wipe", || pqmote_core::wiping!(1024, leave_a_copy::<LEN>(secret)));
    Some(())
}

/// `None` unless it `holds`.
pub fn require(holds: bool) -> Option<()> {
    holds.then_some(())
}

struct Replay<'a>(core::iter::Cycle<core::slice::Iter<'a, u8>>);

/// A generator that repeats these bytes.
pub fn replay(bytes: &[u8]) -> impl TryCryptoRng<Error = Infallible> {
    Replay(bytes.iter().cycle())
}

impl TryRng for Replay<'_> {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, out: &mut [u8]) -> Result<(), Infallible> {
        out.iter_mut().zip(&mut self.0).for_each(|(to, from)| *to = *from);
        Ok(())
    }
}

impl TryCryptoRng for Replay<'_> {}
