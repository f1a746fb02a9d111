//! A stream that a HAL gives in two parts.

#[cfg(feature = "embedded-io-07")]
use embedded_io::ErrorType;
#[cfg(not(feature = "embedded-io-07"))]
use embedded_io_async::ErrorType;

/// The receiving and the sending half of a UART or a socket, as one stream.
///
/// Both have one type of error, as the halves of one driver do.
#[derive(Debug)]
pub struct Halves<R, W> {
    /// The half that reads.
    pub rx: R,
    /// The half that writes.
    pub tx: W,
}

impl<R: ErrorType, W: ErrorType<Error = R::Error>> ErrorType for Halves<R, W> {
    type Error = R::Error;
}

#[cfg(feature = "embedded-io-07")]
mod blocking {
    use embedded_io::{ErrorType, Read, ReadReady, Write};

    use super::Halves;

    impl<R: Read, W: ErrorType<Error = R::Error>> Read for Halves<R, W> {
        fn read(&mut self, buffer: &mut [u8]) -> Result<usize, R::Error> {
            self.rx.read(buffer)
        }
    }

    impl<R: ReadReady, W: ErrorType<Error = R::Error>> ReadReady for Halves<R, W> {
        fn read_ready(&mut self) -> Result<bool, R::Error> {
            self.rx.read_ready()
        }
    }

    impl<R: ErrorType, W: Write<Error = R::Error>> Write for Halves<R, W> {
        fn write(&mut self, bytes: &[u8]) -> Result<usize, R::Error> {
            self.tx.write(bytes)
        }

        fn flush(&mut self) -> Result<(), R::Error> {
            self.tx.flush()
        }
    }
}

#[cfg(feature = "embedded-io-async-07")]
mod asynch {
    use embedded_io_async::{ErrorType, Read, Write};

    use super::Halves;

    impl<R: Read, W: ErrorType<Error = R::Error>> Read for Halves<R, W> {
        async fn read(&mut self, buffer: &mut [u8]) -> Result<usize, R::Error> {
            self.rx.read(buffer).await
        }
    }

    impl<R: ErrorType, W: Write<Error = R::Error>> Write for Halves<R, W> {
        async fn write(&mut self, bytes: &[u8]) -> Result<usize, R::Error> {
            self.tx.write(bytes).await
        }

        async fn flush(&mut self) -> Result<(), R::Error> {
            self.tx.flush().await
        }
    }
}
