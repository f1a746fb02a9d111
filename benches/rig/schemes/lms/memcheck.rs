//! LMS and HSS: each standard hash at each width, and both signers. Every tree has 32 leaves.

use pqmote::hash::{Bits192, Hash, Sha256, Shake256};
use pqmote::lms::{
    CacheStatus, Candidate, DeviceSigner, FlashIndex, Form, Height, Level, Params, PrivateKey,
    SigningKey, VerifyingKey, Width,
};
use pqmote::sig::{NoRng, Signer, Signing, Verifier};
use pqmote_lms::hazmat::{Leaf, sign_once};
use pqmote_runtime::array_flash::{ArrayFlash, PAGE};
use pqmote_runtime::valgrind::{Outcome, SecretRng, assert_secret};

use super::ram_index::RamIndex;

const IDENTIFIER: &[u8; 16] = b"a public tree ID";
const MESSAGE: &[u8] = b"image";

pub fn run() -> Outcome {
    with_hash(Sha256, &[Width::W2, Width::W1])?;
    with_hash(Bits192(Sha256), &[Width::W2])?;
    with_hash(Shake256, &[Width::W1])?;
    with_hash(Bits192(Shake256), &[Width::W1])?;
    without_a_cache()?;
    on_a_device()
}

fn private_key<'c, H: Hash>(hash: H, widths: &[Width]) -> PrivateKey<'c, H> {
    let levels: Vec<_> = widths.iter().map(|&width| Level::new(Height::H5, width)).collect();
    let (params, seed) = (Params::hss(&levels).unwrap(), SecretRng::default().bytes::<32>());
    PrivateKey::from_seed(hash, params, IDENTIFIER, &seed[..H::FUNCTION.output_len()]).unwrap()
}

/// Key generation, a cache that is loaded again whole and damaged, and signing. Whole trees take
/// long under Valgrind, so the other widths get a one-time signature alone.
fn with_hash<H: Hash + Copy>(hash: H, widths: &[Width]) -> Outcome {
    let mut key = private_key(hash, widths);
    let mut cache = vec![0; key.params().cache_len::<H>(1)];
    key.attach_cache(&mut cache)?;
    let public = key.public_key()?;
    let verifier = VerifyingKey::new(hash, public.as_bytes(), Form::Hss)?;

    let (mut whole, mut damaged) = (key.cache().to_vec(), key.cache().to_vec());
    damaged[0] ^= 1;
    assert_eq!(key.attach_cache(&mut damaged)?, CacheStatus::Rejected);
    assert_eq!(key.attach_cache(&mut whole)?, CacheStatus::Authentic);

    let (mut signer, mut out) = (SigningKey::new(key, RamIndex(5)), vec![0; 20_000]);
    verifier.verify(MESSAGE, signer.sign(MESSAGE, &mut NoRng, &mut out)?)?;
    let mut candidates: [Candidate<H>; 2] = Default::default();
    let mut signing = signer.begin_fast_verify(&mut candidates)?;
    signing.update(MESSAGE);
    verifier.verify(MESSAGE, signing.finish(&mut out)?)?;

    let seed = signer.private_key().expose_seed();
    for &width in Width::ALL {
        let leaf = Leaf { identifier: IDENTIFIER, seed, width, q: 0 };
        sign_once(&hash, &leaf, None, MESSAGE, &mut out)?;
    }
    assert_secret(seed);
    Ok(())
}

/// The signer verifies what it signs, here and below.
fn without_a_cache() -> Outcome {
    let mut signer = SigningKey::new(private_key(Bits192(Sha256), &[Width::W1]), RamIndex(0));
    signer.sign(MESSAGE, &mut NoRng, &mut [0; 6_000])?;
    assert_secret(signer.private_key().expose_seed());
    Ok(())
}

/// From a key record and blank flash, and again after a restart.
fn on_a_device() -> Outcome {
    const UNCACHED_HEIGHT: u32 = 2;

    let key = private_key(Sha256, &[Width::W2]);
    let (params, record, index_range) = (*key.params(), key.to_record(0..32)?, 0..2 * PAGE);
    let trees = index_range.end..index_range.end + params.device_flash_len(UNCACHED_HEIGHT, PAGE);
    let mut flash = ArrayFlash(&mut vec![0xFF; trees.end as usize]);
    FlashIndex::provision(&mut flash, index_range.clone(), &key, 0..32)?;

    for _restart in 0..2 {
        let (key, _) = PrivateKey::from_record(Sha256, record.expose())?;
        assert_secret(key.expose_seed());
        let index = FlashIndex::open(&mut flash, index_range.clone(), &key, 4)?;
        let mut ram = vec![0; params.device_ram_len(UNCACHED_HEIGHT)];
        let mut signer = DeviceSigner::new(key, index, trees.clone(), UNCACHED_HEIGHT, &mut ram)?;
        for _ in 0..2 {
            signer.sign(MESSAGE, &mut NoRng, &mut [0; 5_000])?;
        }
    }
    Ok(())
}
