//! The tree cache makes signing fast. Neither its size nor its content changes a result.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicU32, Ordering};

use pqmote_core::hash::{Bits192, Hash, HashFunction, Sha256};
use pqmote_lms::{CacheStatus, Join, Params, PrivateKey, Progress};
use pqmote_testkit::lms::{TestKey, params, sign_at};
use pqmote_testkit::{MockUnit, SeededRng};

use crate::support::{ACCEPTED, MESSAGE, Sample, private_key};

/// Under top leaf 2.
const INDEX: u64 = 2 * 32 + 21;
/// Each section of the caches here has a header and the top seven nodes.
const CUT: u32 = 3;
const HEADER_LEN: usize = 48;
const SECTION_LEN: usize = HEADER_LEN + 7 * 32;

static SAMPLE: LazyLock<Sample> =
    LazyLock::new(|| Sample::new(HashFunction::Sha256, params(&[(5, 2), (5, 2)]), INDEX));

fn built<H: Hash>(key: PrivateKey<'_, H>, cut: u32, index: u64) -> Vec<u8> {
    let mut cache = vec![0; key.params().cache_len::<H>(cut)];
    let mut key = key; // Rebound, so that it may borrow a local.
    assert_eq!(key.attach_cache(&mut cache), Ok(CacheStatus::Blank));
    assert!(key.prepare(index, u32::MAX).unwrap().is_complete());
    key.cache().to_vec()
}

fn own_cache(index: u64) -> Vec<u8> {
    built(private_key(Sha256, SAMPLE.params), CUT, index)
}

/// Checks that the key and the signature are the usual ones with `cache`, and that it is sound
/// afterwards. Returns what the key first found in it.
#[track_caller]
fn use_cache(mut cache: Vec<u8>) -> CacheStatus {
    let mut key = private_key(Sha256, SAMPLE.params);
    let status = key.attach_cache(&mut cache).unwrap();
    assert_eq!(key.public_key().unwrap().as_bytes(), SAMPLE.key);
    assert!(sign_at(key, INDEX, MESSAGE) == SAMPLE.signature);
    assert!(cache == own_cache(INDEX) || cache.len() != 2 * SECTION_LEN);
    status
}

#[test]
fn no_size_changes_a_result() {
    fn check<H: Hash + Copy>(hash: H, params: Params, index: u64, cuts: &[u32]) {
        let public = private_key(hash, params).public_key().unwrap();
        let signature = sign_at(private_key(hash, params), index, MESSAGE);
        let exact = cuts.iter().map(|&cut| params.cache_len::<H>(cut));
        for len in exact.flat_map(|len| [len - 1, len, len + 1]).chain([0, 1, 47, 1001, 100_001]) {
            let (mut key, mut cache) = (private_key(hash, params), vec![0; len]);
            let fits = len >= params.cache_len::<H>(25);
            let status = if fits { CacheStatus::Blank } else { CacheStatus::TooSmall };
            assert_eq!(key.attach_cache(&mut cache), Ok(status), "{len} bytes");
            assert_eq!(key.public_key(), Ok(public), "{len} bytes");
            assert!(sign_at(key, index, MESSAGE) == signature, "{len} bytes");
        }
    }
    check(Sha256, SAMPLE.params, INDEX, &[0, 1, 2, 3, 4, 5, 6, u32::MAX]);
    check(Bits192(Sha256), params(&[(5, 4), (5, 1), (5, 2)]), 12_345, &[0, 1, 2, 3, 4, 5]);
    check(Bits192(Sha256), params(&[(10, 2), (5, 2)]), 12_345, &[0, 4, 6, 10]);
}

#[test]
fn a_saved_cache_is_authentic_complete_and_free_of_the_seed() {
    let (mut key, mut cache) = (private_key(Sha256, SAMPLE.params), own_cache(INDEX));
    assert_eq!(cache.len(), 2 * SECTION_LEN);
    assert!(!cache.windows(8).any(|bytes| key.expose_seed().starts_with(bytes)));
    assert_eq!(use_cache(cache.clone()), CacheStatus::Authentic);
    key.attach_cache(&mut cache).unwrap();
    assert_eq!(key.prepare(INDEX, 0), Ok(Progress { done: 64, total: 64 }));
}

