//! A client's session ticket (RFC 8446, section 4.6.1), in the caller's buffer. `docs/formats.md` has
//! its layout.

use core::fmt;
use core::ops::Range;

use pqmote_core::bytes;
use pqmote_core::ct::Mask;
use zeroize::Zeroize;

use super::config::Settings;
use super::messages::Piece;
use super::pre_shared_key::{self, Key};
use crate::Error;
use crate::error::require;
use crate::group::GroupInfo;
use crate::kdf::Digest;
use crate::suite::{Sha256, SuiteHash, SuiteInfo};
use crate::wire::Reader;

const VERSION: u8 = 1;

// The fields that follow the version.
const CHECK: Range<usize> = 1..17;
const SUITE: Range<usize> = 17..19;
const RECEIVED: Range<usize> = 19..27;
const TRUSTED_UNTIL: Range<usize> = 27..35;
const SECRET: Range<usize> = 35..83;
const MESSAGE_LEN: Range<usize> = 83..87;
const MESSAGE: usize = 87;

/// The longest life of a ticket, and here also of a line of tickets that one certificate began.
const WEEK_MILLIS: u64 = 7 * 24 * 3600 * 1000;

/// Why a client has no new ticket.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum NoTicket {
    /// The configuration has no buffer for one.
    NotWanted,
    /// None has come. A server sends one after the handshake, if at all, so it comes with a read.
    NotSent,
    /// It did not fit the buffer.
    TooLarge {
        /// The length that would have held it.
        needed: usize,
    },
}

impl fmt::Display for NoTicket {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotWanted => f.write_str("the client has no buffer for a ticket"),
            Self::NotSent => f.write_str("the server has sent no ticket"),
            Self::TooLarge { needed } => write!(f, "the ticket needs a buffer of {needed} bytes"),
        }
    }
}

impl core::error::Error for NoTicket {}

/// All that a ticket is bound to.
pub(super) struct Binding<'b, 'a> {
    pub settings: &'b Settings<'a>,
    pub groups: fn(usize) -> Option<GroupInfo>,
    pub suites: fn(usize) -> Option<&'static SuiteInfo>,
}

/// What the handshake gives to a new ticket.
pub(super) struct Origin<'o> {
    pub suite: &'static SuiteInfo,
    pub resumption_secret: &'o [u8],
    /// When the server's chain expires, in seconds since 1970.
    pub expiry: Option<u64>,
}

pub(super) struct Tickets<'a> {
    buffer: &'a mut [u8],
    /// The length of the ticket that this connection has stored.
    stored: Result<usize, NoTicket>,
    /// From the ticket that was resumed, in milliseconds since 1970.
    inherited_limit: Option<u64>,
    code: &'static Code,
}

/// Reached only through [`Tickets::new`], so that firmware with no tickets links none of this.
struct Code {
    claim: fn(&mut [u8], &Binding<'_, '_>) -> bool,
    key: for<'k> fn(&'k [u8], &Binding<'_, '_>) -> Option<Key<'k>>,
    retire: fn(&mut Tickets<'_>, bool),
    receive: Receive,
}

type Receive = fn(
    &mut Tickets<'_>,
    &Binding<'_, '_>,
    &Origin<'_>,
    (&Piece, &[u8]),
    usize,
) -> Result<(), Error>;

impl<'a> Tickets<'a> {
    pub fn new(buffer: &'a mut [u8]) -> Self {
        let code = &Code { claim, key, retire, receive };
        Self { buffer, stored: Err(NoTicket::NotSent), inherited_limit: None, code }
    }

    pub fn stored(&self) -> Result<&[u8], NoTicket> {
        self.stored.map(|len| self.buffer.get(..len).unwrap_or_default())
    }

    /// Whether the buffer has a ticket to offer. It is then marked as used, since a second hello with
    /// it would let an observer link the two (appendix C.4), and one that the server chokes on must go.
    pub fn claim(&mut self, binding: &Binding<'_, '_>) -> bool {
        (self.code.claim)(self.buffer, binding)
    }

    /// The key of the ticket that was claimed.
    pub fn key(&self, binding: &Binding<'_, '_>) -> Option<Key<'_>> {
        (self.code.key)(self.buffer, binding)
    }

    /// Wipes the secret of the ticket that was claimed.
    pub fn retire(&mut self, was_resumed: bool) {
        (self.code.retire)(self, was_resumed);
    }

    /// Takes a piece of a NewSessionTicket whose body has `len` bytes.
    pub fn receive(
        &mut self,
        binding: &Binding<'_, '_>,
        origin: &Origin<'_>,
        piece: (&Piece, &[u8]),
        len: usize,
    ) -> Result<(), Error> {
        (self.code.receive)(self, binding, origin, piece, len)
    }
}

/// A NewSessionTicket.
struct Message<'m> {
    lifetime_millis: u64,
    age_add: u32,
    nonce: &'m [u8],
    ticket: &'m [u8],
}

