//! Bytes on the wire, and RAM. A product needs neither meter.

use embedded_io_async::{ErrorType, Read, Write};

/// A transport that counts.
pub struct Counted<T> {
    transport: T,
    pub sent: usize,
    pub received: usize,
}

impl<T> Counted<T> {
    pub fn new(transport: T) -> Self {
        Self { transport, sent: 0, received: 0 }
    }
}

impl<T: ErrorType> ErrorType for Counted<T> {
    type Error = T::Error;
}

impl<T: Read> Read for Counted<T> {
    async fn read(&mut self, buffer: &mut [u8]) -> Result<usize, T::Error> {
        self.transport.read(buffer).await.inspect(|len| self.received += len)
    }
}

impl<T: Write> Write for Counted<T> {
    async fn write(&mut self, bytes: &[u8]) -> Result<usize, T::Error> {
        self.transport.write(bytes).await.inspect(|len| self.sent += len)
    }

    async fn flush(&mut self) -> Result<(), T::Error> {
        self.transport.flush().await
    }
}

const PAINT: u32 = 0xCCCC_CCCC;

// From cortex-m-rt's linker script: the statics, and then the stack, which grows down.
unsafe extern "C" {
    static __sdata: u32;
    static _stack_end: u32;
    static _stack_start: u32;
}

/// With embassy that takes in every future, and so all buffers.
pub fn static_len() -> usize {
    (&raw const _stack_end).addr() - (&raw const __sdata).addr()
}

fn words_below(end: usize) -> impl Iterator<Item = *mut u32> {
    ((&raw const _stack_end).addr()..end).step_by(4).map(|address| address as *mut u32)
}

pub fn forget_the_peak() {
    cortex_m::interrupt::free(|_| {
        for word in words_below(cortex_m::register::msp::read() as usize - 64) {
            // SAFETY: it is stack below this function's, and no interrupt can be using it.
            unsafe { word.write_volatile(PAINT) }
        }
    });
}

pub fn peak_stack_len() -> usize {
    let top = (&raw const _stack_start).addr();
    // SAFETY: it is stack that was painted, and the search ends at the first word that was used.
    let is_used = |word: &*mut u32| unsafe { word.read_volatile() } != PAINT;
    words_below(top).find(is_used).map_or(0, |word| top - word.addr())
}
