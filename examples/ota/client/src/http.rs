//! GET, from an offset, over HTTP/1.0. Nothing here is trusted: the envelope vouches for every byte.

use core::fmt::Write as _;

use embassy_net::tcp::TcpSocket;
use embassy_net::{IpEndpoint, Stack};
use embassy_time::Duration;
use embedded_io_async::{Read, Write};

#[derive(Debug)]
pub enum Error {
    Connection,
    /// The request, the response's head or an envelope does not fit its buffer.
    TooLong,
    /// The response is not HTTP, or lacks a length.
    Malformed,
    Status(#[expect(dead_code, reason = "it is for the log")] u16),
}

pub struct Client<'s> {
    stack: Stack<'s>,
    server: IpEndpoint,
    incoming: [u8; 4096],
    outgoing: [u8; 256],
}

impl<'s> Client<'s> {
    pub fn new(stack: Stack<'s>, server: IpEndpoint) -> Self {
        Self { stack, server, incoming: [0; _], outgoing: [0; _] }
    }

    pub async fn get(&mut self, path: &str, offset: u32) -> Result<Response<'_>, Error> {
        let (mut request, server) = (heapless::String::<256>::new(), self.server);
        write!(request, "GET /{path} HTTP/1.0\r\nHost: {server}\r\nRange: bytes={offset}-\r\n\r\n")
            .or(Err(Error::TooLong))?;
        let mut socket = TcpSocket::new(self.stack, &mut self.incoming, &mut self.outgoing);
        socket.set_timeout(Some(Duration::from_secs(30)));
        socket.set_keep_alive(Some(Duration::from_secs(10)));
        socket.connect(server).await.or(Err(Error::Connection))?;
        socket.write_all(request.as_bytes()).await.or(Err(Error::Connection))?;

        let mut head = heapless::Vec::<u8, 1024>::new();
        while !head.ends_with(b"\r\n\r\n") {
            let byte = &mut [0];
            socket.read_exact(byte).await.or(Err(Error::Connection))?;
            head.push(byte[0]).or(Err(Error::TooLong))?;
        }
        let headers = &mut [httparse::EMPTY_HEADER; 24];
        let mut parsed = httparse::Response::new(headers);
        parsed.parse(&head).or(Err(Error::Malformed))?;
        let offset = match parsed.code {
            Some(206) => offset,
            // The server ignores ranges.
            Some(200) => 0,
            other => return Err(other.map_or(Error::Malformed, Error::Status)),
        };
        let length =
            parsed.headers.iter().find(|it| it.name.eq_ignore_ascii_case("content-length"));
        let left = length.and_then(|it| str::from_utf8(it.value).ok()?.parse().ok());
        Ok(Response { socket, offset, left: left.ok_or(Error::Malformed)? })
    }
}

pub struct Response<'c> {
    socket: TcpSocket<'c>,
    offset: u32,
    left: usize,
}

impl Response<'_> {
    /// The next bytes of the body, and their offset in the file.
    pub async fn next<'b>(
        &mut self,
        buffer: &'b mut [u8],
    ) -> Result<Option<(u32, &'b [u8])>, Error> {
        if self.left == 0 {
            return Ok(None);
        }
        let (offset, room) = (self.offset, self.left.min(buffer.len()));
        let Ok(len @ 1..) = self.socket.read(&mut buffer[..room]).await else {
            return Err(Error::Connection);
        };
        (self.offset, self.left) = (offset.saturating_add(len as u32), self.left - len);
        Ok(Some((offset, &buffer[..len])))
    }

    pub async fn read_all(mut self, buffer: &mut [u8]) -> Result<&[u8], Error> {
        let body = buffer.get_mut(..self.left).ok_or(Error::TooLong)?;
        self.socket.read_exact(body).await.or(Err(Error::Connection))?;
        Ok(body)
    }
}
