//! Choosing the bank to boot, and the record that follows from that. It does no I/O.

use crate::record::{Mark, Record};
use crate::{Error, Stage};

/// What a bank is tried for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// The update that was installed last.
    Candidate,
    /// The manifest at the floor.
    Confirmed,
    /// Anything that the floor admits, when there is nothing better.
    LastResort,
}

/// One try of a bank.
pub(crate) struct Attempt<'r> {
    pub(crate) bank: bool,
    role: Role,
    record: &'r Record,
    /// The bank's manifest, once it is known to be authentic.
    mark: Option<Mark>,
}

impl Attempt<'_> {
    /// Takes the bank's authentic manifest, and fails unless it is admitted and the one wanted.
    pub(crate) fn admit(&mut self, mark: &Mark) -> Result<(), Error> {
        self.mark = Some(*mark);
        self.record.admit(mark)?;
        let wanted = match self.role {
            Role::Candidate => &self.record.candidate,
            Role::Confirmed => &self.record.floor,
            Role::LastResort => return Ok(()),
        };
        if mark.is_same_manifest(wanted) { Ok(()) } else { Err(Error::NoImage) }
    }
}

pub(crate) struct Choice<T> {
    pub(crate) bank: bool,
    pub(crate) sequence_number: u64,
    /// It must be stored before the jump.
    pub(crate) next: Record,
    pub(crate) prepared: T,
}

impl Record {
    /// A pending update comes first, then the confirmed image, and then any other that is admitted.
    /// `prepare` makes a bank's image ready to run, and calls [`Attempt::admit`] on the way.
    #[inline(always)]
    pub(crate) fn choose<T>(
        mut self,
        mut prepare: impl FnMut(&mut Attempt<'_>) -> Result<T, Error>,
    ) -> Result<Choice<T>, Error> {
        let kept = self.kept.unwrap_or_default();
        let (mut refusal, mut is_kept_unread) = (Error::NoImage, false);
        for turn in 0..5 {
            let (role, bank) = match turn {
                0 if self.stage == Stage::Pending => (Role::Candidate, self.candidate_bank),
                1 | 2 if self.has_confirmed() => (Role::Confirmed, kept ^ (turn == 2)),
                3 | 4 => (Role::LastResort, kept ^ (turn == 4)),
                _ => continue,
            };
            let mut attempt = Attempt { bank, role, record: &self, mark: None };
            let cause = match (prepare(&mut attempt), attempt.mark) {
                (Ok(prepared), Some(mark)) => {
                    let mut next = self.after_booting(role, bank, mark);
                    // A fault may pass, so the bank stays kept until another image is confirmed.
                    if is_kept_unread && next.stage == Stage::Trial {
                        next.kept = self.kept.or(next.kept);
                    }
                    return Ok(Choice {
                        bank,
                        sequence_number: mark.sequence_number,
                        next,
                        prepared,
                    });
                }
                (outcome, mark) => {
                    // Nobody signs the wrapper, so a bad one must not bar the manifest within it.
                    if role == Role::Candidate
                        && mark.is_none_or(|it| it.generation < self.candidate.generation)
                    {
                        self.stage = Stage::Idle;
                    }
                    outcome.err().unwrap_or(Error::NoImage)
                }
            };
            is_kept_unread |= bank == kept && cause.is_fault();
            if matches!(refusal, Error::NoImage) {
                refusal = cause;
            }
        }
        Err(refusal)
    }

    fn after_booting(self, role: Role, bank: bool, mark: Mark) -> Self {
        let trial = Self { stage: Stage::Trial, candidate: mark, candidate_bank: bank, ..self };
        match (role, self.stage) {
            (Role::Candidate, _) => Self { kept: self.kept.or(Some(bank)), ..trial },
            // After a fault, the last resort can be the confirmed image itself.
            _ if mark != self.floor => Self { kept: Some(bank), ..trial },
            (_, Stage::Idle) => Self { kept: Some(bank), ..self },
            _ => Self { kept: Some(bank), stage: Stage::Reverted, ..self },
        }
    }
}
