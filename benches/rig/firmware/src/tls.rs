//! What the TLS benchmarks share: a client that replays a recorded exchange.
//!
//! The fields of a sample are the client's 32 random bytes, all that the server sent, all that the
//! client must send, the CA's certificate, the time in seconds, the reply, and 1 for small records.

use core::time::Duration;

use embedded_io::{BufRead, ErrorKind, ErrorType, Read, Write};
use pqmote::tls::group::Groups;
use pqmote::tls::io::{Stream, StreamError};
use pqmote::tls::{
    Anchors, Buffers, Client, ClientConfig, Error, FULL_RECORD_LEN, RECORD_OVERHEAD, Scheme,
};

use crate::kex::Recorded;

/// The name in the server's certificate.
pub const HOST: &str = "server.example";

/// A buffer for records of 1 KiB.
pub const SMALL_RECORD_LEN: usize = 1024 + RECORD_OVERHEAD;

/// A handshake buffer for one ML-DSA-44 certificate with about 600 bytes of names and extensions.
pub const ML_DSA_44_HANDSHAKE_LEN: usize = 4352;

const REQUEST_LEN: usize = 32;

/// Why a sample was refused.
#[derive(defmt::Format)]
pub enum Refusal {
    /// The connection failed.
    Tls(Error),
    /// The client sent or read other bytes than the recorded ones.
    Differs,
}

impl From<StreamError<ErrorKind>> for Refusal {
    fn from(error: StreamError<ErrorKind>) -> Self {
        if let StreamError::Tls(error) = error { Self::Tls(error) } else { Self::Differs }
    }
}

/// The time in a field of eight little-endian bytes.
pub fn time(field: &[u8]) -> Duration {
    Duration::from_secs(field.first_chunk().map_or(0, |bytes| u64::from_le_bytes(*bytes)))
}

/// Connects, sends a request, reads the reply and closes. All its memory is on the stack.
pub fn replay<G: Groups, const HANDSHAKE_LEN: usize>(
    fields: &[&[u8]; 7],
    schemes: &[Scheme],
) -> Result<(), Refusal> {
    match fields[6] {
        [1] => with_buffers::<G, SMALL_RECORD_LEN, HANDSHAKE_LEN>(fields, schemes),
        _ => with_buffers::<G, FULL_RECORD_LEN, HANDSHAKE_LEN>(fields, schemes),
    }
}

#[inline(never)]
fn with_buffers<G: Groups, const RECEIVE_LEN: usize, const HANDSHAKE_LEN: usize>(
    fields: &[&[u8]; 7],
    schemes: &[Scheme],
) -> Result<(), Refusal> {
    let buffers = Buffers {
        receive: &mut [0; RECEIVE_LEN],
        send: &mut [0; SMALL_RECORD_LEN],
        handshake: &mut [0; HANDSHAKE_LEN],
    };
    exchange::<G>(fields, schemes, buffers)
}

#[inline(never)]
fn exchange<G: Groups>(
    &[random, incoming, outgoing, anchor, now, mut reply, _]: &[&[u8]; 7],
    schemes: &[Scheme],
    Buffers { receive, send, handshake }: Buffers<'_>,
) -> Result<(), Refusal> {
    let anchors = [anchor];
    let config = ClientConfig::x509(Anchors::new(&anchors, schemes), HOST, time(now));
    let buffers = Buffers { receive, send, handshake };
    let mut client = Client::<G>::new(config, buffers, &mut Recorded(random));
    let mut stream = Stream::new(&mut client, Recording { incoming, outgoing });

    stream.write_all(reply.get(..REQUEST_LEN).ok_or(Refusal::Differs)?)?;
    while let data @ [_, ..] = stream.fill_buf()? {
        reply = reply.strip_prefix(data).ok_or(Refusal::Differs)?;
        let len = data.len();
        stream.consume(len);
    }
    stream.close()?;
    let is_complete = reply.is_empty() && stream.into_transport().outgoing.is_empty();
    is_complete.then_some(()).ok_or(Refusal::Differs)
}

struct Recording<'a> {
    incoming: &'a [u8],
    outgoing: &'a [u8],
}

impl ErrorType for Recording<'_> {
    type Error = ErrorKind;
}

impl Read for Recording<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, ErrorKind> {
        let Ok(len) = self.incoming.read(buffer);
        Ok(len)
    }
}

impl Write for Recording<'_> {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, ErrorKind> {
        self.outgoing = self.outgoing.strip_prefix(bytes).ok_or(ErrorKind::InvalidData)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> Result<(), ErrorKind> {
        Ok(())
    }
}