#[test]
fn every_flipped_byte_is_noticed() {
    let cache = own_cache(INDEX);
    for at in 0..cache.len() {
        let mut damaged = cache.clone();
        damaged[at] ^= 1 << (at % 8);
        let mut key = private_key(Sha256, SAMPLE.params);
        assert_eq!(key.attach_cache(&mut damaged), Ok(CacheStatus::Rejected), "byte {at}");
        assert!(sign_at(key, INDEX, MESSAGE) == SAMPLE.signature, "byte {at}");
        assert!(damaged == cache, "byte {at}");
    }
}

#[test]
fn noise_erased_flash_and_another_layout_are_rejected() {
    assert_eq!(use_cache(SeededRng::new(1).bytes(2 * SECTION_LEN)), CacheStatus::Rejected);
    assert_eq!(use_cache(vec![0xFF; 2 * SECTION_LEN]), CacheStatus::Rejected);
    for cut in [CUT - 1, CUT + 1] {
        let mut resized = own_cache(INDEX);
        resized.resize(SAMPLE.params.cache_len::<Sha256>(cut), 0);
        assert_eq!(use_cache(resized), CacheStatus::Rejected);
    }
}

#[test]
fn another_keys_cache_is_rejected() {
    let own = private_key(Sha256, SAMPLE.params);
    let (id, seed) = (own.identifier(), own.expose_seed());
    let others = [
        (SAMPLE.params, &[7; 16], seed),
        (SAMPLE.params, id, &[7; 32]),
        (params(&[(5, 2), (5, 4)]), id, seed),
    ];
    for (params, id, seed) in others {
        let other = PrivateKey::from_seed(Sha256, params, id, seed).unwrap();
        assert_eq!(use_cache(built(other, CUT, INDEX)), CacheStatus::Rejected);
    }
}

#[test]
fn a_cache_from_another_position_is_authentic_but_not_used() {
    for index in [0, INDEX - 32, INDEX + 32, 1023] {
        assert_eq!(use_cache(own_cache(index)), CacheStatus::Authentic);
    }
}

#[test]
fn a_well_formed_cache_with_another_child_root_is_rejected() {
    let own = own_cache(INDEX);
    let stranger = built(TestKey::new(Sha256, SAMPLE.params, 1).private_with(Sha256), CUT, INDEX);
    let (tag, fields) = (SECTION_LEN..SECTION_LEN + 32, SECTION_LEN + 32..SECTION_LEN + HEADER_LEN);
    // Whole trees with their MACs: a stranger's, a neighbour's and the parent's own.
    for donor in [&stranger[SECTION_LEN..], &own_cache(0)[SECTION_LEN..], &own[..SECTION_LEN]] {
        let mut forged = [&own[..SECTION_LEN], donor].concat();
        forged[fields.clone()].copy_from_slice(&own[fields.clone()]);
        assert_eq!(use_cache(forged.clone()), CacheStatus::Rejected);
        forged[tag.clone()].copy_from_slice(&own[tag.clone()]);
        assert_eq!(use_cache(forged.clone()), CacheStatus::Rejected);
        forged[tag.clone()].fill(0);
        assert_eq!(use_cache(forged), CacheStatus::Rejected);
    }
}

#[test]
fn a_half_built_cache_resumes_where_it_stopped() {
    let work = |cache: &mut [u8], leaves| {
        let unit = MockUnit::with_contexts(2);
        let mut key = private_key(&unit, SAMPLE.params);
        assert_ne!(key.attach_cache(cache), Ok(CacheStatus::Rejected));
        (key.prepare(INDEX, leaves).unwrap(), unit.hashes.get())
    };
    let (_, in_one_go) = work(&mut [0; 2 * SECTION_LEN], u32::MAX);
    // A step is a whole number of cached nodes, of eight leaves each.
    for (leaves, step) in [(1, 8), (8, 8), (9, 16)] {
        let (mut cache, mut hashes) = (vec![0; 2 * SECTION_LEN], 0);
        for done in (step..=64).step_by(step as usize) {
            let (progress, cost) = work(&mut cache, leaves);
            assert_eq!(progress, Progress { done, total: 64 });
            assert_eq!(work(&mut cache, 0).0, progress);
            assert_eq!(use_cache(cache.clone()), CacheStatus::Authentic);
            hashes += cost;
        }
        assert!(cache == own_cache(INDEX));
        assert!(hashes < in_one_go + in_one_go / 100, "{hashes} against {in_one_go}");
    }
}

