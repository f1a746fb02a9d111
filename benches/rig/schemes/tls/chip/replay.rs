//! A client or a server with AES-128-GCM that replays a recorded connection.

use core::time::Duration;

use embedded_io::{BufRead, ErrorKind, ErrorType, Read, Write};
use pqmote::mldsa::{ExpandedKey, MlDsa44, ParameterSet};
use pqmote::tls::group::{Groups, X25519, X25519MlKem768};
use pqmote::tls::io::{Stream, StreamError};
use pqmote::tls::suite::Aes128Gcm;
use pqmote::tls::*;
use pqmote_runtime::expect::Recorded;

use super::inputs::*;

/// A handshake buffer for one ML-DSA-44 certificate with about 600 bytes of names and extensions.
pub const ML_DSA_44_HANDSHAKE_LEN: usize = 4352;

/// The same for an Ed25519 certificate.
const ED25519_HANDSHAKE_LEN: usize = 716;

/// Why a sample was refused.
#[derive(defmt::Format)]
pub enum Refusal {
    /// The connection failed.
    Tls(Error),
    /// It sent or read other bytes than the recorded ones.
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
    match recording.has_intermediates {
        true => with_buffers::<
            X25519,
            { FULL_RECORD_LEN - CLASSICAL_CHAIN_LEN },
            { ED25519_HANDSHAKE_LEN + CLASSICAL_CHAIN_LEN },
        >(recording, &[Scheme::ED25519]),
        false => with_buffers::<X25519, FULL_RECORD_LEN, ED25519_HANDSHAKE_LEN>(
            recording,
            &[Scheme::ED25519],
        ),
    }
}

/// The private key is in RAM, and counts.
#[inline(never)]
pub fn mutual_chain(recording: &Recording<'_>) -> Result<(), Refusal> {
    let (anchors, chain, key) =
        ([recording.trust.anchor], [recording.certificate], &mut [0; MlDsa44::EXPANDED_KEY_LEN]);
    let (mut key, receive, send) =
        (load(recording, key)?, &mut [0; LONG_CHAIN_LEN], &mut [0; SMALL_RECORD_LEN]);
    let anchors =
        Anchors::new(&anchors, &[Scheme::ML_DSA_44, Scheme::ML_DSA_65, Scheme::ML_DSA_87]);
    let config = ClientConfig::x509(anchors, HOST, Duration::from_secs(recording.trust.now));
    let config = config.with_identity(Identity::x509(&mut key, &chain));
    ask(
        &mut <Client>::new(config, Buffers::shared(receive, send), &mut Recorded(recording.random)),
        recording,
    )
}

/// It asks for the client's certificate, which it keeps beside a full record.
#[inline(never)]
pub fn server(recording: &Recording<'_>) -> Result<(), Refusal> {
    let (anchors, chain, key) =
        ([recording.trust.anchor], [recording.certificate], &mut [0; MlDsa44::EXPANDED_KEY_LEN]);
    let (mut key, send) = (load(recording, key)?, &mut [0; SMALL_RECORD_LEN]);
    let receive = &mut [0; FULL_RECORD_LEN + ML_DSA_44_HANDSHAKE_LEN];
    let (anchors, now) =
        (Anchors::new(&anchors, &[Scheme::ML_DSA_44]), Duration::from_secs(recording.trust.now));
    let config = ServerConfig::new(Identity::x509(&mut key, &chain)).require_x509(anchors, now);
    ask(
        &mut <Server>::new(config, Buffers::shared(receive, send), &mut Recorded(recording.random)),
        recording,
    )
}

fn load<'k>(
    recording: &Recording<'_>,
    room: &'k mut [u8],
) -> Result<ExpandedKey<'k, MlDsa44>, Refusal> {
    room.iter_mut().zip(recording.key).for_each(|(to, from)| *to = *from);
    ExpandedKey::new(room).or(Err(Refusal::Differs))
}

/// All its memory is on the stack.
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
    recording @ &Recording { random, trust, .. }: &Recording<'_>,
    schemes: &[Scheme],
    Buffers { receive, send, handshake }: Buffers<'_>,
) -> Result<(), Refusal> {
    let anchors = [trust.anchor];
    let anchors = Anchors::new(&anchors, schemes).with_max_intermediates(6);
    let config = ClientConfig::x509(anchors, HOST, Duration::from_secs(trust.now));
    let buffers = Buffers { receive, send, handshake };
    ask(&mut Client::<G>::new(config, buffers, &mut Recorded(random)), recording)
}

/// Sends a request, reads the reply and closes.
#[inline(always)]
fn ask<'a>(
    connection: &mut Connection<'a, impl Role<'a>, Aes128Gcm>,
    &Recording { incoming, outgoing, mut reply, .. }: &Recording<'_>,
) -> Result<(), Refusal> {
    let mut stream = Stream::new(connection, Wire { incoming, outgoing });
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
