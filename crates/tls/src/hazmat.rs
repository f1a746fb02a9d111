//! The key schedule and the record layer on their own, for known-answer tests such as RFC 8448's.
//! They give out secrets, keep no order, and do not always wipe the stack. Also a look at a server's
//! chain before it is judged, for tools that diagnose.

pub use crate::kdf::Digest;
use crate::record::{Inbound, Protection, Receiver, Sender};
use crate::schedule::{Schedule, Secrets};
use crate::suite::{SuiteList, Suites};
use crate::{ClientConfig, ConfigError, Error, error::require};

pub(crate) type Watcher<'a> = &'a mut (dyn FnMut(&[u8]) + Send);

/// Has `watcher` called with each certificate or raw key that the server sends. **Anyone may have
/// sent it,** unless the handshake then succeeds.
pub fn watch_chain<'a>(mut config: ClientConfig<'a>, watcher: Watcher<'a>) -> ClientConfig<'a> {
    config.watcher = Some(watcher);
    config
}

/// A transcript and its secrets, under the first suite of `C`.
pub struct KeySchedule<C: Suites>(Schedule<C::List>);

impl<C: Suites> Default for KeySchedule<C> {
    fn default() -> Self {
        Self(Schedule::new())
    }
}

impl<C: Suites> KeySchedule<C> {
    /// Adds a message to the transcript.
    pub fn absorb(&mut self, message: &[u8]) {
        self.0.absorb(message);
    }

    /// The early secret.
    pub fn early_secret() -> Self {
        let mut schedule = Self::default();
        schedule.0.extract(None);
        schedule
    }

    /// Goes to the handshake secret.
    pub fn mix_in(&mut self, shared: &[u8]) {
        self.0.mix_in(None, shared);
    }

    /// The latest secret that was extracted.
    pub fn secret(&self) -> &[u8] {
        self.0.secret()
    }

    /// What the next secret is extracted with.
    pub fn salt(&self) -> Digest {
        self.0.salt()
    }

    /// Derive-Secret, over the transcript so far.
    pub fn derive(&self, label: &[u8]) -> Digest {
        self.0.derive(label)
    }

    /// The client's and the server's handshake traffic secrets.
    pub fn handshake_secrets(&self) -> [Digest; 2] {
        let Secrets { client, server } = self.0.handshake_secrets();
        [client, server]
    }

    /// Goes to the master secret, and returns the client's and the server's traffic secrets.
    pub fn application_secrets(&mut self) -> [Digest; 2] {
        let Secrets { client, server } = self.0.application_secrets();
        [client, server]
    }

    /// The content of a Finished that follows the transcript.
    pub fn finished(&self, traffic_secret: &[u8]) -> Digest {
        self.0.finished(traffic_secret)
    }

    /// HKDF-Expand-Label, or None if `len` exceeds a digest, `secret` a block, or `label` or
    /// `context` its field.
    pub fn expand(secret: &[u8], label: &[u8], context: &[u8], len: usize) -> Option<Digest> {
        let kdf = &C::List::FIRST.kdf;
        kdf.can_expand(secret, label, context, len).then(|| kdf.expand(secret, label, context, len))
    }

    /// The key and the IV of a traffic secret.
    pub fn key_and_iv(secret: &[u8]) -> [Digest; 2] {
        Protection::<C::List>::key_and_iv(C::List::FIRST, secret)
    }
}

/// Both ends of one direction.
pub struct Records<'a, C: Suites> {
    sender: Sender<'a, C::List>,
    receiver: Receiver,
    receive: &'a mut [u8],
    inbound: Inbound<C::List>,
}

impl<'a, C: Suites> Records<'a, C> {
    /// Records in the clear.
    pub fn new(send: &'a mut [u8], receive: &'a mut [u8]) -> Self {
        Self {
            sender: Sender::new(send),
            receiver: Receiver::default(),
            receive,
            inbound: Inbound::new(),
        }
    }

    /// Protects the records from now on.
    pub fn install(&mut self, traffic_secret: &Digest) {
        self.sender.protection.install(C::List::FIRST, traffic_secret.duplicate());
        self.inbound.protection.install(C::List::FIRST, traffic_secret.duplicate());
    }

    /// The next record.
    pub fn seal(&mut self, content_type: u8, content: &[u8]) -> Result<&[u8], Error> {
        self.sender.sent(usize::MAX);
        let is_sealed = self.sender.push(content_type, content);
        require(!self.sender.is_broken, Error::CipherFailed)?;
        require(is_sealed, Error::RecordOverflow)?;
        Ok(self.sender.pending())
    }

    /// The content type and the content of the next record.
    pub fn open(&mut self, mut record: &[u8]) -> Result<(u8, &[u8]), Error> {
        loop {
            let room = self.receiver.room(self.receive);
            require(!room.is_empty(), ConfigError::ReceiveBufferTooSmall)?;
            let piece = record.split_off(..room.len()).ok_or(Error::Truncated)?;
            room.copy_from_slice(piece);
            if let Some(fragment) =
                self.receiver.received(piece.len(), self.receive, 0, &mut self.inbound)?
            {
                require(record.is_empty(), Error::Malformed)?;
                return Ok((fragment.kind, self.receive.get(..fragment.len).unwrap_or_default()));
            }
        }
    }
}
