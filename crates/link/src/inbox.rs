//! Reassembling the peer's message, and judging it.

use crc::{CRC_32_ISCSI, Crc, NoTable};
use heapless::VecView;
use pqmote_sig::Verifier;

use crate::frame::{Ack, Answer, Fragment, Place, Tag};
use crate::message::Message;
use crate::{AsyncCounterStore, Config, Event, Refusal};

/// It guards against accidents only: whoever could forge it can forge the answer itself.
const CRC: Crc<u32, NoTable> = Crc::<u32, NoTable>::new(&CRC_32_ISCSI);

type Parse = fn(&[u8]) -> Result<Message<'_>, Refusal>;

pub(crate) struct Inbox<'a, V: ?Sized, C> {
    key: &'a V,
    pub received: C,
    /// The counter and the CRC of a message that has verified, until that counter is stored.
    unstored: Option<(u64, u32)>,
    /// The CRC of the signed part of the last message accepted, unless that was before a reboot.
    accepted: Option<u32>,
    /// The start of a message, without gaps; fewer than 2^16 bytes.
    bytes: &'a mut VecView<u8>,
    tag: Tag,
    /// Set once that message is judged, for a sender that has missed the answer and asks again.
    last_word: Option<Answer>,
    /// What the application has not been told yet. `Ok` means that `bytes` has verified.
    news: Option<Result<(), Refusal>>,
    ack: Option<Ack>,
}

impl<'a, V: Verifier + ?Sized, C: AsyncCounterStore> Inbox<'a, V, C> {
    pub fn new(key: &'a V, received: C, bytes: &'a mut VecView<u8>) -> Self {
        bytes.clear();
        let tag = Tag::of(0);
        Self {
            key,
            received,
            unstored: None,
            accepted: None,
            bytes,
            tag,
            last_word: None,
            news: None,
            ack: None,
        }
    }

    pub fn take_ack(&mut self) -> Option<Ack> {
        self.ack.take()
    }

    pub fn has_event(&self) -> bool {
        self.news.is_some()
    }

    pub fn take_event(&mut self) -> Option<Event<'_>> {
        Some(match self.news.take()?.and_then(|()| Message::parse(self.bytes)) {
            Ok(Message { counter, payload, .. }) => Event::Received { counter, payload },
            Err(refusal) => Event::Refused(refusal),
        })
    }

    /// The counter that must be stored before anything else is done.
    pub fn unstored(&self) -> Option<u64> {
        self.unstored.map(|(counter, _)| counter)
    }

    /// Delivers the message that waits for its counter to be stored, or else drops it. Unanswered,
    /// the sender asks again, hears of no bytes, and starts over.
    pub fn after_storing<E>(&mut self, outcome: Result<(), E>) -> Result<(), E> {
        match (self.unstored.take(), &outcome) {
            (Some((counter, crc)), Ok(())) => {
                self.accepted = Some(crc);
                self.conclude(Ok(()), Answer::Accepted(counter));
                self.ack.iter_mut().for_each(|ack| ack.answer = Answer::Accepted(counter));
            }
            _ => {
                self.bytes.clear();
                self.ack = None;
            }
        }
        outcome
    }

    /// Takes in a fragment. The last event must have been taken first.
    pub fn handle(&mut self, fragment: Fragment<'_>, config: &Config) {
        // A verdict must never outlive the bytes that it was about.
        self.news = None;
        let Fragment { tag, place, offset, data } = fragment;
        let Some(end) = offset.checked_add(data.len() as u16) else { return };
        if offset == 0 && (tag != self.tag || self.last_word.is_some()) {
            self.bytes.clear();
            (self.tag, self.last_word) = (tag, None);
        }

        let is_current = tag == self.tag;
        if is_current && self.last_word.is_none() && usize::from(offset) <= self.bytes.len() {
            if self.merge(offset.into(), data).is_err() {
                self.conclude(Err(Refusal::TooLong), Answer::Refused);
            } else if place == Place::EndOfMessage {
                self.bytes.truncate(end.into());
                self.judge(config, |bytes| Message::parse(bytes));
            }
        }

        // A used counter is judged without its signature. So the answer that the signed part is
        // held tells the sender that its counter is new.
        if is_current && self.last_word.is_none() && place != Place::More && self.is_stale() {
            self.judge(config, self.enough_to_judge());
        }

        if place != Place::More {
            let so_far = self.last_word.unwrap_or(Answer::Holds(self.bytes.len() as u16));
            let answer = if is_current { so_far } else { Answer::Holds(0) };
            self.ack = Some(Ack { tag, asked_at: end, answer });
        }
    }

    /// A repeat changes nothing. Other bytes replace all from `offset` on.
    fn merge(&mut self, offset: usize, data: &[u8]) -> Result<(), heapless::CapacityError> {
        if self.bytes.get(offset..offset + data.len()) == Some(data) {
            return Ok(());
        }
        self.bytes.truncate(offset);
        self.bytes.extend_from_slice(data)
    }

    /// With no accepted message to compare, the header decides. Waiting for the payload would trust
    /// a length that may be left from another message under this counter.
    fn enough_to_judge(&self) -> Parse {
        match self.accepted {
            Some(_) => |bytes| Message::parse(bytes),
            None => |bytes| Message::parse_header(bytes).map(|(header, _)| header),
        }
    }

    fn is_stale(&self) -> bool {
        self.enough_to_judge()(self.bytes).is_ok_and(|it| it.counter <= self.received.stored())
    }

    fn judge(&mut self, config: &Config, parse: Parse) {
        let last = self.received.stored();
        let addressed =
            parse(self.bytes).and_then(|message| message.check_addresses(config).map(|()| message));
        let (verdict, answer) = match addressed {
            Err(refusal) => (Err(refusal), Answer::Refused),
            // Its sender may have missed the answer, so it gets that again. After a reboot, only
            // the sender can tell whether that answer is about its own message.
            Ok(Message { counter, signed, .. })
                if counter == last
                    && self.accepted.is_none_or(|crc| crc == CRC.checksum(signed)) =>
            {
                (Err(Refusal::Replayed), Answer::Accepted(counter))
            }
            Ok(Message { counter, .. }) if counter <= last => {
                (Err(Refusal::Replayed), Answer::Refused)
            }
            Ok(message) => match self.key.verify(message.signed, message.signature) {
                Err(error) => (Err(Refusal::Signature(error)), Answer::Refused),
                Ok(()) => {
                    self.unstored = Some((message.counter, CRC.checksum(message.signed)));
                    return;
                }
            },
        };
        self.conclude(verdict, answer);
    }

    fn conclude(&mut self, verdict: Result<(), Refusal>, answer: Answer) {
        (self.news, self.last_word) = (Some(verdict), Some(answer));
    }
}
