//! The sponges against the `sha3` and `shake` crates.

use pqmote_core::keccak::{Sha3_256, Sha3_512, Shake128, Shake256};
use pqmote_testkit::{SeededRng, seeded};
use proptest::prelude::*;
use sha3::Digest;
use shake::digest::ExtendableOutput;

#[test]
fn sha3_agrees_at_every_length_with_one_sponge() {
    let input = SeededRng::new(1).bytes(300);
    let (mut short, mut long) = (Sha3_256::new(), Sha3_512::new());
    let (mut digest, mut long_digest) = ([0; 32], [0; 64]);
    for input in (0..=input.len()).map(|len| &input[..len]) {
        short.absorb(input).finish(&mut digest);
        long.absorb(input).finish(&mut long_digest);
        assert_eq!(digest[..], sha3::Sha3_256::digest(input)[..]);
        assert_eq!(long_digest[..], sha3::Sha3_512::digest(input)[..]);
    }
}

macro_rules! shake_agrees {
    ($test:ident, $ours:ty, $twin:ty) => {
        proptest! {
            #![proptest_config(seeded(512))]

            #[test]
            fn $test(
                pieces in prop::collection::vec(prop::collection::vec(any::<u8>(), 0..200), 0..5),
                reads in prop::collection::vec(0..200_usize, 1..6),
            ) {
                let mut expected = vec![0; reads.iter().sum()];
                <$twin>::digest_xof(pieces.concat(), &mut expected);

                let (mut sponge, mut output) = (<$ours>::new(), Vec::new());
                for piece in &pieces {
                    sponge.absorb(piece);
                }
                let mut reader = sponge.reader();
                for len in reads {
                    let mut piece = vec![0; len];
                    reader.squeeze(&mut piece);
                    output.extend(piece);
                }
                prop_assert_eq!(output, expected);
            }
        }
    };
}

shake_agrees!(shake128_agrees_in_any_pieces, Shake128, shake::Shake128);
shake_agrees!(shake256_agrees_in_any_pieces, Shake256, shake::Shake256);

#[test]
fn lanes_are_the_same_stream_from_the_next_boundary() {
    let mut expected = [0; 8 * 64];
    shake::Shake128::digest_xof(b"lanes", &mut expected);
    for skipped in [0, 1, 8, 161, 168] {
        let (mut sponge, mut lanes) = (Shake128::new(), [0; 43]);
        let mut reader = sponge.absorb(b"lanes").reader();
        reader.squeeze(&mut vec![0; skipped]);
        reader.squeeze_lanes(&mut lanes);
        let bytes = lanes.map(u64::to_le_bytes);
        assert!(expected[skipped.next_multiple_of(8)..].starts_with(bytes.as_flattened()));
    }
}
