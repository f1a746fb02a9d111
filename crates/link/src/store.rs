use embedded_storage::nor_flash::NorFlash;
use pqmote_counter::Counter;

/// A number that never goes back, not even after a power cut. **Refusing replays rests on this.**
///
/// [`Counter`] keeps one in NOR flash. Provision it with 0.
pub trait CounterStore {
    /// Why the number was not stored.
    type Error: core::fmt::Debug;

    /// The number.
    fn value(&self) -> u64;

    /// Raises the number to `value`, and returns only once that would survive a power cut.
    fn advance(&mut self, value: u64) -> Result<(), Self::Error>;
}

impl<F: NorFlash> CounterStore for Counter<F> {
    type Error = pqmote_counter::Error<F::Error>;

    fn value(&self) -> u64 {
        Counter::value(self)
    }

    fn advance(&mut self, value: u64) -> Result<(), Self::Error> {
        Counter::advance(self, value, [])
    }
}

impl<C: CounterStore + ?Sized> CounterStore for &mut C {
    type Error = C::Error;

    fn value(&self) -> u64 {
        C::value(self)
    }

    fn advance(&mut self, value: u64) -> Result<(), C::Error> {
        C::advance(self, value)
    }
}

/// What a link remembers across power cuts. Each peer needs a pair of its own.
#[derive(Debug)]
pub struct Counters<C> {
    /// The number of the last message signed for the peer.
    pub sent: C,
    /// The number of the last message accepted from the peer.
    pub received: C,
}
