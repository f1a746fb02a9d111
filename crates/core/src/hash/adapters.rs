//! Hashes made of other hashes.

use super::{Digest, Hash, HashError, HashFunction, Hasher};

/// Leaves the chains to an inner hash, whose own way of walking them may be faster.
macro_rules! forward_chains {
    (|$this:ident| $inner:expr) => {
        forward_chains!(chain, Digest, |$this| $inner);
        forward_chains!(chains, [Digest], |$this| $inner);
    };
    ($method:ident, $values:ty, |$this:ident| $inner:expr) => {
        #[inline]
        fn $method<const N: usize>(
            &self,
            prefix: &[u8; 22],
            first: u8,
            last: u8,
            values: &mut $values,
        ) -> Result<(), HashError> {
            let $this = self;
            Hash::$method::<N>(&$inner, prefix, first, last, values)
        }
    };
}

/// The first 192 bits of a hash: `Bits192(Sha256)` is SHA-256/192 (RFC 9858, section 2).
#[derive(Debug, Clone, Copy, Default)]
pub struct Bits192<H>(pub H);

impl<H: Hash> Hash for Bits192<H> {
    const FUNCTION: HashFunction = match H::FUNCTION {
        HashFunction::Sha256 => HashFunction::Sha256_192,
        HashFunction::Shake256 => HashFunction::Shake256_192,
        _ => panic!("only SHA-256 and SHAKE256 have a 192-bit form"),
    };
    const STACK_LEN: usize = H::STACK_LEN;

    type Hasher = H::Hasher;

    #[inline(always)]
    fn hasher(&self) -> H::Hasher {
        self.0.hasher()
    }

    #[inline(always)]
    fn short_hasher(&self, idle: &mut H::Hasher) -> impl Hasher {
        self.0.short_hasher(idle)
    }

    forward_chains!(|this| this.0);
}

/// Sends the short one-shot hashes to a hardware unit, and the long ones elsewhere.
///
/// Many units hold one context, while LMS keeps the hash of a one-time public key open during its
/// chains. With this, the unit never sees a second open hash and still does nine tenths of the
/// work on a short message.
///
/// Both must compute the same function, or the program does not build:
///
/// ```compile_fail,E0080
/// use pqmote_core::hash::{Hash, Offload, Sha256, Shake256};
/// let _ = Offload { short: Sha256, long: Shake256 }.hasher();
/// ```
#[derive(Debug, Clone, Copy, Default)]
pub struct Offload<S, L> {
    /// Computes the one-shot hashes and the chains.
    pub short: S,
    /// Computes the hashes that stay open: the message and the one-time public key.
    pub long: L,
}

impl<S: Hash, L: Hash> Hash for Offload<S, L> {
    const FUNCTION: HashFunction = {
        assert!(S::FUNCTION as u8 == L::FUNCTION as u8, "both hashes must be the same function");
        L::FUNCTION
    };
    const STACK_LEN: usize = if S::STACK_LEN > L::STACK_LEN { S::STACK_LEN } else { L::STACK_LEN };

    type Hasher = L::Hasher;

    #[inline(always)]
    fn hasher(&self) -> L::Hasher {
        let _ = const { Self::FUNCTION };
        self.long.hasher()
    }

    #[inline(always)]
    fn short_hasher(&self, _: &mut L::Hasher) -> impl Hasher {
        self.short.hasher()
    }

    forward_chains!(|this| this.short);
}

impl<H: Hash> Hash for &H {
    const FUNCTION: HashFunction = H::FUNCTION;
    const STACK_LEN: usize = H::STACK_LEN;

    type Hasher = H::Hasher;

    #[inline(always)]
    fn hasher(&self) -> H::Hasher {
        H::hasher(self)
    }

    #[inline(always)]
    fn short_hasher(&self, idle: &mut H::Hasher) -> impl Hasher {
        H::short_hasher(self, idle)
    }

    forward_chains!(|this| **this);
}
