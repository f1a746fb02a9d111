//! One connection to the server, recorded so that it can be replayed into smaller buffers.

use std::io::{self, ErrorKind, Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use anyhow::Result;
use pqmote::Secret;
use pqmote_tls::{Buffers, Error, Negotiated, NoTicket, Status};
use zeroize::Zeroizing;

use super::client::{Client, Memory};
use super::{Address, Setup};

const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(20);
/// For what a server sends unasked: a ticket, or its refusal of our certificate.
const AFTERWORD_TIMEOUT: Duration = Duration::from_secs(3);
/// Some servers send a ticket first, and then judge the certificate.
const LAST_WORD_TIMEOUT: Duration = Duration::from_millis(200);
/// It holds seven certificates of 64 KB, or any ticket.
pub const ROOMY_LEN: usize = 1 << 19;

pub enum Failure {
    Tls(Error),
    Io(io::Error),
}

/// Why it is not certain that the server has accepted our certificate. It sent no alert.
#[derive(Clone, Copy)]
pub enum Doubt {
    Silent,
    Closed,
}

pub struct Visit {
    pub seed: Secret<32>,
    /// The buffer for tickets, as this connection found it.
    pub first_ticket: Zeroizing<Vec<u8>>,
    pub chain: Vec<Vec<u8>>,
    /// All that the server sent.
    pub incoming: Vec<u8>,
    /// The bytes that went out for the handshake.
    pub sent: usize,
    /// The bytes that came in, with any tickets that were waited for.
    pub received: usize,
    pub alpn: Option<String>,
    pub doubt: Option<Doubt>,
    pub ticket: Result<Zeroizing<Vec<u8>>, NoTicket>,
    pub outcome: Result<Negotiated, Failure>,
}

impl Visit {
    /// Fails if the set-up is wrong, or if nothing listens. `ticket` may be empty.
    pub fn make(
        address: &Address,
        setup: &Setup,
        receive_len: usize,
        ticket: &[u8],
        awaits_ticket: bool,
    ) -> Result<Self> {
        let mut seed = Secret::zeroed();
        getrandom::fill(seed.expose_mut())?;
        let first_ticket = Zeroizing::new([ticket, &vec![0; ROOMY_LEN]].concat());
        let (mut stored, mut chain, mut line) = (first_ticket.clone(), Vec::new(), None);
        let (mut alpn, mut doubt, mut new_ticket) = (None, None, Err(NoTicket::NotWanted));
        let [receive, send, handshake] =
            &mut [receive_len, 1 << 14, ROOMY_LEN].map(|len| vec![0; len]);
        let buffers = Buffers { receive, send, handshake };
        let memory = Memory { buffers, ticket: &mut stored, seed: &seed, chain: &mut chain };
        setup.with_client(memory, &mut |client| {
            client.status()?;
            let mut it = Line {
                socket: address.connect()?,
                incoming: Vec::new(),
                sent: 0,
                alpn: None,
                doubt: None,
            };
            let outcome = it.converse(client, awaits_ticket);
            (alpn, doubt) = (it.alpn.take(), it.doubt);
            new_ticket = client.ticket().map(|ticket| ticket.to_vec().into());
            line = Some((it.sent, it.incoming.len(), outcome, it.close(client)));
            Ok(())
        })?;
        let (sent, received, outcome, incoming) = line.expect("the client has run");
        Ok(Self {
            seed,
            first_ticket,
            chain,
            incoming,
            sent,
            received,
            alpn,
            doubt,
            ticket: new_ticket,
            outcome,
        })
    }
}

struct Line {
    socket: TcpStream,
    incoming: Vec<u8>,
    sent: usize,
    alpn: Option<String>,
    doubt: Option<Doubt>,
}

impl Line {
    fn converse(
        &mut self,
        client: &mut Client<'_>,
        awaits_ticket: bool,
    ) -> Result<Negotiated, Failure> {
        let deadline = Instant::now() + HANDSHAKE_TIMEOUT;
        let agreed = loop {
            // A server that has hung up may have said why, so a failed write is no end yet.
            let _ = self.flush(client);
            client.status().map_err(Failure::Tls)?;
            match client.negotiated() {
                Some(agreed) => break agreed,
                None => self.pull(client, deadline).map_err(Failure::Io)?,
            }
        };
        self.alpn = client.alpn().map(String::from);
        self.hear_afterword(client, agreed.client_was_asked, awaits_ticket).map(|()| agreed)
    }

    /// Our handshake ends first. A ticket or data shows that the server's has ended well too.
    fn hear_afterword(
        &mut self,
        client: &mut Client<'_>,
        was_asked: bool,
        awaits_ticket: bool,
    ) -> Result<(), Failure> {
        let (mut deadline, mut has_spoken) = (Instant::now() + AFTERWORD_TIMEOUT, false);
        while was_asked || awaits_ticket && client.ticket() == Err(NoTicket::NotSent) {
            let is_over = match self.pull(client, deadline).map(|()| client.status()) {
                Ok(Ok(Status::Open)) => false,
                Err(error) if error.kind() == ErrorKind::TimedOut => {
                    self.doubt = (was_asked && !has_spoken).then_some(Doubt::Silent);
                    break;
                }
                Ok(Err(error)) if error != Error::Truncated => return Err(Failure::Tls(error)),
                Ok(Err(error)) if was_asked && !has_spoken => return Err(Failure::Tls(error)),
                Err(error) if was_asked && !has_spoken => return Err(Failure::Io(error)),
                _ => true,
            };
            if is_over {
                self.doubt = was_asked.then_some(Doubt::Closed);
                break;
            }
            let has_ticket = client.ticket() != Err(NoTicket::NotSent);
            if has_ticket || client.readable().is_ok_and(|data| !data.is_empty()) {
                has_spoken = true;
                if has_ticket || !awaits_ticket {
                    deadline = deadline.min(Instant::now() + LAST_WORD_TIMEOUT);
                }
            }
            client.consume(usize::MAX);
        }
        Ok(())
    }

    fn flush(&mut self, client: &mut Client<'_>) -> io::Result<()> {
        let mut result = self.socket.set_write_timeout(Some(HANDSHAKE_TIMEOUT));
        while let bytes @ [_, ..] = client.outgoing() {
            result = result.and_then(|()| self.socket.write_all(bytes));
            let len = bytes.len();
            self.sent += len;
            client.sent(len);
        }
        result
    }

    fn pull(&mut self, client: &mut Client<'_>, deadline: Instant) -> io::Result<()> {
        let left = deadline.checked_duration_since(Instant::now()).filter(|left| !left.is_zero());
        self.socket.set_read_timeout(Some(left.ok_or(ErrorKind::TimedOut)?))?;
        let room = client.incoming();
        match self.socket.read(room) {
            Ok(0) => client.end_of_input(),
            Ok(len) => {
                self.incoming.extend(&room[..len]);
                // The client keeps the error.
                let _ = client.received(len);
            }
            Err(error) if error.kind() == ErrorKind::WouldBlock => Err(ErrorKind::TimedOut)?,
            Err(error) => Err(error)?,
        }
        Ok(())
    }

    fn close(mut self, client: &mut Client<'_>) -> Vec<u8> {
        client.close();
        // What was found stands, even if the server has gone.
        let _ = self.flush(client);
        self.incoming
    }
}
