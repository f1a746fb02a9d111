//! Reads a connection to its end through each of the stream adapters.

use std::convert::Infallible;
use std::task::{Context, Waker};

use embedded_io::{ErrorType, Read, Write};
use pqmote_tls::io::{AsyncStream, Stream};
use pqmote_tls::suite::Suites;
use pqmote_tls::{Connection, Role};

pub fn blocking<'a>(
    connection: &mut Connection<'a, impl Role<'a>, impl Suites>,
    input: &[u8],
) -> Vec<u8> {
    let (mut stream, mut data, mut buffer) =
        (Stream::new(connection, Peer(input)), Vec::new(), [0; 5]);
    while let Ok(len @ 1..) = stream.read(&mut buffer) {
        data.extend(&buffer[..len]);
    }
    data
}

pub fn asynch<'a>(
    connection: &mut Connection<'a, impl Role<'a>, impl Suites>,
    input: &[u8],
) -> Vec<u8> {
    let (mut stream, mut data, mut buffer) =
        (AsyncStream::new(connection, Peer(input)), Vec::new(), [0; 5]);
    let read_all = async {
        while let Ok(len @ 1..) = embedded_io_async::Read::read(&mut stream, &mut buffer).await {
            data.extend(&buffer[..len]);
        }
    };
    // It yields after each step of the handshake, and each takes input or is one of a few.
    let mut read_all = Box::pin(read_all);
    let mut is_ready =
        |_| read_all.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_ready();
    assert!((0..input.len() + 100).any(&mut is_ready), "it never ends");
    drop(read_all);
    data
}

/// It sends these bytes, and takes whatever it is sent.
struct Peer<'a>(&'a [u8]);

impl ErrorType for Peer<'_> {
    type Error = Infallible;
}

impl Read for Peer<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, Infallible> {
        self.0.read(buffer)
    }
}

impl Write for Peer<'_> {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, Infallible> {
        Ok(bytes.len())
    }

    fn flush(&mut self) -> Result<(), Infallible> {
        Ok(())
    }
}

impl embedded_io_async::Read for Peer<'_> {
    async fn read(&mut self, buffer: &mut [u8]) -> Result<usize, Infallible> {
        Read::read(self, buffer)
    }
}

impl embedded_io_async::Write for Peer<'_> {
    async fn write(&mut self, bytes: &[u8]) -> Result<usize, Infallible> {
        Ok(bytes.len())
    }

    async fn flush(&mut self) -> Result<(), Infallible> {
        Ok(())
    }
}
