//! Choosing the bank to boot.

use super::banks::Banks;
use super::procedures::Launch;
use super::{NorFlash, Updater, stored};
use crate::record::{Mark, Record};
use crate::{Error, Invocation, Slot, Stage};

/// The image to jump to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
#[must_use = "the caller jumps to the image"]
pub struct Boot<'a> {
    /// The bank that it comes from: 0 or 1.
    pub bank: usize,
    /// Its manifest's sequence number.
    pub sequence_number: u64,
    /// Whether it has yet to confirm itself.
    pub is_on_trial: bool,
    /// Its component, length and arguments.
    pub invocation: Invocation<'a>,
}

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

impl<F: NorFlash, B: Banks> Updater<'_, F, B> {
    /// Chooses an image that runs where its manifest leaves it: in its bank, or where its load
    /// sequence copies it. `buffer` must hold a stored envelope.
    ///
    /// A pending update comes first, and gets one trial. Next is the confirmed image, and failing
    /// that any other that the floor admits, on trial. Each is authenticated and hashed anew.
    /// Its manifest can write only to [unbanked](Updater::with_unbanked) components.
    ///
    /// A pending update whose envelope cannot be read or authenticated is dropped, and not
    /// reverted: it can be installed again.
    pub fn boot<'b>(&mut self, buffer: &'b mut [u8]) -> Result<Boot<'b>, Error> {
        self.choose(buffer, None)
    }

    /// As [`boot`](Self::boot), for images that are linked to run from one place. The image is
    /// copied to `run`, unless it is there already, and its digest is checked there too.
    pub fn boot_into<'b>(
        &mut self,
        buffer: &'b mut [u8],
        run: &mut dyn Slot,
    ) -> Result<Boot<'b>, Error> {
        self.choose(buffer, Some(run))
    }

    fn choose<'b>(
        &mut self,
        buffer: &'b mut [u8],
        mut run: Option<&mut dyn Slot>,
    ) -> Result<Boot<'b>, Error> {
        let mut record = self.state.record();
        let kept = record.kept.unwrap_or_default();
        let attempts = [
            (Role::Candidate, record.candidate_bank, record.stage == Stage::Pending),
            (Role::Confirmed, kept, record.has_confirmed()),
            (Role::Confirmed, !kept, record.has_confirmed()),
            (Role::LastResort, kept, true),
            (Role::LastResort, !kept, true),
        ];
        let (mut refusal, mut is_kept_unread) = (Error::NoImage, false);
        for &(role, bank, _) in attempts.iter().filter(|(.., applies)| *applies) {
            let wanted = match role {
                Role::Candidate => Some(record.candidate),
                Role::Confirmed => Some(record.floor),
                Role::LastResort => None,
            };
            let mut is_authentic = false;
            match self.prepare(bank, wanted, buffer, &mut run, &mut is_authentic) {
                Ok((mark, launch)) => {
                    let mut next = record.after_booting(role, bank, mark);
                    // A fault may pass, so the bank stays kept until another image is confirmed.
                    if is_kept_unread && next.stage == Stage::Trial {
                        next.kept = record.kept.or(next.kept);
                    }
                    if next != self.state.record() {
                        self.state.store(&next)?;
                    }
                    return Ok(Boot {
                        bank: bank.into(),
                        sequence_number: mark.sequence_number,
                        is_on_trial: next.stage == Stage::Trial,
                        invocation: launch.within(buffer),
                    });
                }
                Err(cause) => {
                    // Nobody signs the wrapper, so a bad one must not bar the manifest within it.
                    if role == Role::Candidate && !is_authentic {
                        record.stage = Stage::Idle;
                    }
                    is_kept_unread |= bank == kept && cause.is_fault();
                    if refusal == Error::NoImage {
                        refusal = cause;
                    }
                }
            }
        }
        Err(refusal)
    }

    /// Runs the invocation procedure of the manifest in `bank`, if it is the one wanted.
    #[inline(never)]
    fn prepare(
        &mut self,
        bank: bool,
        wanted: Option<Mark>,
        buffer: &mut [u8],
        run: &mut Option<&mut dyn Slot>,
        is_authentic: &mut bool,
    ) -> Result<(Mark, Launch), Error> {
        self.banks.select(bank);
        let envelope = stored::read(self.banks.envelope(), buffer)?;
        let (manifest, device) = (self.trust.authenticate(envelope)?, self.device);
        *is_authentic = true;
        let mark = Mark::of(&manifest);
        self.state.record().admit(mark)?;
        if wanted.is_some_and(|wanted| wanted != mark) {
            return Err(Error::NoImage);
        }
        let view = &mut self.banks;
        let banked = manifest
            .components()
            .enumerate()
            .fold(0, |banked, (index, id)| banked | u8::from(view.is_banked(id)) << index);
        let launch = manifest.launch(device, view, banked)?;
        if let Some(run) = run {
            launch.relocate(&manifest, view, *run)?;
        }
        Ok((mark, launch))
    }
}

impl Record {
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