#[test]
fn a_half_built_child_tree_is_not_continued_at_another_position() {
    let (mut key, mut cache) = (private_key(Sha256, SAMPLE.params), vec![0; 2 * SECTION_LEN]);
    key.attach_cache(&mut cache).unwrap();
    assert_eq!(key.prepare(0, 48), Ok(Progress { done: 48, total: 64 }));
    assert_eq!(key.prepare(INDEX, 0), Ok(Progress { done: 32, total: 64 }));
    assert_eq!(use_cache(cache), CacheStatus::Authentic);
}

#[test]
fn without_a_cache_there_is_nothing_to_prepare() {
    let progress = private_key(Sha256, SAMPLE.params).prepare(INDEX, 1).unwrap();
    assert!(progress.is_complete() && progress.total == 0);
}

/// Starts a thread for every second half.
#[derive(Default)]
struct Threads(AtomicU32);

impl Join for Threads {
    fn join<A: Send, B: Send>(
        &self,
        a: impl FnOnce() -> A + Send,
        b: impl FnOnce() -> B + Send,
    ) -> (A, B) {
        self.0.fetch_add(1, Ordering::Relaxed);
        std::thread::scope(|scope| {
            let b = scope.spawn(b);
            (a(), b.join().unwrap())
        })
    }
}

#[test]
fn prepare_parallel_equals_prepare_at_every_step() {
    fn check<H: Hash + Copy + Sync>(hash: H, cut: u32, leaves: u32) {
        let (params, threads) = (SAMPLE.params, Threads::default());
        let mut caches = [(); 2].map(|()| vec![0; params.cache_len::<H>(cut)]);
        let [mut serial, mut parallel] = caches.each_mut().map(|cache| {
            let mut key = private_key(hash, params);
            key.attach_cache(cache).unwrap();
            key
        });
        while !serial.prepare(INDEX, 0).unwrap().is_complete() {
            let progress = parallel.prepare_parallel(INDEX, leaves, &threads);
            assert_eq!(progress, serial.prepare(INDEX, leaves));
            assert!(parallel.cache() == serial.cache());
        }
        assert!(threads.0.into_inner() > 0);
    }
    check(Sha256, 0, u32::MAX);
    check(Sha256, 0, 7);
    check(Bits192(Sha256), 2, 11);
}

#[test]
fn with_a_cache_one_signature_at_h15_hashes_under_a_hundredth_of_key_generation() {
    // An H15 tree is 1,024 trees of height 5, and a little more.
    let unit = MockUnit::with_contexts(2);
    private_key(&unit, params(&[(5, 4)])).public_key().unwrap();
    let key_generation = 1024 * unit.compressions.get();

    let (hash, params) = (HashFunction::Sha256, params(&[(15, 4)]));
    let mut cache = built(private_key(Sha256, params), 8, 0);
    assert!(cache.len() < 8300);
    for index in [0, 20_000, 32_767] {
        unit.compressions.set(0);
        let mut key = private_key(&unit, params);
        assert_eq!(key.attach_cache(&mut cache), Ok(CacheStatus::Authentic));
        let public = key.public_key().unwrap().as_bytes().to_vec();
        let sample = Sample { hash, params, key: public, signature: sign_at(key, index, MESSAGE) };
        assert!(100 * unit.compressions.get() <= key_generation, "{:?}", unit.compressions);
        assert_eq!(sample.judge(&sample.signature), ACCEPTED);
    }
}
