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
/// It holds seven certificates of 64 KB, or any ticket.
pub const ROOMY_LEN: usize = 1 << 19;

pub enum Failure {
    Tls(Error),
    Io(io::Error),
}

pub struct Visit {
    pub seed: Secret<32>,
    /// The buffer for tickets, as this connection found it.
    pub first_ticket: Option<Zeroizing<Vec<u8>>>,
    pub chain: Vec<Vec<u8>>,
    /// All that the server sent.
    pub incoming: Vec<u8>,
    /// The bytes that went out for the handshake.
    pub sent: usize,
    /// The bytes that came in, up to the end of the first ticket if one was wanted.
    pub received: usize,
    pub alpn: Option<String>,
    pub ticket: Result<Zeroizing<Vec<u8>>, NoTicket>,
    pub outcome: Result<Negotiated, Failure>,
}

impl Visit {
    /// Fails if the set-up is wrong, or if nothing listens. `ticket` is empty to ask for a first one.
    pub fn make(
        address: &Address,
        setup: &Setup,
        receive_len: usize,
        ticket: Option<&[u8]>,
    ) -> Result<Self> {
        let mut seed = Secret::zeroed();
        getrandom::fill(seed.expose_mut())?;
        let first_ticket =
            ticket.map(|ticket| Zeroizing::new([ticket, &vec![0; ROOMY_LEN]].concat()));
        let (mut stored, mut chain, mut line) = (first_ticket.clone(), Vec::new(), None);
        let (mut alpn, mut new_ticket) = (None, Err(NoTicket::NotWanted));
        let [receive, send, handshake] =
            &mut [receive_len, 1 << 14, ROOMY_LEN].map(|len| vec![0; len]);
        let buffers = Buffers { receive, send, handshake };
        let memory = Memory {
            buffers,
            ticket: stored.as_mut().map(|it| &mut it[..]),
            seed: &seed,
            chain: &mut chain,
        };
        setup.with_client(memory, &mut |client| {
            client.status()?;
            let mut it =
                Line { socket: address.connect()?, incoming: Vec::new(), sent: 0, alpn: None };
            let outcome = it.converse(client);
            alpn = it.alpn.take();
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
}

impl Line {
    fn converse(&mut self, client: &mut Client<'_>) -> Result<Negotiated, Failure> {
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
        // Our handshake ends first. A ticket or data shows that the server's has ended well too.
        let (deadline, wants_ticket) =
            (Instant::now() + AFTERWORD_TIMEOUT, client.ticket() != Err(NoTicket::NotWanted));
        let mut is_in_doubt = agreed.client_was_asked;
        let before = self.incoming.len();
        while client.status() == Ok(Status::Open)
            && (is_in_doubt || wants_ticket && client.ticket().is_err())
        {
            match self.pull(client, deadline) {
                Err(error) if error.kind() == ErrorKind::TimedOut => break,
                Err(error) if is_in_doubt => return Err(Failure::Io(error)),
                Err(_) => break,
                Ok(()) => {
                    is_in_doubt &=
                        self.incoming.len() == before || !is_whole_record(&self.incoming[before..])
                }
            }
            match client.status() {
                Err(Error::Truncated) if !is_in_doubt => break,
                status => status.map_err(Failure::Tls)?,
            };
            client.consume(usize::MAX);
        }
        Ok(agreed)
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

fn is_whole_record(bytes: &[u8]) -> bool {
    matches!(bytes, [_, _, _, high, low, body @ ..] if body.len() >= u16::from_be_bytes([*high, *low]).into())
}
