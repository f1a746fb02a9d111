//! TLS with algorithms that accept anything, so that a fuzzer's edits get past every tag, signature
//! and Finished. The fuzz targets run it, and record their seeds with it.

use core::convert::Infallible;

use pqmote_kex::scheme::{check_len, reserve};
use pqmote_kex::{KeyExchange, SharedSecret};
use pqmote_sig::{Context, Signer, StatelessSigner};
use pqmote_tls::group::Group;
use pqmote_tls::suite::{CipherError, Suite, SuiteHash, Suites};
use pqmote_tls::*;
use rand_core::TryCryptoRng;

use crate::ReplayRng;
use crate::x509::NOW;

/// A client with two groups.
pub type ToyClient<'a> = Client<'a, (ToyGroup<0>, ToyGroup<1>), ToySuite>;
/// A server with the same two.
pub type ToyServer<'a> = Server<'a, (ToyGroup<0>, ToyGroup<1>), ToySuite>;

/// That of [`ToyKey`], in certificates.
pub const ALGORITHM: &[u8] = &[6, 1, 0];
/// The server's name.
pub const HOST: &str = "a.example";
const PUBLIC_KEY: &[u8] = b"key";
const PSKS: &[Psk<'_>] = &[Psk::new(b"other", &[1; 16]), Psk::new(b"psk", &[0; 16])];
const PINS: &[Pin<'_>] = &[Pin::new(ToyKey::SCHEME, PUBLIC_KEY)];

/// The front of an input: a byte of settings, how many bytes arrive at a time, less one, and the
/// CA's certificate after a byte with its length. The peer's bytes follow.
pub struct Setup<'a> {
    settings: u8,
    anchors: [&'a [u8]; 1],
}

/// A setting: certificates instead of raw keys.
pub const X509: u8 = 1;
/// A setting: the client proves itself too.
pub const MUTUAL: u8 = 2;
/// A setting: the shortest record buffers.
pub const SMALL_BUFFERS: u8 = 4;
/// A setting: the handshake works in the receive buffer.
pub const SHARED: u8 = 32;
/// A setting: a pre-shared key instead of certificates. With [`X509`] it is a key pinned in one.
pub const OTHER_TRUST: u8 = 64;

impl<'a> Setup<'a> {
    /// Also returns how many bytes arrive at a time, and the peer's bytes.
    pub fn split(input: &'a [u8]) -> Option<(Self, usize, &'a [u8])> {
        let (&[settings, step, anchor_len], rest) = input.split_first_chunk()?;
        let (anchor, rest) = rest.split_at_checked(anchor_len.into())?;
        Some((Self { settings, anchors: [anchor] }, usize::from(step) + 1, rest))
    }

    /// Whether it has this setting.
    pub fn has(&self, setting: u8) -> bool {
        self.settings & setting != 0
    }

    /// The receive, send and handshake buffers.
    pub fn memory(&self) -> [Vec<u8>; 3] {
        let small = self.has(SMALL_BUFFERS);
        let sizes = if small { [534, 64, 600] } else { [FULL_RECORD_LEN, 2_000, 20_000] };
        let [receive, send, handshake] = sizes;
        let sizes = if self.has(SHARED) { [receive.max(handshake), send + 32, 0] } else { sizes };
        sizes.map(|len| vec![0; len])
    }

    fn identity(&self, key: &'a mut ToyKey, chain: &'a [&'a [u8]]) -> Identity<'a> {
        if self.has(X509) { Identity::x509(key, chain) } else { Identity::raw_key(key, PUBLIC_KEY) }
    }

    fn anchors(&self) -> Anchors<'_> {
        Anchors::new(&self.anchors, &[ToyKey::SCHEME])
    }

    /// A client, which shows `chain` if the settings call for one.
    pub fn client(
        &'a self,
        key: &'a mut ToyKey,
        chain: &'a [&'a [u8]],
        ticket: &'a mut [u8],
        [receive, send, handshake]: &'a mut [Vec<u8>; 3],
    ) -> ToyClient<'a> {
        let mut config = match (self.has(X509), self.has(OTHER_TRUST)) {
            (true, false) => ClientConfig::x509(self.anchors(), HOST, NOW).with_ticket(ticket),
            (true, true) => ClientConfig::pinned_in_certificate(PINS, HOST),
            (false, false) => ClientConfig::pinned(PINS).with_ticket(ticket),
            (false, true) => ClientConfig::pre_shared(&PSKS[1]),
        };
        if self.has(MUTUAL) {
            config = config.with_identity(self.identity(key, chain));
        }
        let config = config.with_alpn(&["a", "b"]);
        Client::new(config, Buffers { receive, send, handshake }, &mut ReplayRng(&[0; 32]))
    }

    /// A server, likewise.
    pub fn server(
        &'a self,
        key: &'a mut ToyKey,
        chain: &'a [&'a [u8]],
        [receive, send, handshake]: &'a mut [Vec<u8>; 3],
    ) -> ToyServer<'a> {
        let config = ServerConfig::new(self.identity(key, chain));
        let config = match (self.has(MUTUAL), self.has(X509)) {
            (_, false) if self.has(OTHER_TRUST) => ServerConfig::pre_shared(PSKS),
            (false, _) => config,
            (true, true) => config.require_x509(self.anchors(), NOW),
            (true, false) => config.require_pinned(PINS),
        };
        Server::new(
            config.with_alpn(&["c", "b"]),
            Buffers { receive, send, handshake },
            &mut ReplayRng(&[0; 32]),
        )
    }
}

