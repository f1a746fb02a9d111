use shake::{ExtendableOutput, Update};

use super::{Digest, Hash, HashError, HashFunction, Hasher};

/// The first 256 bits of SHAKE256, from the `shake` crate.
#[derive(Debug, Clone, Copy, Default)]
pub struct Shake256;

impl Hash for Shake256 {
    const FUNCTION: HashFunction = HashFunction::Shake256;

    type Hasher = Shake256Hasher;

    #[inline]
    fn hasher(&self) -> Shake256Hasher {
        Shake256Hasher(shake::Shake256::default())
    }
}

/// The state of one [`Shake256`] computation.
pub struct Shake256Hasher(shake::Shake256);

impl Hasher for Shake256Hasher {
    fn update(&mut self, data: &[u8]) -> Result<(), HashError> {
        self.0.update(data);
        Ok(())
    }

    fn finish(&mut self, digest: &mut Digest) -> Result<(), HashError> {
        core::mem::take(&mut self.0).finalize_xof_into(digest);
        Ok(())
    }
}
