//! The arithmetic agrees with `num-bigint`, on numbers whose words are often all zeros or all ones.

use num_bigint::BigUint;
use pqmote_bignum::nist::{Curve, P256, P384};
use pqmote_bignum::{Number, field25519, rsa};
use proptest::collection::vec;
use proptest::prelude::*;

fn word() -> impl Strategy<Value = u32> {
    prop_oneof![
        Just(0),
        Just(1),
        Just(u32::MAX),
        Just(u32::MAX - 1),
        Just(1 << 31),
        any::<u32>(),
        any::<u32>()
    ]
}

fn number<const N: usize>() -> impl Strategy<Value = Number<N>> {
    vec(word(), N).prop_map(|words| Number(words.try_into().unwrap()))
}

fn big<const N: usize>(number: &Number<N>) -> BigUint {
    BigUint::from_slice(&number.0)
}

fn two_to(power: usize) -> BigUint {
    BigUint::from(1_u8) << power
}

fn check_field<C: Curve<N>, const N: usize>(p: BigUint, a: Number<N>, b: Number<N>) {
    let of = |big: &BigUint| Number::<N>::from_be_bytes(&big.to_bytes_be());
    let (a, b) = (big(&a) % &p, big(&b) % &p);
    for b in [(&p - &b) % &p, &p - 1_u8, b] {
        assert_eq!(big(&C::add(&of(&a), &of(&b))), (&a + &b) % &p);
        assert_eq!(big(&C::sub(&of(&a), &of(&b))), (&a + &p - &b) % &p);
        let product = big(&C::mul(&of(&a), &of(&b)));
        assert!(product < p);
        assert_eq!((product << (32 * N)) % &p, &a * &b % &p);
    }
}

proptest! {
    #![proptest_config(pqmote_testkit::seeded(500))]

    #[test]
    fn the_field_of_p256(a in number(), b in number()) {
        check_field::<P256, 8>(two_to(256) - two_to(224) + two_to(192) + two_to(96) - 1_u8, a, b);
    }

    #[test]
    fn the_field_of_p384(a in number(), b in number()) {
        check_field::<P384, 12>(two_to(384) - two_to(128) - two_to(96) + two_to(32) - 1_u8, a, b);
    }

    #[test]
    fn the_field_of_25519(a in number(), b in number(), factor in 0..1_u32 << 20) {
        use field25519::{invert, mul, reduce, scale_add, sum_and_difference};
        let (p, value) = (two_to(255) - 19_u8, |it: &Number<8>| big(&reduce(it)));
        let [sum, difference] = sum_and_difference(&a, &b);
        prop_assert_eq!(value(&sum), (big(&a) + big(&b)) % &p);
        prop_assert_eq!(value(&difference), (big(&a) + 4_u8 * &p - big(&b)) % &p);
        prop_assert_eq!(value(&mul(&a, &b)), big(&a) * big(&b) % &p);
        prop_assert_eq!(value(&scale_add(&a, factor, &b)), (big(&a) * factor + big(&b)) % &p);
        prop_assert_eq!(value(&mul(&a, &invert(&a))) == two_to(0), big(&a) % &p != BigUint::ZERO);
    }
}

proptest! {
    #![proptest_config(pqmote_testkit::seeded(100))]

    #[test]
    fn a_power_for_rsa(modulus in number::<128>(), base in number::<128>(), bits in 2047..4096_usize, exponent in word()) {
        let modulus = (big(&modulus) % two_to(bits)) | two_to(bits) | two_to(0);
        let (base, exponent, mut out) = (big(&base) % &modulus, exponent | 3, modulus.to_bytes_be());
        rsa::raise::<32>(&base.to_bytes_be(), exponent, &modulus.to_bytes_be(), &mut out).unwrap();
        prop_assert_eq!(BigUint::from_bytes_be(&out), base.modpow(&exponent.into(), &modulus));
    }
}

#[test]
fn reduction_modulo_25519_at_each_multiple_of_p() {
    let p = two_to(255) - 19_u8;
    for value in (0..80_u8).flat_map(|step| [&p - 40_u8 + step, two_to(256) - 1_u8 - step]) {
        assert_eq!(
            big(&field25519::reduce(&Number::from_be_bytes(&value.to_bytes_be()))),
            value % &p
        );
    }
}
