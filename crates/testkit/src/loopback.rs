//! TCP on loopback, as an `embedded-io` transport that remembers what went through it.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::time::Duration;

use embedded_io::ErrorKind;

/// Long enough for a busy machine. It only keeps a broken test from hanging.
pub const PATIENCE: Duration = Duration::from_secs(300);

/// One end of a connection.
pub struct Socket {
    stream: TcpStream,
    /// All that was read.
    pub received: Vec<u8>,
    /// All that was written.
    pub sent: Vec<u8>,
}

impl Socket {
    /// Takes over `stream`.
    pub fn new(stream: TcpStream) -> io::Result<Self> {
        Ok(Self { stream: prepared(stream)?, received: Vec::new(), sent: Vec::new() })
    }
}

fn prepared(stream: TcpStream) -> io::Result<TcpStream> {
    stream.set_nonblocking(false)?;
    stream.set_nodelay(true)?;
    stream.set_read_timeout(Some(PATIENCE))?;
    stream.set_write_timeout(Some(PATIENCE))?;
    Ok(stream)
}

/// Both ends of a new connection.
pub fn pair() -> io::Result<(Socket, TcpStream)> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    let near = TcpStream::connect(listener.local_addr()?)?;
    Ok((Socket::new(near)?, prepared(listener.accept()?.0)?))
}

fn kind(error: io::Error) -> ErrorKind {
    match error.kind() {
        io::ErrorKind::WouldBlock | io::ErrorKind::TimedOut => ErrorKind::TimedOut,
        io::ErrorKind::ConnectionReset => ErrorKind::ConnectionReset,
        io::ErrorKind::BrokenPipe => ErrorKind::BrokenPipe,
        _ => ErrorKind::Other,
    }
}

impl embedded_io::ErrorType for Socket {
    type Error = ErrorKind;
}

impl embedded_io::Read for Socket {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, ErrorKind> {
        let len = self.stream.read(buffer).map_err(kind)?;
        self.received.extend(&buffer[..len]);
        Ok(len)
    }
}

impl embedded_io::Write for Socket {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, ErrorKind> {
        let len = self.stream.write(bytes).map_err(kind)?;
        self.sent.extend(&bytes[..len]);
        Ok(len)
    }

    fn flush(&mut self) -> Result<(), ErrorKind> {
        Ok(())
    }
}
