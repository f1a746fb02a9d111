//! **Rainbow and TTS are broken: protect nothing with this.** It is pqmote's TLS 1.3 with the suites
//! of Johansson and Strahl's thesis (Lund, 2016), and with X25519 and P-256 to compare them to.
//!
//! Each side plays against bytes that the other has sent, so that the host can record a handshake
//! and a chip can repeat either half of it under the meter.

use pqmote::kex::{KeyExchange, TryCryptoRng};
use pqmote::multivariate::{ParameterSet, Rainbow31, SigningKey, Tts};
use pqmote::sig::{FormatError, p256};
use pqmote::tls::group::{Group, X25519};
use pqmote::tls::suite::Aes128Gcm;
use pqmote::tls::{
    self, Buffers, Client, ClientConfig, Connection, FULL_RECORD_LEN, HandshakeKey, Identity, Pin,
    Role, Scheme, Server, ServerConfig, Status,
};

use super::bindings::{Key, Param1, Param3};
use super::inputs::Suite;

impl Suite {
    fn scheme(self) -> Scheme {
        match self {
            Self::X25519P256 => Scheme::P256,
            Self::Param1Tts | Self::Param3Tts => Key::<Tts>::SCHEME,
            Self::Param1Rainbow | Self::Param3Rainbow => Key::<Rainbow31>::SCHEME,
        }
    }
}

/// One side's view of a handshake.
pub struct Side<'a, R> {
    /// The server's public key.
    pub public_key: &'a [u8],
    /// Gives this side's 32 random bytes.
    pub rng: R,
    /// What the other side has sent so far.
    pub received: &'a [u8],
    /// Takes what this side sends.
    pub send: &'a mut dyn FnMut(&[u8]),
}

/// Where the connection stands once all the bytes have been received.
pub type Outcome = Result<Status, tls::Error>;

/// What a hello or a Certificate message has beside its key share or key.
const FRAMING_LEN: usize = 256;
const SEND_LEN: usize = 1024 + tls::RECORD_OVERHEAD;

/// A client holds the server's whole Certificate message, which outweighs any key share here.
const CLIENT_ROOM: usize = Tts::PUBLIC_KEY_LEN + FRAMING_LEN;

/// A server holds both hellos at once.
const fn server_room<G: Group>() -> usize {
    G::Exchange::OFFER_LEN + G::Exchange::REPLY_LEN + 2 * FRAMING_LEN
}

impl<R: TryCryptoRng> Side<'_, R> {
    /// Plays the client, which has the server's key pinned.
    pub fn client(self, suite: Suite) -> Outcome {
        let pins = [Pin::new(suite.scheme(), self.public_key)];
        match suite {
            Suite::X25519P256 => self.connect::<X25519, { 2 * FRAMING_LEN }>(&pins),
            Suite::Param1Tts | Suite::Param1Rainbow => self.connect::<Param1, CLIENT_ROOM>(&pins),
            Suite::Param3Tts | Suite::Param3Rainbow => self.connect::<Param3, CLIENT_ROOM>(&pins),
        }
    }

    /// Plays the server, if `private_key` is a key of the suite's scheme.
    pub fn server(self, suite: Suite, private_key: &[u8]) -> Result<Outcome, FormatError> {
        let p256 = || p256::SigningKey::from_bytes(private_key);
        let tts = || SigningKey::<Tts>::new(private_key).map(Key);
        let rainbow = || SigningKey::<Rainbow31>::new(private_key).map(Key);
        Ok(match suite {
            Suite::X25519P256 => self.accept::<X25519, { server_room::<X25519>() }>(p256()?),
            Suite::Param1Tts => self.accept::<Param1, { server_room::<Param1>() }>(tts()?),
            Suite::Param1Rainbow => self.accept::<Param1, { server_room::<Param1>() }>(rainbow()?),
            Suite::Param3Tts => self.accept::<Param3, { server_room::<Param3>() }>(tts()?),
            Suite::Param3Rainbow => self.accept::<Param3, { server_room::<Param3>() }>(rainbow()?),
        })
    }

    // These two are never inlined, so that a suite's stack has only its own buffers.

    #[inline(never)]
    fn connect<G: Group, const ROOM: usize>(mut self, pins: &[Pin<'_>]) -> Outcome {
        let buffers = Buffers {
            receive: &mut [0; FULL_RECORD_LEN],
            send: &mut [0; SEND_LEN],
            handshake: &mut [0; ROOM],
        };
        let mut client = Client::<G>::new(ClientConfig::pinned(pins), buffers, &mut self.rng);
        self.run(&mut client)
    }

    #[inline(never)]
    fn accept<G: Group, const ROOM: usize>(mut self, mut key: impl HandshakeKey + Send) -> Outcome {
        let identity = Identity::raw_key(&mut key, self.public_key);
        let buffers = Buffers {
            receive: &mut [0; FULL_RECORD_LEN],
            send: &mut [0; SEND_LEN],
            handshake: &mut [0; ROOM],
        };
        let mut server = Server::<G>::new(ServerConfig::new(identity), buffers, &mut self.rng);
        self.run(&mut server)
    }

    fn run<'c>(mut self, connection: &mut Connection<'c, impl Role<'c>, Aes128Gcm>) -> Outcome {
        loop {
            while let bytes @ [_, ..] = connection.outgoing() {
                (self.send)(bytes);
                let len = bytes.len();
                connection.sent(len);
            }
            match connection.receive(self.received)? {
                0 => return connection.status(),
                taken => self.received = &self.received[taken..],
            }
        }
    }
}
