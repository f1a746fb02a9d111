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

/// A [`CounterStore`] that may have to wait, for [`Link::send_async`](crate::Link::send_async) and
/// `Link::wait_async`.
///
/// Every `CounterStore` is one. With the feature `embedded-storage-async-04`, so is the async counter.
#[allow(async_fn_in_trait, reason = "a link stays on one executor")]
pub trait AsyncCounterStore {
    /// Why the number was not stored.
    type Error: core::fmt::Debug;

    /// The number, as far as it is known.
    fn stored(&self) -> u64;

    /// Raises the number to `value`, and returns only once that would survive a power cut.
    async fn store(&mut self, value: u64) -> Result<(), Self::Error>;

    /// Learns whether a [`store`](Self::store) that was dropped has taken effect.
    async fn settle(&mut self) -> Result<(), Self::Error> {
        Ok(())
    }
}

impl<C: CounterStore + ?Sized> AsyncCounterStore for C {
    type Error = C::Error;

    fn stored(&self) -> u64 {
        self.value()
    }

    async fn store(&mut self, value: u64) -> Result<(), C::Error> {
        self.advance(value)
    }
}

#[cfg(feature = "embedded-storage-async-04")]
impl<F: embedded_storage_async::nor_flash::NorFlash> AsyncCounterStore
    for pqmote_counter::asynch::Counter<F>
{
    type Error = pqmote_counter::Error<F::Error>;

    fn stored(&self) -> u64 {
        self.value()
    }

    async fn store(&mut self, value: u64) -> Result<(), Self::Error> {
        self.advance(value, []).await
    }

    async fn settle(&mut self) -> Result<(), Self::Error> {
        Self::settle(self).await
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
