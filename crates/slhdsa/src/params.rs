//! The parameter sets (section 11, table 2).

use crate::functions::{Functions, Sha2Narrow, Sha2Wide, Sha256Source, Shake};

/// One of the twelve parameter sets. Those that end in `s` have small signatures and verify fast, and
/// those in `f` sign fast.
pub trait ParameterSet: Shape {
    /// Its name in the standard.
    const NAME: &str;
    /// The bytes in a public key.
    const PUBLIC_KEY_LEN: usize = 2 * Self::N;
    /// The bytes in a private key.
    const PRIVATE_KEY_LEN: usize = 4 * Self::N;
    /// The bytes in a signature.
    const SIGNATURE_LEN: usize =
        Self::N * (1 + Self::K * (Self::A + 1) + Self::D * (Self::CHAINS + Self::TREE_HEIGHT));
}

pub(crate) use self::private::Shape;

mod private {
    use super::{Functions, Sha256Source};

    /// The numbers of table 2. The code allows n of 16, 24 or 32, trees of height 2 to 25, lg w of 1
    /// to 8 and one layer, and so also the draft sets of SP 800-230.
    pub trait Shape: 'static {
        const N: usize;
        const D: usize;
        /// h'.
        const TREE_HEIGHT: usize;
        const A: usize;
        const K: usize;
        const LG_W: usize = 4;

        /// w - 1, len1 and len (section 5).
        const LAST_DIGIT: u8 = ((1_u32 << Self::LG_W) - 1) as u8;
        const MESSAGE_CHAINS: usize = (8 * Self::N).div_ceil(Self::LG_W);
        const CHAINS: usize = Self::MESSAGE_CHAINS
            + (Self::MESSAGE_CHAINS * Self::LAST_DIGIT as usize).ilog2() as usize / Self::LG_W
            + 1;

        type Functions<'a, S: Sha256Source + 'a>: Functions<'a, S>;
    }
}

macro_rules! sets {
    ($($set:ident $name:literal $functions:ty, $n:literal $d:literal $height:literal $a:literal $k:literal,)*) => {$(
        #[doc = concat!($name, ".")]
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub struct $set;

        impl ParameterSet for $set {
            const NAME: &str = $name;
        }

        impl Shape for $set {
            const N: usize = $n;
            const D: usize = $d;
            const TREE_HEIGHT: usize = $height;
            const A: usize = $a;
            const K: usize = $k;

            type Functions<'a, S: Sha256Source + 'a> = $functions;
        }
    )*};
}

sets! {
    //                                                  n  d  h' a  k
    Sha2_128s "SLH-DSA-SHA2-128s" Sha2Narrow<'a, S>,    16 7  9 12 14,
    Sha2_128f "SLH-DSA-SHA2-128f" Sha2Narrow<'a, S>,    16 22 3 6  33,
    Sha2_192s "SLH-DSA-SHA2-192s" Sha2Wide<'a, S, 24>,  24 7  9 14 17,
    Sha2_192f "SLH-DSA-SHA2-192f" Sha2Wide<'a, S, 24>,  24 22 3 8  33,
    Sha2_256s "SLH-DSA-SHA2-256s" Sha2Wide<'a, S, 32>,  32 8  8 14 22,
    Sha2_256f "SLH-DSA-SHA2-256f" Sha2Wide<'a, S, 32>,  32 17 4 9  35,
    Shake128s "SLH-DSA-SHAKE-128s" Shake<'a, 16>,       16 7  9 12 14,
    Shake128f "SLH-DSA-SHAKE-128f" Shake<'a, 16>,       16 22 3 6  33,
    Shake192s "SLH-DSA-SHAKE-192s" Shake<'a, 24>,       24 7  9 14 17,
    Shake192f "SLH-DSA-SHAKE-192f" Shake<'a, 24>,       24 22 3 8  33,
    Shake256s "SLH-DSA-SHAKE-256s" Shake<'a, 32>,       32 8  8 14 22,
    Shake256f "SLH-DSA-SHAKE-256f" Shake<'a, 32>,       32 17 4 9  35,
}

#[cfg(test)]
mod tests {
    use pqmote_sig::{Signer, Verifier};

    use super::*;
    use crate::SigningKey;

    /// It has the forms that the standard's sets lack: one layer, and digits of three bits.
    struct Unusual;

    impl ParameterSet for Unusual {
        const NAME: &str = "unusual";
    }

    impl Shape for Unusual {
        const N: usize = 24;
        const D: usize = 1;
        const TREE_HEIGHT: usize = 5;
        const A: usize = 7;
        const K: usize = 9;
        const LG_W: usize = 3;

        type Functions<'a, S: Sha256Source + 'a> = Sha2Wide<'a, S, 24>;
    }

    #[test]
    fn the_lengths_are_those_of_table_2() {
        let small = [Sha2_128s::SIGNATURE_LEN, Sha2_192s::SIGNATURE_LEN, Shake256s::SIGNATURE_LEN];
        let fast = [Shake128f::SIGNATURE_LEN, Shake192f::SIGNATURE_LEN, Sha2_256f::SIGNATURE_LEN];
        assert_eq!((small, fast), ([7856, 16224, 29792], [17088, 35664, 49856]));
    }

    /// The testkit depends on this crate, so its generator would link a second copy of it.
    struct Sevens;

    impl rand_core::TryCryptoRng for Sevens {}

    impl rand_core::TryRng for Sevens {
        type Error = core::convert::Infallible;

        fn try_next_u32(&mut self) -> Result<u32, Self::Error> {
            Ok(7)
        }

        fn try_next_u64(&mut self) -> Result<u64, Self::Error> {
            Ok(7)
        }

        fn try_fill_bytes(&mut self, out: &mut [u8]) -> Result<(), Self::Error> {
            out.fill(7);
            Ok(())
        }
    }

    #[test]
    fn another_shape_signs_and_verifies() {
        let (rng, out) = (&mut Sevens, &mut [0; Unusual::SIGNATURE_LEN]);
        let Ok(mut key) = SigningKey::<Unusual>::generate(rng);
        let signature = key.sign(b"one", rng, out).unwrap();
        let verdicts = [b"one", b"two"].map(|it| key.public_key().verify(it, signature).is_ok());
        assert_eq!((Unusual::CHAINS, verdicts), (67, [true, false]));
    }
}
