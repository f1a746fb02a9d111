//! SP 800-186, section 3.2.1.4.

use super::{Curve, multiples};
use crate::Number;
use crate::arch::as_number;
use crate::montgomery::{Modulus, product, zeros};

#[derive(Debug, Clone, Copy)]
pub struct P384;

static FIELD: Modulus<12> = Modulus::new(
    "fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffeffffffff0000000000000000ffffffff",
);
static ORDER: Modulus<12> = Modulus::new(
    "ffffffffffffffffffffffffffffffffffffffffffffffffc7634d81f4372ddf581a0db248b0a77aecec196accc52973",
);
static B: Number<12> = FIELD.constant(Number::from_hex("b3312fa7e23ee7e4988e056be3f82d19181d9c6efe8141120314088f5013875ac656398d8a2ed19d2a85c8edd3ec2aef"));
static MULTIPLES: [[Number<12>; 2]; 8] = multiples(
    &FIELD,
    [
        "aa87ca22be8b05378eb1c71ef320ad746e1d3b628ba79b9859f741e082542a385502f25dbf55296c3a545e3872760ab7",
        "3617de4a96262c6f5d9e98bf9292dc29f8f41dbd289a147ce9da3113b5f0b8c00a60b1ce1d7e819d7a431d7c90ea0e5f",
        "077a41d4606ffa1464793c7e5fdc7d98cb9d3910202dcd06bea4f240d3566da6b408bbae5026580d02d7e5c70500c831",
        "c995f7ca0b0c42837d0bbe9602a9fc998520b41c85115aa5f7684c0edc111eacc24abd6be4b5d298b65f28600a2f1df1",
        "11de24a2c251c777573cac5ea025e467f208e51dbff98fc54f6661cbe56583b037882f4a1ca297e60abcdbc3836d84bc",
        "8fa696c77440f92d0f5837e90a00e7c5284b447754d5dee88c986533b6901aeb3177686d0ae8fb33184414abe6c1713a",
        "283c1d7365ce4788f29f8ebf234edffead6fe997fbea5ffa2d58cc9dfa7b1c508b05526f55b9ebb2040f05b48fb6d0e1",
        "9475c99061e41b88ba52efdb8c1690471a61d867ed799729d9c92cd01dbd225630d84ede32a78f9e64664cdac512ef8c",
        "8f0a39a4049bcb3ef1bf29b8b025b78f2216f7291e6fd3bac6cb1ee285fb6e21c388528bfee2b9535c55e4461079118b",
        "62c77e1438b601d6452c4a5322c3a9799a9b3d7ca3c400c6b7678854aed9b3029e743efedfd51b68262da4f9ac664af8",
        "099056e27da7b998da1eeec2904816c57fe935ed5837c37456c9fd14892d3f8c4749b66e3afb81d626356f3b55b4ddd8",
        "2e4c0c234e30ab96688505544ac5e0396fc4eed8dfc363fd43ff93f41b52a3255466d51263aaff357d5dba8138c5e0bb",
        "a567ba97b67aea5bafdaf5002ffcc6ab9632bff9f01f873f6267bcd1f0f11c139ee5f441abd99f1baaf1ca1e3b5cbce7",
        "de1b38b3989f3318644e4147af164ecc5185595046932ec086329be057857d66776bcb8272218a7d6423a12736f429cc",
        "b3d13fc8b32b01058cc15c11d813525522a94156fff01c205b21f9f7da7c4e9ca849557a10b6383b4b88701a9606860b",
        "152919e7df9162a61b049b2536164b1beebac4a11d749af484d1114373dfbfd9838d24f8b284af50985d588d33f7bd62",
    ],
);

impl Curve<12> for P384 {
    const FIELD: &Modulus<12> = &FIELD;
    const ORDER: &Modulus<12> = &ORDER;
    const B: &Number<12> = &B;
    const MULTIPLES: &[[Number<12>; 2]; 8] = &MULTIPLES;

    /// With words w = 2^32, p + 1 is w - w^3 - w^4 + w^12. So the factor m of p that clears a word is
    /// that word itself, and m p takes no multiplication.
    #[inline(never)]
    fn mul(a: &Number<12>, b: &Number<12>) -> Number<12> {
        let mut halves = zeros::<12>();
        product(halves.as_flattened_mut().as_chunks_mut().0, a.0.as_chunks().0, b.0.as_chunks().0);
        let ([low, high], mut above, mut carry) = (&mut halves, Number::ZERO, 0_i64);
        // Written out, so that the indices are constants at any `opt-level`.
        macro_rules! columns {
            ($($at:literal)*) => {$(
                let factor = |back| low.get(usize::wrapping_sub($at, back)).map_or(0, |&word| i64::from(word));
                carry += factor(0) + factor(1) - factor(3) - factor(4) + factor(12);
                *if $at < 12 { &mut low[$at % 12] } else { &mut above.0[$at % 12] } = carry as u32;
                carry >>= 32;
            )*};
        }
        columns!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23);
        debug_assert!(carry == 0);
        FIELD.add(as_number(high), &above)
    }

    #[inline(always)]
    fn square(a: &Number<12>) -> Number<12> {
        Self::mul(a, a)
    }

    #[inline(always)]
    fn add(a: &Number<12>, b: &Number<12>) -> Number<12> {
        FIELD.add(a, b)
    }

    #[inline(always)]
    fn sub(a: &Number<12>, b: &Number<12>) -> Number<12> {
        FIELD.sub(a, b)
    }
}
