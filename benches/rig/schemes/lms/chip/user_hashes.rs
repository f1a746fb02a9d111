//! Hashes as a user would write them.

use pqmote::hash::{Digest, Hash, HashError, HashFunction, Hasher};
use sha2::Digest as _;

/// A user's hash, on the `sha2` crate, with the trait's defaults.
#[derive(Default)]
pub struct Plain(sha2::Sha256);

impl Hash for Plain {
    const FUNCTION: HashFunction = HashFunction::Sha256;
    type Hasher = Self;

    fn hasher(&self) -> Self {
        Self::default()
    }
}

impl Hasher for Plain {
    fn update(&mut self, data: &[u8]) -> Result<(), HashError> {
        self.0.update(data);
        Ok(())
    }

    fn finish(&mut self, digest: &mut Digest) -> Result<(), HashError> {
        self.0.finalize_into_reset(digest.into());
        Ok(())
    }
}

/// A user's hash that copies its input far down the stack, and says so.
#[derive(Default)]
pub struct Deep(Plain);

impl Hash for Deep {
    const FUNCTION: HashFunction = HashFunction::Sha256;
    const STACK_LEN: usize = 4096 + Plain::STACK_LEN;
    type Hasher = Self;

    fn hasher(&self) -> Self {
        Self::default()
    }
}

impl Hasher for Deep {
    #[inline(never)]
    fn update(&mut self, data: &[u8]) -> Result<(), HashError> {
        let mut staged = [core::mem::MaybeUninit::uninit(); 4096];
        staged.iter_mut().zip(data).for_each(|(to, from)| _ = to.write(*from));
        core::hint::black_box(&staged);
        self.0.update(data)
    }

    fn finish(&mut self, digest: &mut Digest) -> Result<(), HashError> {
        self.0.finish(digest)
    }
}
