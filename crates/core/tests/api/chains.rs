//! `chain` and `chains`, default and tuned, against their definition.

use pqmote_core::hash::{Bits192, Digest, Hash, HashError, Offload, Sha256, Sha256Small, Shake256};
use pqmote_testkit::{MockUnit, seeded};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::hashers::{Reference, sha256, shake256};

struct Case {
    prefix: [u8; 22],
    first: u8,
    last: u8,
    values: Vec<Digest>,
}

impl Case {
    fn check_with<const N: usize, H: Hash>(&self, hash: &H, reference: Reference) {
        let (Self { prefix, first, last, values }, name) = (self, std::any::type_name::<H>());
        let mut together = values.clone();
        hash.chains::<N>(prefix, *first, *last, &mut together).unwrap();

        for (k, (mut alone, together)) in values.iter().copied().zip(together).enumerate() {
            let number = u16::from_be_bytes([prefix[20], prefix[21]]).wrapping_add(k as u16);
            let prefix = [&prefix[..20], &number.to_be_bytes()].concat();
            let steps = (0..=last.wrapping_sub(*first)).map(|step| first.wrapping_add(step));
            let expected =
                steps.fold(alone, |value, j| reference(&[&prefix, &[j][..], &value[..N]].concat()));

            hash.chain::<N>(&prefix.try_into().unwrap(), *first, *last, &mut alone).unwrap();
            assert_eq!(alone[..N], expected[..N], "{name}: chain");
            assert_eq!(together[..N], expected[..N], "{name}: chain {k} of chains");
        }
    }

    fn check(&self, hash: impl Hash, reference: Reference) {
        self.check_with::<24, _>(&hash, reference);
        self.check_with::<32, _>(&hash, reference);
    }

    fn check_every_hash(&self) {
        self.check(Sha256, sha256);
        self.check(Sha256Small, sha256);
        self.check(Bits192(&Sha256), sha256);
        self.check(Shake256, shake256);
        // `long` has no context at all, so every step must go to `short`.
        let (short, long) = (MockUnit::with_contexts(1), MockUnit::with_contexts(0));
        self.check(Offload { short: &short, long: &long }, sha256);
    }
}

#[test]
fn steps_and_chain_numbers_wrap() {
    for (first, last) in [(0, 0), (255, 255), (255, 0), (0, 255), (255, 254)] {
        for number in [0x00FC_u16, 0xFFFC] {
            let mut prefix = [0xFF; 22];
            prefix[20..].copy_from_slice(&number.to_be_bytes());
            Case { prefix, first, last, values: vec![[0xFF; 32]; 9] }.check_every_hash();
        }
    }
}

#[test]
fn a_failure_at_any_call_fails_the_walk_and_frees_the_unit() {
    let unit = MockUnit::with_contexts(1);
    let walk = || Hash::chains::<32>(&&unit, &[0; 22], 0, 2, &mut [[0; 32]; 2]);
    walk().unwrap();
    for call in 0..unit.calls.get() {
        unit.fail_at_call.set(Some(unit.calls.get() + call));
        assert_eq!([walk(), walk()], [Err(HashError), Ok(())], "call {call}");
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn seeded_values(
        prefix: [u8; 22],
        first: u8,
        steps in 0..20u8,
        values in vec(any::<Digest>(), 0..50),
    ) {
        Case { prefix, first, last: first.wrapping_add(steps), values }.check_every_hash();
    }
}
