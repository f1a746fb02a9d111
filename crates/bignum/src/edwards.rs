//! The group of Ed25519 (RFC 8032, section 5.1), for verifying. Every value here is public.

use crate::Number;
use crate::digits::{Digit, PublicDigits};
use crate::field25519::{
    self as field, Element, add, mul, reduce, square, sub, sum_and_difference,
};
use crate::montgomery::Modulus;

static D: Element =
    Element::from_hex("52036cee2b6ffe738cc740797779e89800700a4d4141d8ab75eb4dca135978a3");
static ROOT_OF_MINUS_ONE: Element =
    Element::from_hex("2b8324804fc1df0b2b4d00993dfbd7a72f431806ad2fe478c4ee1b274a0ea0b0");
static ORDER: Modulus<8> =
    Modulus::new("1000000000000000000000000000000014def9dea2f79cd65812631a5cf5d3ed");

/// 1, 3 and so on to 15 times the base point.
static OF_BASE: [Addend; 8] = [
    Addend::affine([
        "07cf9d3a33d4ba65270b4898643d42c2cf932dc6fb8c0e192fbc93c6f58c3b85",
        "44fd2f9298f81267a5c18434688f8a09fd399f05d140beb39d103905d740913e",
        "6f117b689f0c65a85a1b7dcbdd43598c26d9e823ccaac49eabc91205877aaa68",
    ]),
    Addend::affine([
        "7a164e1b9a80f8f4c11b50029f016732025a8430e8864b8aaf25b0a84cee9730",
        "2ab91587555bda628131f31a214bd6bd3bd353fde5c1ba7d56611fe8a4fcd265",
        "5a2826af12b9b4c6d170e5458cf2db4c589423221c35da6214ae933f0dd0d889",
    ]),
    Addend::affine([
        "2945ccf146e206ebdd1beb0c5abfec448d5048c3c75eed02a212bc4408a5bb33",
        "154a7e73eb1b55f3e33cf11cb864a087d50014d14b2729b77f9182c3a447d6ba",
        "43aabe696b3bb69ab41b670b1bbda72d270e0807d0bdd1fcbcbbdbf1812a8285",
    ]),
    Addend::affine([
        "461bea69283c927e71b2528228542e497470353ab39dc0d26b1a5cd0944ea3bf",
        "1d6edd5d2e5317e09dea764f92192c3a6ca021533bba23a7ba6f2c9aaa3221b1",
        "7a9fbb1c6a0f90a7529c41ba5877adf3b3035f47053ea49af1836dc801b8b3a2",
    ]),
    Addend::affine([
        "34b9ed338add7f59ceb233c9c686f5b5a6509e6f51bc46c59b2e678aa6a8632f",
        "49c05a51fadc9c8f96cbc608e75eb04498a081b6f520419bf36e217e039d8064",
        "73c172021b008b06aaf6fc2993d4cf16e2ff83e8a719d22f06b4e8bf9045af1b",
    ]),
    Addend::affine([
        "4275aae2546d8faf113e847117703406e5d9fecf02302e272fbf00848a802ade",
        "18ab598029d5c77fa3a075556a8deb953ed6b36977088381315f5b0249864348",
        "3dc65522b53df94844311199b51a8622031eb4a13282e4a4d82b2cc5fd6089e9",
    ]),
    Addend::affine([
        "234fd7eec346f241537a0e12fb07ba07bf84b39ab5bcdedbbf70c222a2007f6d",
        "0267882d176024a79d12b232aaad5968aefcebc99b776f6b506f013b327fbf93",
        "497ba6fdaa097863a2ef37f891a7e5332437e6b1df8dd4715360a119732ea378",
    ]),
    Addend::affine([
        "61e22917f12de72b2dbdbdfac1f2d4d08648c28d189c246d24cecc0313cfeaa0",
        "43b5cd4218d05ebf7508300807b25192d3829ba42a9910d6040bcd86468ccf0b",
        "511d61210ae4d842032e5a7d93d64270eb38af4e373fdeee5d9a762f9bd0b516",
    ]),
];

/// A point on the curve.
#[derive(Debug, Clone, Copy)]
pub struct Point {
    x: Element,
    y: Element,
}

impl Point {
    /// Section 5.1.3, for a y that is below p. None if there is no such point, or if its order is small.
    #[inline(never)]
    pub fn decode(bytes: &[u8; 32]) -> Option<Self> {
        let y = field::decode(bytes);
        let yy = square(&y);
        let (u, v) = (sub(&yy, &Element::ONE), add(&mul(&yy, &D), &Element::ONE));
        let mut x = mul(&u, &field::power(&mul(&u, &v), 0b01, 2));
        let [if_other, if_root] = sum_and_difference(&mul(&v, &square(&x)), &u);
        if !is_zero(&if_root) {
            is_zero(&if_other).then_some(())?;
            x = mul(&x, &ROOT_OF_MINUS_ONE);
        }
        if reduce(&x).0[0] & 1 != u32::from(bytes[31] >> 7) {
            x = sub(&Element::ZERO, &x);
        }
        // The order divides 8 if four times the point is (0, 1) or (0, -1).
        let mut multiple = Fractions::of(&Self { x, y });
        multiple.double();
        multiple.double();
        (!is_zero(&multiple.e)).then_some(Self { x, y })
    }

