//! Section 11.1.

use pqmote_core::hash::{Digest, HashError};
use pqmote_core::keccak::{self, Shake256};

use super::{Functions, Long, pair_by};
use crate::address::{Bytes, expanded};

impl Long for Shake256 {
    const SHA2_LENS: Option<(usize, usize)> = None;

    fn update(&mut self, bytes: &[u8]) -> Result<(), HashError> {
        self.absorb(bytes);
        Ok(())
    }

    fn finish(&mut self, out: &mut [u8]) -> Result<(), HashError> {
        Shake256::finish(self, out);
        Ok(())
    }
}

#[derive(Debug)]
pub struct Shake<'a, const N: usize>(&'a [u8]);

impl<'a, S, const N: usize> Functions<'a, S> for Shake<'a, N> {
    type Long = Shake256;

    const STACK_LEN: usize = keccak::STACK_LEN + 512;

    fn new(_: &S, seed: &'a [u8]) -> Self {
        Self(seed)
    }

    #[inline(always)]
    fn empty(_: &S) -> Shake256 {
        Shake256::new()
    }

    fn begin(&self, long: &mut Shake256, address: &Bytes) -> Result<(), HashError> {
        long.absorb(self.0).update(&expanded(address))
    }

    #[inline(never)]
    fn chains(
        &self,
        addresses: &[Bytes],
        steps: u8,
        values: &mut [Digest],
    ) -> Result<(), HashError> {
        let mut sponge = Shake256::new();
        for (address, value) in addresses.iter().zip(values) {
            let mut address = expanded(address);
            for _ in 0..steps {
                sponge.absorb(self.0).absorb(&address).absorb(&value[..N]).finish(&mut value[..N]);
                address[31] = address[31].wrapping_add(1);
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn pair(&self, address: &Bytes, left: &mut Digest, right: &Digest) -> Result<(), HashError> {
        pair_by::<S, _>((self, &mut Shake256::new()), (address, N), left, right)
    }
}
