/// Durable memory of which one-time keys are used. **The key's safety rests on this.**
///
/// A key's signatures are numbered from 0. The store holds the lowest number that is still unused.
/// It may skip ahead, but must never go back: not after a crash, a power cut or a restored backup.
/// One key has one store.
pub trait IndexStore {
    /// Why the store could not be read or written.
    type Error: core::fmt::Debug;

    /// The lowest unused index.
    fn next_index(&mut self) -> Result<u64, Self::Error>;

    /// Records that every index below `next` is used, and returns only once that would survive a
    /// power cut.
    ///
    /// `next - 1` is about to sign. If anyone else can reach the same storage, this must fail
    /// when that index has been taken since [`next_index`](Self::next_index) returned it.
    fn commit(&mut self, next: u64) -> Result<(), Self::Error>;

    /// One past the last index, for a store that owns only a part of its key's signatures.
    fn end_index(&self) -> u64 {
        u64::MAX
    }
}

impl<S: IndexStore + ?Sized> IndexStore for &mut S {
    type Error = S::Error;

    fn next_index(&mut self) -> Result<u64, S::Error> {
        S::next_index(self)
    }

    fn commit(&mut self, next: u64) -> Result<(), S::Error> {
        S::commit(self, next)
    }

    fn end_index(&self) -> u64 {
        S::end_index(self)
    }
}
