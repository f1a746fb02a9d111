//! The two parameter sets. Nothing about them is ever taken from the peer.

use super::field::{Factor, Field};
use super::gaussian::Deviation;

pub(super) const SEED_LEN: usize = 32;

pub(super) struct Params {
    pub n: usize,
    pub field: Field,
    /// The width of a value in a message. It is even.
    pub bits: u32,
    /// psi = 3^((q - 1) / 2n), a primitive 2n-th root of unity.
    pub root: Factor,
    pub inverse_root: Factor,
    pub inverse_n: Factor,
    /// For `s` and `e`.
    pub alpha: Deviation,
    /// For `r`, `f` and `g`.
    pub beta: Deviation,
    /// For `c` and `d`.
    pub gamma: Deviation,
}

pub(super) static PARAM1: Params = Params::new(1024, 915_641_436_161, 1_229.845_368_67, 101.919);
pub(super) static PARAM3: Params = Params::like_param3(2048);
static MINIATURE: Params = Params::like_param3(32);

impl Params {
    const fn new(n: usize, q: u64, beta: f64, gamma: f64) -> Self {
        let field = Field::new(q);
        let root = field.power(3, (q - 1) >> (n.ilog2() + 1));
        assert!(field.power(root, n as u64) == q - 1);
        Self {
            n,
            bits: q.ilog2() + 1,
            root: field.constant(root),
            inverse_root: field.constant(field.power(root, q - 2)),
            inverse_n: field.constant(field.power(n as u64, q - 2)),
            alpha: Deviation::of(3.397),
            beta: Deviation::of(beta),
            gamma: Deviation::of(gamma),
            field,
        }
    }

    const fn like_param3(n: usize) -> Self {
        Self::new(n, 3_845_762_179_574_480_897, 1_781_006.336, 161.371)
    }

    pub(super) const fn of<const N: usize>() -> &'static Self {
        const {
            match N {
                1024 => &PARAM1,
                2048 => &PARAM3,
                32 if cfg!(feature = "hazmat") => &MINIATURE,
                _ => panic!("n is 1024 or 2048"),
            }
        }
    }

    /// The bytes in one encoded polynomial.
    pub(super) const fn poly_len(&self) -> usize {
        (self.n * self.bits as usize) >> 3
    }

    /// The bytes in the hints, and in the key bits.
    pub(super) const fn bits_len(&self) -> usize {
        self.n >> 3
    }
}
