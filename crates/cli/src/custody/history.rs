//! What a ledger knows of one key: the shares that this machine has held, and how far each has got.

use crate::scheme::lms::Share;
use crate::storage::record::{Fields, RecordError};

/// A ledger of version 1 keeps its entry for each part that it gave away, up to this many entries.
const MAX_MIGRATED: usize = 1024;

/// Whether a ledger vouches for a share.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Standing {
    /// It was made, imported or adopted on this machine.
    Adopted,
    /// It was, but the ledger has been copied since, and may have missed signatures.
    InCopiedLedger,
    /// It was split off on this machine.
    GivenAway,
    Unknown,
}

#[derive(Debug, Clone, Copy, PartialEq)]
struct Entry {
    /// At its most advanced.
    share: Share,
    /// The indices from the share's end up to this one were split off or exported. So a split adds
    /// no entry.
    given_end: u64,
    is_adopted: bool,
}

impl Entry {
    fn gave_away(&self, share: Share) -> bool {
        (self.share.end..self.given_end).contains(&share.first)
    }
}

/// Sorted by first index.
#[derive(Debug, Default, Clone, PartialEq)]
pub struct History(Vec<Entry>);

impl History {
    pub fn standing(&self, share: Share) -> Standing {
        match self.0.iter().find(|known| known.share.first == share.first) {
            Some(known) if known.is_adopted => Standing::Adopted,
            _ if self.0.iter().any(|known| known.gave_away(share)) => Standing::GivenAway,
            Some(_) => Standing::InCopiedLedger,
            None => Standing::Unknown,
        }
    }

    /// `share` without what is known to be used, or to belong to another share.
    pub fn correct(&self, mut share: Share) -> Share {
        for Entry { share: known, .. } in &self.0 {
            if known.first > share.first {
                share.end = share.end.min(known.first);
                continue;
            }
            share.next = share.next.max(known.next);
            if known.first == share.first || share.first < known.end {
                share.end = share.end.min(known.end);
            }
        }
        share
    }

    /// Vouches for `share` from now on, as far as it is [correct](Self::correct).
    pub fn adopt(&mut self, share: Share) {
        let mut share = self.correct(share);
        let mut given_end = share.end;
        for old in self.0.extract_if(.., |known| known.share.first == share.first) {
            given_end = given_end.max(old.given_end);
            // It may stand for several shares, and must go on covering them all.
            if old.share.remaining() == 0 {
                share.end = old.share.end;
            }
        }
        self.0.push(Entry { share, given_end, is_adopted: true });
        self.compact();
    }

    /// Vouches for nothing any more. What is known to be used or given away stays so.
    pub fn distrust(&mut self) {
        self.0.iter_mut().for_each(|known| known.is_adopted = false);
    }

    /// Joins neighbours that are used up.
    fn compact(&mut self) {
        self.0.sort_by_key(|known| known.share.first);
        self.0.dedup_by(|upper, lower| {
            let are_used_up = lower.share.remaining() == 0 && upper.share.remaining() == 0;
            let joins = are_used_up && upper.share.first <= lower.share.end;
            if joins {
                lower.share.next = lower.share.next.max(upper.share.next);
                lower.share.end = lower.share.end.max(upper.share.end);
                lower.given_end = lower.given_end.max(upper.given_end);
            }
            joins
        });
    }

    pub fn encode(&self) -> Vec<u8> {
        let entry = |Entry { share, given_end, is_adopted }: &Entry| {
            [&share.encode()[..], &given_end.to_be_bytes(), &[(*is_adopted).into()]].concat()
        };
        self.0.iter().flat_map(entry).collect()
    }

    pub fn decode(fields: &mut Fields<'_>) -> Result<Self, RecordError> {
        let mut history = Self::default();
        while !fields.rest().is_empty() {
            let (share, given_end) = (Share::decode(fields)?, fields.u64()?);
            history.0.push(Entry { share, given_end, is_adopted: fields.byte()? == 1 });
        }
        Ok(history)
    }

