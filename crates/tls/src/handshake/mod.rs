//! The handshake (RFC 8446, section 4).
//!
//! A role either sends or receives, never both, so one buffer serves both sides' messages.

mod certificate_request;
mod client;
mod client_hello;
mod config;
mod encrypted_extensions;
mod extensions;
mod messages;
pub(crate) mod pre_shared_key;
mod protocols;
mod server;
mod server_hello;
mod session;
mod ticket;

pub use client::{Client, ClientRole};
pub(crate) use config::is_dns_name;
pub use config::{ClientConfig, ServerConfig};
pub(crate) use messages::Messages;
use messages::Piece;
pub use server::{Server, ServerRole};
pub(crate) use session::Session;
pub use ticket::NoTicket;

use pqmote_core::stack::Marks;

use crate::suite::SuiteList;
use crate::{Error, GroupId, Identity};

/// Message types.
pub(crate) mod kind {
    pub const CLIENT_HELLO: u8 = 1;
    pub const SERVER_HELLO: u8 = 2;
    pub const NEW_SESSION_TICKET: u8 = 4;
    pub const ENCRYPTED_EXTENSIONS: u8 = 8;
    pub const CERTIFICATE: u8 = 11;
    pub const CERTIFICATE_REQUEST: u8 = 13;
    pub const CERTIFICATE_VERIFY: u8 = 15;
    pub const FINISHED: u8 = 20;
    pub const KEY_UPDATE: u8 = 24;
    pub const MESSAGE_HASH: u8 = 254;
}

const TLS_1_2: u16 = 0x0303;
const TLS_1_3: u16 = 0x0304;

/// [`ClientRole`] or [`ServerRole`].
pub trait Role<'a>: sealed::Machine<'a> {}

pub(crate) use sealed::{Side, Turn};

mod sealed {
    use super::*;

    #[derive(Clone, Copy, PartialEq)]
    pub enum Side {
        Client,
        Server,
    }

    /// What the handshake waits for.
    #[derive(Clone, Copy, PartialEq)]
    pub enum Turn {
        /// A call of [`Machine::send`].
        Ours,
        /// A message of one of these types.
        Theirs(&'static [u8]),
        /// Another call of [`Machine::receive`], for the same message.
        Busy,
        Done,
    }

    /// Users cannot name this trait, so they cannot add a role.
    ///
    /// The connection wipes the stack after each step. A step extends that wipe through `marks`
    /// where it holds a key share, whose size depends on the group.
    pub trait Machine<'a> {
        const SIDE: Side;

        fn turn(&self) -> Turn;

        /// Takes the next step of a flight. The last message has gone into records by now.
        fn send<L: SuiteList>(
            &mut self,
            session: &mut Session<'a, L>,
            marks: &Marks,
        ) -> Result<(), Error>;

        /// Acts on a whole message, of a type that [`turn`](Self::turn) named.
        fn receive<L: SuiteList>(
            &mut self,
            session: &mut Session<'a, L>,
            marks: &Marks,
        ) -> Result<(), Error>;

        /// Takes a part of a message that streams. After the last of a CertificateRequest comes
        /// [`receive`](Self::receive).
        fn receive_piece<L: SuiteList>(
            &mut self,
            _: &mut Session<'a, L>,
            _: &Piece,
        ) -> Result<(), Error> {
            Err(Error::UnexpectedMessage)
        }

        /// Whether the first ClientHello has been sent or received.
        fn has_begun(&self) -> bool;

        fn identity(&self) -> Option<&Identity<'a>>;

        fn group(&self) -> GroupId;

        fn wipe(&mut self) {}
    }
}
