//! SP 800-186, section 3.2.1.3.

use super::{Curve, multiples};
use crate::Number;
use crate::arch::p256 as kernel;
use crate::montgomery::Modulus;

#[derive(Debug, Clone, Copy)]
pub struct P256;

static FIELD: Modulus<8> =
    Modulus::new("ffffffff00000001000000000000000000000000ffffffffffffffffffffffff");
static ORDER: Modulus<8> =
    Modulus::new("ffffffff00000000ffffffffffffffffbce6faada7179e84f3b9cac2fc632551");
static B: Number<8> = FIELD
    .constant(Number::from_hex("5ac635d8aa3a93e7b3ebbd55769886bc651d06b0cc53b0f63bce3c3e27d2604b"));
static MULTIPLES: [[Number<8>; 2]; 8] = multiples(
    &FIELD,
    [
        "6b17d1f2e12c4247f8bce6e563a440f277037d812deb33a0f4a13945d898c296",
        "4fe342e2fe1a7f9b8ee7eb4a7c0f9e162bce33576b315ececbb6406837bf51f5",
        "5ecbe4d1a6330a44c8f7ef951d4bf165e6c6b721efada985fb41661bc6e7fd6c",
        "8734640c4998ff7e374b06ce1a64a2ecd82ab036384fb83d9a79b127a27d5032",
        "51590b7a515140d2d784c85608668fdfef8c82fd1f5be52421554a0dc3d033ed",
        "e0c17da8904a727d8ae1bf36bf8a79260d012f00d4d80888d1d0bb44fda16da4",
        "8e533b6fa0bf7b4625bb30667c01fb607ef9f8b8a80fef5b300628703187b2a3",
        "73eb1dbde03318366d069f83a6f5900053c73633cb041b21c55e1a86c1f400b4",
        "ea68d7b6fedf0b71878938d51d71f8729e0acb8c2c6df8b3d79e8a4b90949ee0",
        "2a2744c972c9fce787014a964a8ea0c84d714feaa4de823fe85a224a4dd048fa",
        "3ed113b7883b4c590638379db0c21cda16742ed0255048bf433391d374bc21d1",
        "9099209accc4c8a224c843afa4f4c68a090d04da5e9889dae2f8eefce82a3740",
        "177c837ae0ac495a61805df2d85ee2fc792e284b65ead58a98e15d9d46072c01",
        "63bb58cd4ebea558a24091adb40f4e7226ee14c3a1fb4df39c43bbe2efc7bfd8",
        "f0454dc6971abae7adfb378999888265ae03af92de3a0ef163668c63e59b9d5f",
        "b5b93ee3592e2d1f4e6594e51f9643e62a3b21ce75b5fa3f47e59cde0d034f36",
    ],
);

impl Curve<8> for P256 {
    const FIELD: &Modulus<8> = &FIELD;
    const ORDER: &Modulus<8> = &ORDER;
    const B: &Number<8> = &B;
    const MULTIPLES: &[[Number<8>; 2]; 8] = &MULTIPLES;

    #[inline(always)]
    fn mul(a: &Number<8>, b: &Number<8>) -> Number<8> {
        kernel::mul(a, b)
    }

    #[inline(always)]
    fn square(a: &Number<8>) -> Number<8> {
        kernel::square(a)
    }

    #[inline(always)]
    fn add(a: &Number<8>, b: &Number<8>) -> Number<8> {
        kernel::add(a, b)
    }

    #[inline(always)]
    fn sub(a: &Number<8>, b: &Number<8>) -> Number<8> {
        kernel::sub(a, b)
    }
}
