//! The board's first UART.

#[cfg_attr(board = "mps2", path = "cmsdk.rs")]
#[cfg_attr(board = "netduinoplus2", path = "stm32.rs")]
#[cfg_attr(board = "virt", path = "ns16550.rs")]
#[expect(
    missing_docs,
    reason = "each driver has the same six functions, which are described below"
)]
mod this;

/// Turns it on. Interrupts stay masked: they only end a halt.
pub use this::enable;
/// Halts the core until a byte is there, or for at most 10 ms.
pub use this::halt;
/// Whether a byte has arrived.
pub use this::has_byte;
/// Whether it can take a byte.
pub use this::has_room;
/// Sends a byte, for which there must be room.
pub use this::put_byte;
/// The byte that has arrived.
pub use this::take_byte;
