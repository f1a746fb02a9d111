//! The mock behind an async driver, and an executor for tests.

use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, Wake, Waker};

use embedded_storage::nor_flash::{self as blocking, ErrorType};
use embedded_storage_async::nor_flash::{NorFlash, ReadNorFlash};
use pqmote_core::task::yield_now;

use super::{MockFlash, PowerCut, Tear};

/// A driver that is async only, as those of nrf-mpsl and nrf-softdevice are for writing.
///
/// A read waits once. A write or an erase waits in its middle, where dropping it leaves it torn, and
/// again when it is done.
#[derive(Debug, Clone)]
pub struct AsyncFlash<const W: usize = 4, const R: usize = 1, const E: usize = 4096>(
    pub MockFlash<W, R, E>,
);

impl<const W: usize, const R: usize, const E: usize> AsyncFlash<W, R, E> {
    async fn change(
        &self,
        len: usize,
        operation: impl Fn(&mut MockFlash<W, R, E>) -> Result<(), PowerCut>,
    ) -> Result<(), PowerCut> {
        struct OnDrop<F: FnMut()>(F);

        impl<F: FnMut()> Drop for OnDrop<F> {
            fn drop(&mut self) {
                self.0();
            }
        }

        let half_done = OnDrop(|| {
            self.0.cut_after(len as u64 / 2, Tear::Prefix);
            _ = operation(&mut self.0.clone());
            self.0.power_on();
        });
        yield_now().await;
        std::mem::forget(half_done);
        let outcome = operation(&mut self.0.clone());
        yield_now().await;
        outcome
    }
}

impl<const W: usize, const R: usize, const E: usize> ErrorType for AsyncFlash<W, R, E> {
    type Error = PowerCut;
}

impl<const W: usize, const R: usize, const E: usize> ReadNorFlash for AsyncFlash<W, R, E> {
    const READ_SIZE: usize = R;

    async fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), PowerCut> {
        yield_now().await;
        blocking::ReadNorFlash::read(&mut self.0, offset, bytes)
    }

    fn capacity(&self) -> usize {
        blocking::ReadNorFlash::capacity(&self.0)
    }
}

impl<const W: usize, const R: usize, const E: usize> NorFlash for AsyncFlash<W, R, E> {
    const WRITE_SIZE: usize = W;
    const ERASE_SIZE: usize = E;

    async fn erase(&mut self, from: u32, to: u32) -> Result<(), PowerCut> {
        self.change(E, |chip| blocking::NorFlash::erase(chip, from, to)).await
    }

    async fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), PowerCut> {
        self.change(bytes.len(), |chip| blocking::NorFlash::write(chip, offset, bytes)).await
    }
}

struct Woken(AtomicBool);

impl Wake for Woken {
    fn wake(self: Arc<Self>) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// Polls `future` up to `polls` times, and then drops it. Panics if it waits and nothing will wake it.
pub fn poll_at_most<T>(polls: usize, future: impl Future<Output = T>) -> Option<T> {
    let (mut future, woken) = (pin!(future), Arc::new(Woken(AtomicBool::new(false))));
    let waker = Waker::from(woken.clone());
    (0..polls).find_map(|_| match future.as_mut().poll(&mut Context::from_waker(&waker)) {
        Poll::Ready(output) => Some(output),
        Poll::Pending => {
            assert!(woken.0.swap(false, Ordering::Relaxed), "the future would sleep for ever");
            None
        }
    })
}

/// Runs `future` to its end.
pub fn block_on<T>(future: impl Future<Output = T>) -> T {
    poll_at_most(usize::MAX, future).expect("polls to spare")
}
