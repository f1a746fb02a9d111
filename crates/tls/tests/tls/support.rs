//! Two connections, joined in memory. Their memory is leaked, which keeps lifetimes out of tests.

use pqmote_testkit::SeededRng;
use pqmote_tls::group::{Groups, MlKem512, MlKem768, MlKem1024, X25519, X25519MlKem768};
use pqmote_tls::suite::{Aes128Gcm, Aes256Gcm, ChaCha20Poly1305, Suites};
use pqmote_tls::{
    Alert, Buffers, Client, Connection, Error, FULL_RECORD_LEN, Role, Server, Status,
};

use crate::keys::Configs;

pub type AllGroups = (X25519MlKem768, MlKem512, MlKem768, MlKem1024, X25519);
pub type AllSuites = (Aes128Gcm, Aes256Gcm, ChaCha20Poly1305);

/// The lengths of the receive, send and handshake buffers. With no third, the first two are shared.
pub type Sizes = [usize; 3];
pub const ROOMY: Sizes = [FULL_RECORD_LEN, FULL_RECORD_LEN, 40_000];

pub fn leak<T>(value: T) -> &'static mut T {
    Box::leak(Box::new(value))
}

pub fn buffers(sizes: Sizes) -> Buffers<'static> {
    let [receive, send, handshake] = sizes.map(|len| vec![0; len].leak());
    Buffers { receive, send, handshake }
}

/// What moving bytes takes of a connection, whatever its types.
pub trait End {
    /// All that it has to send.
    fn drain(&mut self) -> Vec<u8>;
    /// Gives it `bytes`, `step` at a time, until it fails. Returns the data that came out.
    fn feed(&mut self, bytes: &[u8], step: usize) -> Vec<u8>;
    /// The records for `data`.
    fn seal(&mut self, data: &[u8]) -> Vec<u8>;
    fn state(&self) -> Result<Status, Error>;
}

impl<R: Role<'static>, C: Suites> End for Connection<'static, R, C> {
    fn drain(&mut self) -> Vec<u8> {
        let mut all = Vec::new();
        // A transport may take less than it is offered.
        while let bytes @ [_, ..] = self.outgoing() {
            let len = bytes.len().min(777);
            all.extend(&bytes[..len]);
            self.sent(len);
        }
        all
    }

    fn feed(&mut self, mut bytes: &[u8], step: usize) -> Vec<u8> {
        let mut data = Vec::new();
        while let Ok(taken @ 1..) = self.receive(&bytes[..step.min(bytes.len())]) {
            bytes = &bytes[taken..];
            data.extend(self.readable().unwrap());
            self.consume(usize::MAX);
        }
        data
    }

    fn seal(&mut self, mut data: &[u8]) -> Vec<u8> {
        let mut records = self.drain();
        while !data.is_empty() {
            data = &data[self.write(data).unwrap()..];
            let more = self.drain();
            assert!(!more.is_empty(), "the connection takes no data");
            records.extend(more);
        }
        records
    }

    fn state(&self) -> Result<Status, Error> {
        self.status()
    }
}

/// Carries bytes both ways, `step` at a time, until both sides are silent.
pub fn settle(client: &mut dyn End, server: &mut dyn End, step: usize) {
    loop {
        let up = client.drain();
        server.feed(&up, step);
        let down = server.drain();
        client.feed(&down, step);
        if up.is_empty() && down.is_empty() {
            return;
        }
    }
}

pub fn exchange_data(client: &mut dyn End, server: &mut dyn End, len: usize) {
    assert_eq!([client.state(), server.state()], [Ok(Status::Open); 2]);
    let data = SeededRng::new(9).bytes(len);
    assert!(server.feed(&client.seal(&data), usize::MAX) == data);
    assert!(client.feed(&server.seal(&data), usize::MAX) == data);
}

/// `refuser` has failed with `error`, and `other` has been told `alert`.
#[track_caller]
pub fn assert_refused(refuser: &dyn End, error: impl Into<Error>, other: &dyn End, alert: Alert) {
    assert_eq!([refuser.state(), other.state()], [Err(error.into()), Err(Error::Alert(alert))]);
}

pub struct Pair<G: Groups = X25519MlKem768, C: Suites = Aes128Gcm> {
    pub client: Client<'static, G, C>,
    pub server: Server<'static, G, C>,
}

impl<G: Groups, C: Suites> Pair<G, C> {
    pub fn sized((client, server): Configs, client_sizes: Sizes, server_sizes: Sizes) -> Self {
        Self {
            client: Client::new(client, buffers(client_sizes), &mut SeededRng::new(1)),
            server: Server::new(server, buffers(server_sizes), &mut SeededRng::new(2)),
        }
    }

    pub fn new(configs: Configs) -> Self {
        Self::sized(configs, ROOMY, ROOMY)
    }

    pub fn settled(mut self) -> Self {
        settle(&mut self.client, &mut self.server, usize::MAX);
        self
    }

    pub fn exchange_data(&mut self, len: usize) {
        exchange_data(&mut self.client, &mut self.server, len);
    }

    #[track_caller]
    pub fn assert_client_refused(&self, error: impl Into<Error>, alert: Alert) {
        assert_refused(&self.client, error, &self.server, alert);
    }

    #[track_caller]
    pub fn assert_server_refused(&self, error: impl Into<Error>, alert: Alert) {
        assert_refused(&self.server, error, &self.client, alert);
    }
}

/// A handshake with the default algorithms, run to its end.
pub fn connect(configs: Configs) -> Pair {
    Pair::new(configs).settled()
}