/// Gives `to` what `from` has to send, until `to` must answer, and appends that to `log`. Any data
/// is dropped.
pub fn carry<'a, 'b>(
    from: &mut Connection<'a, impl Role<'a>, impl Suites>,
    to: &mut Connection<'b, impl Role<'b>, impl Suites>,
    log: &mut Vec<u8>,
) -> Result<(), Error> {
    while let bytes @ [_, ..] = from.outgoing() {
        let taken = to.receive(bytes)?;
        if taken == 0 {
            break;
        }
        log.extend(&bytes[..taken]);
        from.sent(taken);
        to.consume(usize::MAX);
    }
    Ok(())
}

/// Its shares are four bytes of anything.
pub struct ToyGroup<const N: u16>;

impl<const N: u16> Group for ToyGroup<N> {
    const ID: GroupId = GroupId::new(0xFE00 + N);
    type Exchange = Self;
}

impl<const N: u16> KeyExchange for ToyGroup<N> {
    const OFFER_LEN: usize = 4;
    const REPLY_LEN: usize = 4;
    const SHARED_LEN: usize = 1;
    type Secret = ();

    fn offer<'o, R: TryCryptoRng + ?Sized>(
        _: &mut R,
        out: &'o mut [u8],
    ) -> Result<((), &'o [u8]), pqmote_kex::Error> {
        Ok(((), reserve(out, 4)?))
    }

    fn reply<'o, R: TryCryptoRng + ?Sized>(
        offer: &[u8],
        _: &mut R,
        out: &'o mut [u8],
    ) -> Result<(SharedSecret, &'o [u8]), pqmote_kex::Error> {
        Ok((Self::finish((), offer)?, reserve(out, 4)?))
    }

    fn finish((): (), reply: &[u8]) -> Result<SharedSecret, pqmote_kex::Error> {
        check_len(reply, 4).map(|()| SharedSecret::from_fn::<1>(|_| {}))
    }
}

/// It encrypts nothing, and takes any tag that starts with a zero. Every digest is zeros.
#[derive(Clone, Default)]
pub struct ToySuite;

impl Suite for ToySuite {
    const ID: SuiteId = SuiteId::new(0xFF00);
    const KEY_LEN: usize = 1;
    const RECORD_LIMIT: u64 = 4;
    type Hash = Self;

    fn new(_: &[u8]) -> Self {
        Self
    }

    fn seal(&self, _: &[u8; 12], _: &[u8; 5], _: &mut [u8]) -> Result<[u8; 16], CipherError> {
        Ok([0; 16])
    }

    fn open(&self, _: &[u8; 12], _: &[u8; 5], _: &mut [u8], tag: &[u8; 16]) -> bool {
        tag[0] == 0
    }
}

impl SuiteHash for ToySuite {
    const LEN: usize = 32;
    const BLOCK_LEN: usize = 32;

    fn update(&mut self, _: &[u8]) {}

    fn finish(&mut self, out: &mut [u8; 48]) {
        out.fill(0);
    }
}

/// Its one signature is a zero.
pub struct ToyKey;

impl HandshakeKey for ToyKey {
    const SCHEME: Scheme = Scheme::new(SchemeId::new(0xFE00), ALGORITHM, |_, _, signature| {
        (signature == [0]).then_some(()).ok_or(pqmote_sig::VerifyError::Mismatch)
    });

    fn signer(&mut self) -> &mut impl StatelessSigner {
        self
    }
}

impl Signer for ToyKey {
    type Error = Infallible;

    fn max_signature_len(&self) -> usize {
        1
    }

    fn sign_with_context<'o, R: TryCryptoRng + ?Sized>(
        &mut self,
        _: &[u8],
        _: Context<'_>,
        _: &mut R,
        out: &'o mut [u8],
    ) -> Result<&'o [u8], Infallible> {
        out[0] = 0;
        Ok(&out[..1])
    }
}

impl StatelessSigner for ToyKey {}
