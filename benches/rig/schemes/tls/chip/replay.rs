//! A client with AES-128-GCM that replays a recorded connection.

use core::time::Duration;

use embedded_io::{BufRead, ErrorKind, ErrorType, Read, Write};
use pqmote::tls::group::{Groups, X25519, X25519MlKem768};
use pqmote::tls::io::{Stream, StreamError};
use pqmote::tls::{Anchors, Buffers, Client, ClientConfig, Error, FULL_RECORD_LEN, Scheme};
use pqmote_runtime::expect::Recorded;

use super::inputs::{HOST, REQUEST_LEN, Recording, SMALL_RECORD_LEN};

/// A handshake buffer for one ML-DSA-44 certificate with about 600 bytes of names and extensions.
pub const ML_DSA_44_HANDSHAKE_LEN: usize = 4352;

/// The same for an Ed25519 certificate.
const ED25519_HANDSHAKE_LEN: usize = 716;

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

pub fn post_quantum(recording: &Recording<'_>) -> Result<(), Refusal> {
    replay::<X25519MlKem768, ML_DSA_44_HANDSHAKE_LEN>(recording, &[Scheme::ML_DSA_44])
}

pub fn classical(recording: &Recording<'_>) -> Result<(), Refusal> {
    replay::<X25519, ED25519_HANDSHAKE_LEN>(recording, &[Scheme::ED25519])
}

/// Connects, sends a request, reads the reply and closes. All its memory is on the stack.
fn replay<G: Groups, const HANDSHAKE_LEN: usize>(
    recording: &Recording<'_>,
    schemes: &[Scheme],
) -> Result<(), Refusal> {
    match recording.has_small_records {
        true => with_buffers::<G, SMALL_RECORD_LEN, HANDSHAKE_LEN>(recording, schemes),
        false => with_buffers::<G, FULL_RECORD_LEN, HANDSHAKE_LEN>(recording, schemes),
    }
}

#[inline(never)]
fn with_buffers<G: Groups, const RECEIVE_LEN: usize, const HANDSHAKE_LEN: usize>(
    recording: &Recording<'_>,
    schemes: &[Scheme],
) -> Result<(), Refusal> {
    let buffers = Buffers {
        receive: &mut [0; RECEIVE_LEN],
        send: &mut [0; SMALL_RECORD_LEN],
        handshake: &mut [0; HANDSHAKE_LEN],
    };
    exchange::<G>(recording, schemes, buffers)
}

#[inline(never)]
fn exchange<G: Groups>(
    &Recording { random, incoming, outgoing, trust, mut reply, .. }: &Recording<'_>,
    schemes: &[Scheme],
    Buffers { receive, send, handshake }: Buffers<'_>,
) -> Result<(), Refusal> {
    let anchors = [trust.anchor];
    let config =
        ClientConfig::x509(Anchors::new(&anchors, schemes), HOST, Duration::from_secs(trust.now));
    let buffers = Buffers { receive, send, handshake };
    let mut client = Client::<G>::new(config, buffers, &mut Recorded(random));
    let mut stream = Stream::new(&mut client, Wire { incoming, outgoing });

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

struct Wire<'a> {
    incoming: &'a [u8],
    outgoing: &'a [u8],
}

impl ErrorType for Wire<'_> {
    type Error = ErrorKind;
}

impl Read for Wire<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, ErrorKind> {
        let Ok(len) = self.incoming.read(buffer);
        Ok(len)
    }
}

impl Write for Wire<'_> {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, ErrorKind> {
        self.outgoing = self.outgoing.strip_prefix(bytes).ok_or(ErrorKind::InvalidData)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> Result<(), ErrorKind> {
        Ok(())
    }
}