    /// Version 1 is a list of shares, in which an unused one after the first was given away.
    pub fn decode_version_1(fields: &mut Fields<'_>) -> Result<Self, RecordError> {
        let (mut held, mut given) = (Vec::<Entry>::new(), Vec::new());
        while !fields.rest().is_empty() {
            let share = Share::decode(fields)?;
            let entry = Entry { share, given_end: share.end, is_adopted: true };
            match held.last_mut().filter(|_| share.next == share.first) {
                Some(giver) => {
                    giver.given_end = giver.given_end.max(share.end);
                    given.push(Entry { is_adopted: false, ..entry });
                }
                None => held.push(entry),
            }
        }
        // These add only where one part ends and the next starts, which each part's file says too.
        if held.len() + given.len() <= MAX_MIGRATED {
            held.extend(given);
        }
        let mut history = Self(held);
        history.compact();
        Ok(history)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use proptest::prelude::*;

    use super::*;
    use crate::storage::record::Format;

    #[derive(Debug, Clone)]
    enum Step {
        Copy,
        Sign,
        Adopt,
        Distrust,
        /// The part signs all of its leaves on another machine, out of this ledger's sight.
        SplitAndSend(u64),
        SplitAndKeep(u64),
    }

    fn steps() -> impl Strategy<Value = Vec<(usize, Step)>> {
        let step = prop_oneof![
            2 => Just(Step::Copy),
            8 => Just(Step::Sign),
            3 => Just(Step::Adopt),
            1 => Just(Step::Distrust),
            1 => (1..4u64).prop_map(Step::SplitAndSend),
            2 => (1..8u64).prop_map(Step::SplitAndKeep),
        ];
        prop::collection::vec((0..64usize, step), 0..400)
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            // The default, ChaCha, is not optimised in test builds and would take most of the time.
            rng_algorithm: proptest::test_runner::RngAlgorithm::XorShift,
            ..pqmote_testkit::seeded(2048)
        })]

        /// Files are copied, restored and adopted at will.
        #[test]
        fn no_copy_gets_a_leaf_that_is_used_or_given_away(steps in steps()) {
            let (mut history, mut files) = (History::default(), vec![Share::unused(0, 16)]);
            let mut spent = HashSet::new();
            for (which, step) in steps {
                let which = which % files.len();
                let mut share = files[which];
                let is_usable =
                    history.standing(share) == Standing::Adopted && history.correct(share) == share;
                match step {
                    Step::Copy => { files.push(share); continue }
                    Step::Distrust => { history.distrust(); continue }
                    Step::Adopt => share = history.correct(share),
                    Step::Sign if is_usable && share.remaining() > 0 => {
                        prop_assert!(spent.insert(share.next));
                        share.next += 1;
                    }
                    Step::SplitAndSend(count) if is_usable && count < share.remaining() => {
                        prop_assert!((share.end - count..share.end).all(|leaf| spent.insert(leaf)));
                        share.end -= count;
                    }
                    Step::SplitAndKeep(count) if is_usable && count < share.remaining() => {
                        files.push(Share::unused(share.end - count, share.end));
                        share.end -= count;
                    }
                    _ => continue,
                }
                files[which] = share;
                history.adopt(share);

                let format = Format { magic: b"", version: 1 };
                let record = format.seal(&[&history.encode()]);
                prop_assert_eq!(&History::decode(&mut format.open(&record).unwrap().1).unwrap(), &history);
            }
        }
    }

    #[test]
    fn splits_and_used_up_parts_leave_two_entries() {
        let (mut history, end) = (History::default(), 1 << 20);
        history.adopt(Share::unused(0, end));
        for first in (end - 100_000..end).rev() {
            let part = Share::unused(first, first + 1);
            history.adopt(Share::unused(0, first));
            assert_eq!(history.standing(part), Standing::GivenAway);
            if first > end - 50_000 {
                history.adopt(Share { next: part.end, ..part });
                assert_eq!(history.correct(part).remaining(), 0);
            }
        }
        assert_eq!(history.0.len(), 2);
    }
}
