//! A TLS client and server, each with an ML-DSA key: the handshake, data, key updates and closing.
//!
//! The host runs this too, to learn the secrets that it must search for.

use pqmote::Secret;
use pqmote::mldsa::{MlDsa44, SeedKey};
use pqmote::tls::group::{X25519, X25519MlKem768};
use pqmote::tls::suite::{Aes128Gcm, Aes256Gcm, ChaCha20Poly1305, Suites};
use pqmote::tls::*;
use pqmote_runtime::residue::{Claim, Watch, replay, require};
use sha2::{Digest, Sha256};

/// The application's data, which counts as a secret.
pub fn data(random: &[u8]) -> Secret<32> {
    let mut data = Secret::zeroed();
    *data.expose_mut() = Sha256::digest(random).into();
    data
}

/// A client with the suite `C`, and a server with all. `random` has both sides' random seeds, and
/// `keys` both keys' seeds. Shows `tap` each record, and whether the client sent it.
pub fn run<W: Watch, C: Suites>(random: &[u8], keys: &[u8], tap: &mut Tap<'_>) -> Option<()> {
    let ([ours, theirs], []) = keys.as_chunks() else { return None };
    let mut keys = [ours, theirs].map(SeedKey::<MlDsa44>::from_seed);
    let mut public = [[0; 1312]; 2];
    for (public, key) in public.iter_mut().zip(&keys) {
        public.copy_from_slice(key.public_key().as_bytes());
    }
    let pins = public.each_ref().map(|key| [Pin::new(Scheme::ML_DSA_44, key)]);
    let [client_key, server_key] = &mut keys;
    let mut memory = [[[0; 4608]; 3]; 2];
    let [first, second] =
        memory.each_mut().map(|[receive, send, handshake]| Buffers { receive, send, handshake });

    let identity = Identity::raw_key(client_key, &public[0]);
    let config = ClientConfig::pinned(&pins[1]).with_identity(identity);
    let new = || Client::<X25519MlKem768, C>::new(config, first, &mut replay(&random[..32]));
    let client = &mut W::moving("Client::new", new);
    let config = ServerConfig::new(Identity::raw_key(server_key, &public[1]));
    let config = config.require_pinned(&pins[0]);
    let new = || AnyServer::new(config, second, &mut replay(&random[32..]));
    let server = &mut W::moving("Server::new", new);

    const CLIENT: [&str; 2] = ["client: outgoing", "server: receive"];
    const SERVER: [&str; 2] = ["server: outgoing", "client: receive"];
    carry::<W>(client, server, CLIENT, None, &mut |bytes| tap(true, bytes))?;
    carry::<W>(server, client, SERVER, Some(3), &mut |bytes| tap(false, bytes))?;
    carry::<W>(client, server, CLIENT, Some(1), &mut |bytes| tap(true, bytes))?;

    let data = data(random);
    // The second round has a KeyUpdate each way.
    for _ in 0..2 {
        require(W::wiped("client: write", || client.write(data.expose())) == Ok(32))?;
        carry::<W>(client, server, CLIENT, None, &mut |bytes| tap(true, bytes))?;
        require(server.readable() == Ok(data.expose()))?;
        server.consume(32);
        require(W::wiped("server: write", || server.write(data.expose())) == Ok(32))?;
        carry::<W>(server, client, SERVER, None, &mut |bytes| tap(false, bytes))?;
        require(client.readable() == Ok(data.expose()))?;
        client.consume(32);
        client.update_keys().ok()?;
    }
    server.close();
    carry::<W>(server, client, SERVER, None, &mut |bytes| tap(false, bytes))?;
    require(client.status() == Ok(Status::PeerClosed))?;
    let forged = W::wiped("server: receive, forged", || server.receive(&FORGED));
    require(forged == Err(Error::BadRecordTag))
}

/// Takes whether the client is the sender, and a record.
pub type Tap<'a> = dyn FnMut(bool, &[u8]) + 'a;

type AnyServer<'a> = Server<'a, (X25519MlKem768, X25519), (Aes128Gcm, Aes256Gcm, ChaCha20Poly1305)>;

const FORGED: [u8; 22] = *b"\x17\x03\x03\x00\x11 seventeen bytes.";

/// Moves all that `from` has to send, a record at a time. The record with the number `verified`,
/// not counting ChangeCipherSpec, has a signature. A verifier works on public values only.
fn carry<'a, 'b, W: Watch>(
    from: &mut Connection<'a, impl Role<'a>, impl Suites>,
    to: &mut Connection<'b, impl Role<'b>, impl Suites>,
    [sending, receiving]: [&str; 2],
    verified: Option<usize>,
    tap: &mut dyn FnMut(&[u8]),
) -> Option<()> {
    let mut number = 0;
    loop {
        let pending = W::watch(Claim::Same, sending, || from.outgoing());
        let &[kind, _, _, high, low, ..] = pending else { return Some(()) };
        let record = &pending[..5 + usize::from(u16::from_be_bytes([high, low]))];
        let claim = match kind {
            20 => Claim::Same,
            _ if verified == Some(number) => Claim::Public,
            _ => Claim::Wiped,
        };
        number += usize::from(kind != 20);
        let len = record.len();
        require(W::watch(claim, receiving, || to.receive(record)) == Ok(len))?;
        tap(record);
        from.sent(len);
    }
}
