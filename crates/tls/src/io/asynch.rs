use embedded_io_async::{BufRead, ErrorType, Read, Write};
use pqmote_core::bytes;
use pqmote_core::task::yield_now;

use super::{StreamError, read_despite};
use crate::suite::Suites;
use crate::{Connection, Role, Status};

/// A connection over an async transport.
///
/// Dropping one of its futures loses nothing, if the same holds for the transport's. `write_all`
/// and `read_exact` are the exceptions: they forget how far they got. The handshake
/// yields to other tasks after each public-key operation, such as the check of one certificate.
pub struct AsyncStream<'c, 'a, R, C: Suites, T> {
    connection: &'c mut Connection<'a, R, C>,
    transport: T,
    needs_flush: bool,
    /// Until the handshake's last message, or its alert, is flushed. The status changes earlier.
    is_handshaking: bool,
}

pqmote_core::opaque_debug!([R, C: Suites, T] AsyncStream<'_, '_, R, C, T>);

impl<'c, 'a, R: Role<'a>, C: Suites, T: Read + Write> AsyncStream<'c, 'a, R, C, T> {
    /// Joins the two. The handshake runs at the first read or write, or when asked for.
    pub fn new(connection: &'c mut Connection<'a, R, C>, transport: T) -> Self {
        let is_handshaking = connection.status() == Ok(Status::Handshaking);
        Self { connection, transport, needs_flush: false, is_handshaking }
    }

    /// Finishes the handshake. A client learns only at its next read whether the server has
    /// accepted its identity.
    pub async fn handshake(&mut self) -> Result<(), StreamError<T::Error>> {
        self.flush().await?;
        while self.connection.status()? == Status::Handshaking {
            self.pull().await?;
            self.flush().await?;
        }
        Ok(())
    }

    /// Like `read`, but once the handshake is done it sends nothing, not even an alert. Use it when
    /// a write is stuck because the peer waits for us to read.
    pub async fn read_without_flush(
        &mut self,
        out: &mut [u8],
    ) -> Result<usize, StreamError<T::Error>> {
        self.read_into(out, false).await
    }

    /// Sends what is buffered, and close_notify. The peer's data can still be read.
    pub async fn close(&mut self) -> Result<(), StreamError<T::Error>> {
        self.connection.close();
        self.flush().await
    }

    /// The connection, for what was negotiated or to update its keys.
    pub fn connection(&mut self) -> &mut Connection<'a, R, C> {
        self.connection
    }

    /// The transport. What was not flushed stays in the connection, for a later stream to flush.
    pub fn into_transport(self) -> T {
        self.transport
    }

    async fn read_into(
        &mut self,
        out: &mut [u8],
        flushes: bool,
    ) -> Result<usize, StreamError<T::Error>> {
        if !out.is_empty() {
            self.wait_for_data(flushes).await?;
        }
        let data = self.connection.readable()?;
        let len = data.len().min(out.len());
        bytes::copy(out, data);
        self.connection.consume(len);
        Ok(len)
    }

    /// Returns when there is data, or close_notify has come.
    async fn wait_for_data(&mut self, mut flushes: bool) -> Result<(), StreamError<T::Error>> {
        while !self.connection.readable().is_ok_and(|data| !data.is_empty()) {
            if (flushes || self.is_handshaking)
                && let Err(error) = self.flush().await
            {
                read_despite(error, self.connection)?;
                flushes = false;
            }
            if self.connection.status()? == Status::PeerClosed {
                break;
            }
            self.pull().await?;
        }
        Ok(())
    }

    /// Reads from the transport once.
    async fn pull(&mut self) -> Result<(), StreamError<T::Error>> {
        let read = self.transport.read(self.connection.incoming()).await;
        match read.map_err(StreamError::Io)? {
            0 => self.connection.end_of_input(),
            // The connection keeps the error, and `flush` returns it after sending its alert.
            len => self.connection.take_in(len),
        }
        Ok(())
    }

    async fn push(&mut self) -> Result<(), StreamError<T::Error>> {
        loop {
            while self.connection.advance() {
                yield_now().await;
            }
            let bytes @ [_, ..] = self.connection.outgoing() else { return Ok(()) };
            match self.transport.write(bytes).await.map_err(StreamError::Io)? {
                0 => return Err(StreamError::WriteZero),
                len => self.connection.sent(len),
            }
            self.needs_flush = true;
        }
    }
}

impl<R, C: Suites, T: ErrorType> ErrorType for AsyncStream<'_, '_, R, C, T> {
    type Error = StreamError<T::Error>;
}

impl<'a, R: Role<'a>, C: Suites, T: Read + Write> BufRead for AsyncStream<'_, 'a, R, C, T> {
    async fn fill_buf(&mut self) -> Result<&[u8], Self::Error> {
        self.wait_for_data(true).await?;
        Ok(self.connection.readable()?)
    }

    fn consume(&mut self, len: usize) {
        self.connection.consume(len);
    }
}

impl<'a, R: Role<'a>, C: Suites, T: Read + Write> Read for AsyncStream<'_, 'a, R, C, T> {
    async fn read(&mut self, out: &mut [u8]) -> Result<usize, Self::Error> {
        self.read_into(out, true).await
    }
}

impl<'a, R: Role<'a>, C: Suites, T: Read + Write> Write for AsyncStream<'_, 'a, R, C, T> {
    async fn write(&mut self, data: &[u8]) -> Result<usize, Self::Error> {
        // No data may wait behind the handshake, or `read_without_flush` would send it.
        if self.is_handshaking && !data.is_empty() {
            self.handshake().await?;
        }
        loop {
            match self.connection.write(data)? {
                0 if !data.is_empty() => self.handshake().await?,
                len => return Ok(len),
            }
        }
    }

    async fn flush(&mut self) -> Result<(), Self::Error> {
        let mut flushed = self.push().await;
        if flushed.is_ok() && self.needs_flush {
            flushed = self.transport.flush().await.map_err(StreamError::Io);
            self.needs_flush = flushed.is_err();
        }
        let status = self.connection.status();
        self.is_handshaking &= flushed.is_err() || status == Ok(Status::Handshaking);
        // Why the connection ended matters more than whether its alert got out.
        status?;
        flushed
    }
}
