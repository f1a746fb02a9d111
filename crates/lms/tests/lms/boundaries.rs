//! Crossing from one subtree to the next.

use std::collections::HashMap;

use pqmote_core::hash::{HashFunction, Sha256};
use pqmote_lms::{Form, Params, SignatureInfo, SigningKey};
use pqmote_sig::{NoRng, Signer};
use pqmote_testkit::RamStore;
use pqmote_testkit::lms::{params, sign_at};

use crate::support::{ACCEPTED, private_key, verdicts};

/// Checks signatures, and remembers all that each parent leaf has put out.
struct Audit {
    key: Vec<u8>,
    /// By the leaves from the top down to the parent: its signature and the child key.
    parents: HashMap<Vec<u32>, [Vec<u8>; 2]>,
}

impl Audit {
    fn new(params: Params) -> Self {
        let key = private_key(Sha256, params).public_key().unwrap().as_bytes().to_vec();
        Self { key, parents: HashMap::new() }
    }

    fn check(&mut self, index: u64, message: &[u8], signature: &[u8]) {
        let verdicts = verdicts(HashFunction::Sha256, Form::Hss, &self.key, &[message], signature);
        assert_eq!(verdicts, ACCEPTED, "index {index}");
        let info = SignatureInfo::parse(signature, Form::Hss).unwrap();
        assert_eq!(info.index(), Some(index));

        let mut path = Vec::new();
        for level in info.levels() {
            let Some(child_key) = level.child_key else { break };
            path.push(level.leaf);
            let output = [level.signature.to_vec(), child_key.to_vec()];
            let first = self.parents.entry(path.clone()).or_insert(output.clone());
            assert!(*first == output, "leaf {path:?} signed twice, at index {index}");
            let sharing = self.parents.values().filter(|[_, key]| key == child_key);
            assert_eq!(sharing.count(), 1, "two leaves have one child, at index {index}");
        }
    }
}

/// Signs the indices around each boundary: reloaded with no cache, reloaded with the last one's
/// cache, and without a reload. The messages differ, so only a parent can repeat itself.
fn cross(params: Params, boundaries: impl IntoIterator<Item = u64>) {
    let (mut audit, mut saved) = (Audit::new(params), vec![0; params.cache_len::<Sha256>(2)]);
    let mut out = vec![0; params.signature_len::<Sha256>()];
    for boundary in boundaries {
        let indices = boundary.saturating_sub(2)..params.capacity().min(boundary + 2);
        let (mut key, mut cache) = (private_key(Sha256, params), saved.clone());
        key.attach_cache(&mut cache).unwrap();
        let mut running = SigningKey::new(key, RamStore::at(indices.start));

        for index in indices {
            audit.check(index, b"a", &sign_at(private_key(Sha256, params), index, b"a"));
            let mut reloaded = private_key(Sha256, params);
            reloaded.attach_cache(&mut saved).unwrap();
            audit.check(index, b"b", &sign_at(reloaded, index, b"b"));
            audit.check(index, b"c", running.sign(b"c", &mut NoRng, &mut out).unwrap());
        }
    }
}

#[test]
fn every_boundary_of_two_levels() {
    cross(params(&[(5, 2), (5, 2)]), (0..=32).map(|tree| 32 * tree));
}

#[test]
fn boundaries_of_three_levels() {
    // At 1024 and 1056 the bottom tree has the same parent leaf number as at 0 and 32.
    cross(params(&[(5, 2), (5, 4), (5, 1)]), [0, 32, 992, 1024, 1056, 31 * 1024, 32 * 1024]);
}

#[test]
fn boundaries_between_unequal_heights() {
    cross(params(&[(5, 2), (10, 2)]), [1024]);
    cross(params(&[(10, 2), (5, 2)]), [1024]);
}