    /// The encoding of `[s]B - [k]self`, where k is `digest` modulo the order (section 5.1.7).
    #[inline(never)]
    pub fn commitment(&self, s: &Number<8>, digest: &[u8; 64]) -> [u8; 32] {
        let [low, high] = [&digest[..32], &digest[32..]].map(Number::from_le_bytes);
        let k = ORDER.add(&ORDER.mul(&low, &ORDER.one), &ORDER.mul(&high, &ORDER.radix));
        let mut of_self = [OF_BASE[0]; 4];
        self.fill_with_odd_multiples(&mut of_self);

        let mut terms = [(s, &OF_BASE[..], false), (&k, &of_self, true)].map(
            |(scalar, table, is_subtracted)| {
                (PublicDigits::new(scalar, table.len()), table, is_subtracted)
            },
        );
        let mut sum = Fractions::of(&Self { x: Element::ZERO, y: Element::ONE });
        for position in PublicDigits::<8>::positions() {
            sum.double();
            for (digits, table, is_subtracted) in &mut terms {
                if let Some(Digit { index, is_negative }) = digits.at(position)
                    && let Some(multiple) = table.get(index)
                {
                    sum.add(multiple, is_negative != *is_subtracted);
                }
            }
        }
        sum.encode()
    }

    #[inline(never)]
    fn fill_with_odd_multiples(&self, [first, rest @ ..]: &mut [Addend; 4]) {
        let mut multiple = Fractions::of(self);
        *first = multiple.addend();
        for entry in rest {
            multiple.add(first, false);
            multiple.add(first, false);
            *entry = multiple.addend();
        }
    }
}

/// None unless it is below the order.
pub fn decode_scalar(bytes: &[u8]) -> Option<Number<8>> {
    Some(Number::from_le_bytes(bytes)).filter(|scalar| scalar.is_below(&ORDER.value).declassify())
}

fn is_zero(element: &Element) -> bool {
    reduce(element) == Element::ZERO
}

/// The point (e / g, h / f), as the formulas of section 5.1.4 leave it before their last products.
/// A doubling then skips the product for T, which it does not need. The formulas hold for all points.
struct Fractions {
    e: Element,
    f: Element,
    g: Element,
    h: Element,
}

/// Y + X and Y - X, 2 Z, and 2 d T.
#[derive(Clone, Copy)]
struct Addend {
    pair: [Element; 2],
    z: Element,
    t: Element,
}

impl Addend {
    /// With a Z of 1.
    const fn affine([sum, difference, t]: [&str; 3]) -> Self {
        Self {
            pair: [Element::from_hex(sum), Element::from_hex(difference)],
            z: Element::of(2),
            t: Element::from_hex(t),
        }
    }
}

impl Fractions {
    fn of(point: &Point) -> Self {
        Self { e: point.x, f: Element::ONE, g: Element::ONE, h: point.y }
    }

    #[inline(never)]
    fn double(&mut self) {
        let (x, y, zz) =
            (mul(&self.e, &self.f), mul(&self.g, &self.h), square(&mul(&self.f, &self.g)));
        [self.h, self.g] = sum_and_difference(&square(&y), &square(&x));
        self.e = sub(&square(&add(&x, &y)), &self.h);
        self.f = sub(&add(&zz, &zz), &self.g);
    }

    #[inline(never)]
    fn add(&mut self, other: &Addend, is_negated: bool) {
        let [sum, difference] = &sum_and_difference(&mul(&self.g, &self.h), &mul(&self.e, &self.f));
        let (c, d) = (mul(&mul(&self.e, &self.h), &other.t), mul(&mul(&self.f, &self.g), &other.z));
        let (first, second) = (usize::from(is_negated), usize::from(!is_negated));
        [self.h, self.e] = sum_and_difference(
            &mul(sum, &other.pair[first]),
            &mul(difference, &other.pair[second]),
        );
        let denominators = sum_and_difference(&d, &c);
        (self.g, self.f) = (denominators[first], denominators[second]);
    }

    #[inline(never)]
    fn addend(&self) -> Addend {
        let (z, t) = (mul(&self.f, &self.g), mul(&mul(&self.e, &self.h), &D));
        Addend {
            pair: sum_and_difference(&mul(&self.g, &self.h), &mul(&self.e, &self.f)),
            z: add(&z, &z),
            t: add(&t, &t),
        }
    }

    /// Section 5.1.2.
    #[inline(never)]
    fn encode(&self) -> [u8; 32] {
        let (inverse, mut bytes) = (field::invert(&mul(&self.f, &self.g)), [0; 32]);
        field::encode(&mul(&mul(&self.g, &self.h), &inverse), &mut bytes);
        bytes[31] |= (reduce(&mul(&mul(&self.e, &self.f), &inverse)).0[0] << 7) as u8;
        bytes
    }
}
