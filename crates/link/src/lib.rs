//! Signed messages between two devices, over a UART or a Bluetooth LE bridge, with any signature
//! scheme. **It authenticates. It does not encrypt, and does not detect delay.**
//!
//! [`Link::send`] signs a message and keeps it. One of these then moves the bytes both ways, and
//! reports each [`Event`]:
//!
//! | Method | Feature | Time comes from |
//! | --- | --- | --- |
//! | `Link::wait` | `embedded-io-07` | `embedded-hal`'s delay |
//! | `Link::poll` | `embedded-io-07` | the caller's clock |
//! | `Link::wait_async` | `embedded-io-async-07` | `embedded-hal-async`'s delay |
//! | [`Link::receive`] and [`Link::step`], which do no I/O | | the caller's clock |
//!
//! A link does not hold the private key, so nothing that it receives can make it sign. The manual's
//! page `link.md` has examples, and `link-format.md` the wire format.

#![no_std]

#[cfg(feature = "embedded-io-async-07")]
mod asynch;
#[cfg(feature = "embedded-io-07")]
mod blocking;
mod config;
mod error;
mod event;
mod frame;
#[cfg(any(feature = "embedded-io-07", feature = "embedded-io-async-07"))]
mod halves;
mod inbox;
mod link;
mod message;
mod outbox;
mod store;

pub use config::{Address, Config};
pub use error::{ConfigError, Refusal, SendError, StreamError};
pub use event::{Event, Outcome, Step};
#[cfg(any(feature = "embedded-io-07", feature = "embedded-io-async-07"))]
pub use halves::Halves;
pub use link::{Buffers, Link};
pub use message::message_len;
pub use store::{AsyncCounterStore, CounterStore, Counters};

/// Moves `bytes[by..]` to the front. Unlike `copy_within`, it links no panic.
fn shift_down(bytes: &mut [u8], by: usize) {
    let cells = core::cell::Cell::from_mut(bytes).as_slice_of_cells();
    for (to, from) in cells.iter().zip(cells.iter().skip(by)) {
        to.set(from.get());
    }
}
