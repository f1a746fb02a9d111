//! The manual's account of the Ding-style exchange's hashes and samplers, followed with another
//! SHAKE and floating point. The published vectors cover the rest.

#![cfg(all(feature = "hazmat", feature = "research"))]

use std::f64::consts::FRAC_PI_2;
use std::iter::repeat_with;

use pqmote_rlwe::hazmat::{DingSamples, replay_ding};
use pqmote_rlwe::research::Ding;
use pqmote_testkit::SeededRng;
use pqmote_testkit::kex::Exchange;
use shake::digest::{ExtendableOutput, XofReader};
use shake::{Shake128, Shake256};

struct Manual<const N: usize>;

impl<const N: usize> Manual<N> {
    fn words<X: ExtendableOutput + Default>(
        purpose: u8,
        input: &[u8],
    ) -> impl Iterator<Item = u64> {
        let mut shake = X::default();
        shake.update(&[b"pqding", &[N.ilog2() as u8, purpose][..], input].concat());
        let (mut reader, mut word) = (shake.finalize_xof(), [0; 8]);
        repeat_with(move || {
            reader.read(&mut word);
            u64::from_le_bytes(word)
        })
    }

    fn hash(purpose: u8, parts: &[&[u8]]) -> Vec<u8> {
        Self::words::<Shake256>(purpose, &parts.concat())
            .take(4)
            .flat_map(u64::to_le_bytes)
            .collect()
    }

    fn gaussian(purpose: u8, seed: &[u8], deviation: f64) -> Vec<i32> {
        let words: Vec<_> = Self::words::<Shake256>(purpose, seed).take(N).collect();
        let fraction = |word: u64| word as f64 / 2_f64.powi(64);
        let pair = |[u, v]: &[u64; 2]| {
            let radius = deviation * (-2.0 * fraction(u | 1).ln()).sqrt();
            let (sine, cosine) = (fraction(v & !3 | 2) * FRAC_PI_2).sin_cos();
            [(cosine, v & 1), (sine, v >> 1 & 1)]
                .map(|(part, sign)| (radius * part).round() as i32 * (1 - 2 * sign as i32))
        };
        words.as_chunks().0.iter().flat_map(pair).collect()
    }

    fn check(q: u64, [alpha, beta, gamma]: [f64; 3]) {
        let (actual, mut rng) = (Exchange::<Ding<N>>::new(3), SeededRng::new(3));
        let noise = [rng.bytes(32), rng.bytes(32)];
        let seed = Self::hash(6, &[&noise[0]]);
        let low_bits = |word| word % q.next_power_of_two();
        let a = Self::words::<Shake128>(7, &seed).map(low_bits).filter(|value| *value < q);
        let a = a.take(N).collect::<Vec<_>>().try_into().unwrap();

        let (published, hints) = actual.reply.split_at(actual.reply.len() - N / 8);
        let offer_hash = Self::hash(8, &[&actual.offer]);
        let transcript = Self::hash(9, &[&offer_hash, published]);
        let small = [(&noise[0], &offer_hash), (&noise[1], &transcript)].map(|(noise, hash)| {
            let own = |purpose, deviation| Self::gaussian(purpose, noise, deviation);
            let challenge = Self::gaussian(5, hash, gamma);
            [own(0, alpha), own(1, alpha), own(2, beta), own(3, beta), own(4, beta), challenge]
        });
        let sides = small.each_ref().map(|[s, e, r, f, g, challenge]| DingSamples {
            s_e: [s, e],
            r_f: [r, f],
            g,
            challenge,
        });

        let (mut offer, mut reply) = (vec![0; published.len()], vec![0; actual.reply.len()]);
        let mut bits = vec![0; N / 8];
        replay_ding::<N>(&a, &sides, [&mut offer, &mut reply], [&mut bits, &mut []]);
        assert!([seed, offer].concat() == actual.offer, "another offer");
        assert!(reply == actual.reply, "another reply");
        assert_eq!(Self::hash(10, &[&transcript, hints, &bits]), actual.shared.expose());
    }
}

#[test]
fn both_sets_do_what_the_manual_says() {
    Manual::<1024>::check(915_641_436_161, [3.397, 1_229.845_368_67, 101.919]);
    Manual::<2048>::check(3_845_762_179_574_480_897, [3.397, 1_781_006.336, 161.371]);
}
