//! The rollback floor and the stage of an update, in one record of a forward-only counter.
//!
//! So every step of an update is atomic. The counter's value counts the steps. Its payload is:
//!
//! | Bytes | Content |
//! | --- | --- |
//! | 1 | bits 0-3: the format version; 4-6: the floor's generation |
//! | 1 | bits 0-1: the [`Stage`]; 2: the candidate's bank; 3: the kept bank; 4: whether one is kept; 5-7: the candidate's generation |
//! | 8, 15 | the floor: a sequence number, little-endian, and the start of its manifest's digest |
//! | 8, 15 | the same of the candidate |
//!
//! The version is 1 until a generation is revoked, and then 2. A boot loader that knows only version 1
//! drops the candidate's generation, so it is never left with a record that it cannot read.

use core::ops::Range;

use pqmote_core::bytes;
use pqmote_counter::Error as CounterError;

use crate::{Error, Manifest, limits};

pub(crate) const PAYLOAD_LEN: usize = 48;
const FLOOR: Range<usize> = 2..25;
/// It only has to tell apart manifests that trusted keys have signed.
const DIGEST_LEN: usize = 15;

/// How far the latest update has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Stage {
    /// No update is under way.
    Idle,
    /// An update is installed, and the next boot tries it.
    Pending,
    /// An update has been booted, and the next boot reverts it unless it is confirmed.
    Trial,
    /// The latest update was given up: it was never confirmed, or its manifest failed at boot.
    Reverted,
}

/// A manifest, as the record names it. Before any is confirmed, the floor's digest is zero.
#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub(crate) struct Mark {
    /// The latest generation of keys that has signed it.
    pub(crate) generation: u8,
    pub(crate) sequence_number: u64,
    digest: [u8; DIGEST_LEN],
}

impl Mark {
    pub(crate) fn of(manifest: &Manifest<'_>) -> Self {
        Self::new(manifest.generation(), manifest.sequence_number(), manifest.digest())
    }

    pub(crate) fn new(generation: u8, sequence_number: u64, digest: &[u8]) -> Self {
        let mut mark = Self { generation, sequence_number, ..Self::default() };
        bytes::copy(&mut mark.digest, digest);
        mark
    }

    /// Whichever keys have signed.
    pub(crate) fn is_same_manifest(&self, other: &Self) -> bool {
        self.sequence_number == other.sequence_number && self.digest == other.digest
    }

    fn rank(&self) -> (u8, u64) {
        (self.generation, self.sequence_number)
    }

    fn read(generation: u8, from: &[u8]) -> Self {
        let (number, digest) = from.split_first_chunk().unwrap_or((&[0; 8], &[]));
        Self::new(generation, u64::from_le_bytes(*number), digest)
    }

    fn write(&self, to: &mut [u8]) {
        bytes::copy(to, &self.sequence_number.to_le_bytes());
        bytes::copy(to.get_mut(8..).unwrap_or_default(), &self.digest);
    }
}

/// A bank is `false` for the first, and `true` for the second.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Record {
    pub(crate) stage: Stage,
    pub(crate) floor: Mark,
    /// The bank that no install may touch, since the device boots from it if all else fails.
    pub(crate) kept: Option<bool>,
    pub(crate) candidate: Mark,
    pub(crate) candidate_bank: bool,
}

impl Record {
    /// Nothing is installed, and sequence numbers from `floor` up are admitted.
    pub(crate) fn provisioned(generation: u8, floor: u64) -> Self {
        Self {
            stage: Stage::Idle,
            floor: Mark { generation, sequence_number: floor, ..Mark::default() },
            kept: None,
            candidate: Mark::default(),
            candidate_bank: false,
        }
    }

    pub(crate) fn check_version(payload: &[u8; PAYLOAD_LEN]) -> Result<(), Error> {
        match (payload[0] & 0xF, payload[0] >> 4) {
            (1, 0) | (2, 1..=limits::GENERATION) => Ok(()),
            _ => Err(Error::State(CounterError::UnsupportedVersion)),
        }
    }

    /// Whether two encoded records have one floor.
    pub(crate) fn have_same_floor(a: &[u8; PAYLOAD_LEN], b: &[u8; PAYLOAD_LEN]) -> bool {
        a[0] == b[0] && a[FLOOR] == b[FLOOR]
    }

    pub(crate) fn decode(payload: &[u8; PAYLOAD_LEN]) -> Self {
        let bit = |number: u8| payload[1] >> number & 1 == 1;
        let stages = [Stage::Idle, Stage::Pending, Stage::Trial, Stage::Reverted];
        Self {
            stage: stages[usize::from(payload[1] & 3)],
            floor: Mark::read(payload[0] >> 4, &payload[FLOOR]),
            kept: bit(4).then_some(bit(3)),
            candidate: Mark::read(payload[1] >> 5, &payload[FLOOR.end..]),
            candidate_bank: bit(2),
        }
    }

    pub(crate) fn encode(&self) -> [u8; PAYLOAD_LEN] {
        let (mut payload, generation) = ([0; PAYLOAD_LEN], self.floor.generation);
        let kept = self.kept.map_or(0, |bank| 2 | u8::from(bank));
        payload[0] = if generation == 0 { 1 } else { generation << 4 | 2 };
        payload[1] = self.stage as u8 | u8::from(self.candidate_bank) << 2 | kept << 3;
        payload[1] |= self.candidate.generation << 5;
        self.floor.write(&mut payload[FLOOR]);
        self.candidate.write(&mut payload[FLOOR.end..]);
        payload
    }

    pub(crate) fn has_confirmed(&self) -> bool {
        self.floor.digest != [0; DIGEST_LEN]
    }

    /// Whether an image is on trial, with another to revert to.
    pub(crate) fn can_revert(&self) -> bool {
        self.stage == Stage::Trial && self.kept != Some(self.candidate_bank)
    }

    /// Whether `mark` is the update that was given up last. The confirmed one never is, nor one that a
    /// later generation has signed since.
    pub(crate) fn has_reverted(&self, mark: Mark) -> bool {
        self.stage == Stage::Reverted
            && mark.is_same_manifest(&self.candidate)
            && mark.generation <= self.candidate.generation
            && mark != self.floor
    }

    /// With the generation in which the application has accepted this very manifest, if that is later. A
    /// boot loader whose keys lack their generations must still start what the application confirms.
    #[cfg(feature = "embassy-boot-07")]
    pub(crate) fn as_recorded(&self, mark: Mark) -> Mark {
        let same = [self.floor, self.candidate].into_iter().filter(|it| it.is_same_manifest(&mark));
        Mark {
            generation: same.fold(mark.generation, |latest, it| latest.max(it.generation)),
            ..mark
        }
    }

    /// Whether another update is pending, and `mark` is no later than that.
    pub(crate) fn supersedes(&self, mark: Mark) -> bool {
        self.stage == Stage::Pending
            && mark != self.candidate
            && mark.rank() <= self.candidate.rank()
    }

    pub(crate) fn admit(&self, mark: &Mark) -> Result<(), Error> {
        if mark.generation < self.floor.generation {
            return Err(Error::Revoked);
        }
        if mark.rank() < self.floor.rank() {
            return Err(Error::Rollback);
        }
        if mark.rank() == self.floor.rank() && self.has_confirmed() && *mark != self.floor {
            return Err(Error::SequenceReused);
        }
        Ok(())
    }
}

/// What an install came to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Installed {
    /// The update is stored and checked. Reset, and it boots on trial.
    Pending,
    /// The image that the device falls back on is this one, and its validate sequence finds it
    /// intact. Nothing was written.
    Already,
}