impl<'m> Message<'m> {
    fn parse(mut body: Reader<'m>) -> Result<Self, Error> {
        let lifetime_millis = (1000 * number(body.take(4)?)).min(WEEK_MILLIS);
        let age_add = number(body.take(4)?) as u32;
        let (nonce, ticket) = (body.vector(1)?.0, body.vector(2)?.0);
        // The only extension is for early data.
        body.last_vector(2)?;
        require(!ticket.is_empty(), Error::Malformed)?;
        Ok(Self { lifetime_millis, age_add, nonce, ticket })
    }
}

fn number(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0, |sum, &byte| sum << 8 | u64::from(byte))
}

fn field(stored: &[u8], field: Range<usize>) -> u64 {
    number(stored.get(field).unwrap_or_default())
}

fn put(stored: &mut [u8], field: Range<usize>, value: &[u8]) {
    bytes::copy(stored.get_mut(field).unwrap_or_default(), value);
}

/// The front of `buffer`, as far as its length field says.
fn trimmed(buffer: &[u8]) -> Option<&[u8]> {
    buffer.get(..MESSAGE.checked_add(field(buffer, MESSAGE_LEN) as usize)?)
}

/// Finds both a ticket that was damaged and one that is for other settings.
fn check(stored: &[u8], binding: &Binding<'_, '_>) -> [u8; 16] {
    let mut hash = Sha256::default();
    let add = &mut |bytes: &[u8]| {
        hash.update(&(bytes.len() as u32).to_be_bytes());
        hash.update(bytes);
    };
    add(b"pqmote ticket 1");
    add(stored.get(CHECK.end..).unwrap_or_default());
    // A secret from a classical exchange must not authenticate a client that has since dropped those.
    (0..).map_while(binding.groups).for_each(|group| add(&group.id.code().to_be_bytes()));
    binding.settings.describe(add);
    let mut check = [0; 16];
    bytes::copy(&mut check, &Digest::of(&mut hash));
    check
}

fn claim(buffer: &mut [u8], binding: &Binding<'_, '_>) -> bool {
    let is_usable = trimmed(buffer).is_some_and(|stored| {
        let claimed = stored.get(CHECK).unwrap_or_default();
        // Public: the hello shows it.
        stored.first() == Some(&VERSION)
            && Mask::equal(claimed, &check(stored, binding)).declassify()
            && key(stored, binding).is_some()
    });
    if is_usable {
        put(buffer, 0..1, &[0]);
    }
    is_usable
}

fn key<'k>(buffer: &'k [u8], binding: &Binding<'_, '_>) -> Option<Key<'k>> {
    let (stored, now) = (trimmed(buffer)?, binding.settings.trust.now());
    let message = Message::parse(Reader(stored.get(MESSAGE..)?)).ok()?;
    let mut suites = (0..).map_while(binding.suites);
    let suite = suites.find(|suite| u64::from(suite.id.code()) == field(stored, SUITE))?;
    let age = now.checked_sub(field(stored, RECEIVED))?;
    (age < message.lifetime_millis && now <= field(stored, TRUSTED_UNTIL)).then_some(Key {
        identity: message.ticket,
        secret: stored.get(SECRET)?.get(..suite.kdf.len)?,
        suite,
        age: Some((age as u32).wrapping_add(message.age_add)),
        code: pre_shared_key::CODE,
    })
}

fn retire(tickets: &mut Tickets<'_>, was_resumed: bool) {
    tickets.inherited_limit = was_resumed.then(|| field(tickets.buffer, TRUSTED_UNTIL));
    tickets.buffer.get_mut(SECRET).unwrap_or_default().zeroize();
}

fn receive(
    tickets: &mut Tickets<'_>,
    binding: &Binding<'_, '_>,
    origin: &Origin<'_>,
    (piece, bytes): (&Piece, &[u8]),
    len: usize,
) -> Result<(), Error> {
    let needed = MESSAGE + len;
    let Some(stored) = tickets.buffer.get_mut(..needed) else {
        tickets.stored = tickets.stored.or(Err(NoTicket::TooLarge { needed }));
        return Ok(());
    };
    if piece.is_first {
        stored.get_mut(..MESSAGE).unwrap_or_default().zeroize();
        tickets.stored = Err(NoTicket::NotSent);
    }
    put(stored, MESSAGE + piece.offset..needed, bytes);
    if !piece.is_last {
        return Ok(());
    }
    let message = Message::parse(Reader(stored.get(MESSAGE..).unwrap_or_default()))?;
    if message.lifetime_millis == 0 {
        return Ok(());
    }
    let secret = origin.suite.kdf.derive(origin.resumption_secret, b"resumption", message.nonce);
    let now = binding.settings.trust.now();
    let expiry = origin.expiry.unwrap_or(u64::MAX).saturating_mul(1000);
    let limit = tickets.inherited_limit.unwrap_or(expiry.min(now.saturating_add(WEEK_MILLIS)));
    put(stored, SUITE, &origin.suite.id.code().to_be_bytes());
    put(stored, RECEIVED, &now.to_be_bytes());
    put(stored, TRUSTED_UNTIL, &limit.to_be_bytes());
    put(stored, SECRET, &secret);
    put(stored, MESSAGE_LEN, &(len as u32).to_be_bytes());
    put(stored, CHECK, &check(stored, binding));
    put(stored, 0..1, &[VERSION]);
    tickets.stored = Ok(needed);
    Ok(())
}
