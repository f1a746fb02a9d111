//! Each public operation on secrets. The expected result is the first signature.

use core::ops::Range;
use core::pin::pin;
use core::task::{Context, Poll, Waker};

use pqmote::hash::{Hash, Sha256};
use pqmote::lms::*;
use pqmote::sig::Signing as _;
use pqmote_runtime::array_flash::{ArrayFlash, PAGE, Waiting};
use pqmote_runtime::residue::{Claim, MESSAGE, Secrets, Watch, replay, require, sign, stream};

use super::inputs::{IDENTIFIER, TALL, TWO_LEVELS as PARAMS};
use super::ram_index::RamIndex;

const SIGNATURE_LEN: usize = 9 << 10;
const UNCACHED_HEIGHT: u32 = 2;
const INDEX: Range<u32> = 0..2 * PAGE;
const TREES: Range<u32> = INDEX.end..INDEX.end + PARAMS.device_flash_len(UNCACHED_HEIGHT, PAGE);

struct OneThread;

impl Join for OneThread {
    fn join<A, B>(&self, a: impl FnOnce() -> A, b: impl FnOnce() -> B) -> (A, B) {
        (a(), b())
    }
}

/// A key in RAM: without a cache, and then with one.
pub fn signing_key<W: Watch, H: Hash + Default + Sync>(
    &Secrets { seed, expected, .. }: &Secrets<'_>,
) -> Option<()> {
    let (mut cache, out) = ([0; 4096], &mut [0; SIGNATURE_LEN]);
    let mut drawn = [0; 48];
    drawn[..16].copy_from_slice(&IDENTIFIER);
    drawn[16..][..seed.len()].copy_from_slice(seed);
    let generate = || PrivateKey::generate(H::default(), PARAMS, &mut replay(&drawn));
    let Ok(mut key) = W::wiped("generate", generate);
    W::wiped("public_key", || key.public_key()).ok()?;
    W::wiped("top_tree_image", || key.top_tree_image(2, |_| {})).ok()?;
    let mut signer = W::moving("SigningKey::new", || SigningKey::new(key, RamIndex(0)));
    require(sign::<W>(&mut signer, &[], out)? == expected)?;

    let load = || PrivateKey::from_seed(H::default(), PARAMS, &IDENTIFIER, seed);
    let mut key = W::wiped("from_seed", load).ok()?;
    key.attach_cache(&mut cache).ok()?;
    W::wiped("prepare", || key.prepare(0, 8)).ok()?;
    W::wiped("prepare_parallel", || key.prepare_parallel(0, u32::MAX, &OneThread)).ok()?;
    drop(key);
    let mut key = load().ok()?;
    let status = W::wiped("attach_cache", || key.attach_cache(&mut cache)).ok()?;
    require(status == CacheStatus::Authentic)?;
    let mut signer = SigningKey::new(key, RamIndex(0));
    require(stream::<W>(&mut signer, &[], out, Claim::Wiped)? == expected)?;
    let mut candidates: [Candidate<H>; 2] = Default::default();
    let signing =
        W::wiped("begin_fast_verify", || signer.begin_fast_verify(&mut candidates)).ok()?;
    W::moving("finish", || signing.finish(out)).ok().map(drop)
}

/// The root of a [`TALL`] tree. The expected result is its public key.
pub fn tall_tree<W: Watch>(&Secrets { seed, expected, .. }: &Secrets<'_>) -> Option<()> {
    let mut key = PrivateKey::from_seed(pqmote::hash::Sha256, TALL, &IDENTIFIER, seed).ok()?;
    require(W::wiped("public_key", || key.public_key()).ok()?.as_bytes() == expected)
}

/// A key record, and a signer in flash.
pub fn device<W: Watch, H: Hash + Default>(
    &Secrets { seed, expected, .. }: &Secrets<'_>,
) -> Option<()> {
    let (flash, out) = (&mut [0xFF; TREES.end as usize], &mut [0; SIGNATURE_LEN]);
    let ram = &mut [0; PARAMS.device_ram_len(UNCACHED_HEIGHT)];
    let key = PrivateKey::from_seed(H::default(), PARAMS, &IDENTIFIER, seed).ok()?;
    let record = W::wiped("to_record", || key.to_record(0..PARAMS.capacity())).ok()?;
    let load = || PrivateKey::from_record(H::default(), record.expose());
    let (key, indices) = W::wiped("from_record", load).ok()?;
    // These two leave the fingerprint, which the flash holds in the open.
    W::watch(Claim::Public, "provision", || {
        FlashIndex::provision(ArrayFlash(flash), INDEX, &key, indices)
    })
    .ok()?;
    let index =
        W::watch(Claim::Public, "open", || FlashIndex::open(ArrayFlash(flash), INDEX, &key, 1))
            .ok()?;
    let new = || DeviceSigner::new(key, index, TREES, UNCACHED_HEIGHT, ram);
    let mut signer = W::moving("DeviceSigner::new", new).ok()?;
    W::wiped("prepare", || signer.prepare(8)).ok()?;
    W::wiped("public_key", || signer.public_key()).ok()?;
    require(sign::<W>(&mut signer, &[], out)? == expected)?;
    stream::<W>(&mut signer, &[], out, Claim::Wiped)?;
    drop(signer);

    // Every other stored node is damaged, for the recursion that mends them.
    flash[TREES.start as usize..].chunks_mut(128).for_each(|pair| pair[8] ^= 1);
    let (key, _) = load().ok()?;
    let index = FlashIndex::open(ArrayFlash(flash), INDEX, &key, 1).ok()?;
    let mut signer = DeviceSigner::new(key, index, TREES, UNCACHED_HEIGHT, ram).ok()?;
    W::wiped("public_key, with damage", || signer.public_key()).ok()?;
    sign::<W>(&mut signer, &[], out).map(drop)
}

/// Polls `future` up to `polls` times, and drops it. It lies in the frame that is watched.
fn run<T>(polls: usize, future: impl Future<Output = T>) -> Option<T> {
    let (mut future, mut context) = (pin!(future), Context::from_waker(Waker::noop()));
    (0..polls).find_map(|_| match future.as_mut().poll(&mut context) {
        Poll::Ready(output) => Some(output),
        Poll::Pending => None,
    })
}

/// A signer in async flash. Its futures hold the seeds of lower trees while they wait.
pub fn async_device<W: Watch>(&Secrets { seed, expected, .. }: &Secrets<'_>) -> Option<()> {
    let (flash, out) = (&mut [0xFF; TREES.end as usize], &mut [0; SIGNATURE_LEN]);
    let ram = &mut [0; PARAMS.device_ram_len(UNCACHED_HEIGHT)];
    let key = PrivateKey::from_seed(Sha256, PARAMS, &IDENTIFIER, seed).ok()?;
    FlashIndex::provision(ArrayFlash(flash), INDEX, &key, 0..PARAMS.capacity()).ok()?;
    let open = asynch::FlashIndex::open(Waiting(ArrayFlash(flash)), INDEX, &key, 1);
    let index = run(usize::MAX, open)?.ok()?;
    let new = || asynch::DeviceSigner::new(key, index, TREES, UNCACHED_HEIGHT, ram);
    let mut signer = W::moving("DeviceSigner::new", new).ok()?;
    let public = Claim::Public;
    W::watch(public, "public_key", || run(usize::MAX, signer.public_key()))?.ok()?;
    W::watch(public, "prepare, dropped", || run(300, signer.prepare(u32::MAX)));
    let signature =
        W::watch(public, "sign", || run(usize::MAX, signer.sign(MESSAGE, out)))?.ok()?;
    require(signature == expected)
}
