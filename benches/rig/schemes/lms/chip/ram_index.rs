//! An index that a reset forgets, which only suits the keys of tests.

use core::convert::Infallible;

use pqmote::lms::IndexStore;

pub struct RamIndex(pub u64);

impl IndexStore for RamIndex {
    type Error = Infallible;

    fn next_index(&mut self) -> Result<u64, Infallible> {
        Ok(self.0)
    }

    fn commit(&mut self, next: u64) -> Result<(), Infallible> {
        self.0 = next;
        Ok(())
    }
}
