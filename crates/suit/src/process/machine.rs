//! The abstract machine (section 6.4). It does no I/O: it stops at each command that needs a slot,
//! and goes on when it is called again.

use core::mem;

use super::{Offset, State};
use crate::cbor::{ARRAY, Item, Items, NULL, TRUE};
use crate::decryptor::{Decryptor, Keystream, Moment};
use crate::manifest::Phase;
use crate::manifest::labels::*;
use crate::{ComponentId, Error, Identify, Malformed, Manifest, limits};

/// An index is below 24, so it is one byte, and a selection is a list of those (section 6.5).
static EVERY: [u8; limits::COMPONENTS] = [0, 1, 2, 3, 4, 5, 6, 7];

/// A bit for each component that has passed the check, in a sequence that has not failed.
#[derive(Clone, Copy, Default)]
pub(super) struct Identified {
    pub(super) vendor: u8,
    pub(super) class: u8,
}

/// A sequence that is under way.
#[derive(Clone, Copy)]
struct Frame<'a> {
    /// The commands after the current one.
    rest: Option<&'a [u8]>,
    command: i32,
    argument: Offset,
    selection: Option<&'a [u8]>,
    /// The selected components that the current command has yet to run on.
    due: Option<&'a [u8]>,
    /// The component that the sequence began with.
    first: u8,
    is_soft: bool,
    /// What had been identified when it began.
    identified: Identified,
    /// In a branch of a try-each, the later branches.
    branches: Option<&'a [u8]>,
}

impl Frame<'_> {
    /// It is all zeros, so a machine is set up with no `memcpy`.
    const UNUSED: Self = Self {
        rest: None,
        command: 0,
        argument: Offset::NONE,
        selection: None,
        due: None,
        first: 0,
        is_soft: false,
        identified: Identified { vendor: 0, class: 0 },
        branches: None,
    };
}

/// A command for the caller to carry out on a component: image-match, check-content or
/// component-slot, whose verdict goes to [`Machine::judge`]; or fetch, copy or write.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub(crate) command: i32,
    pub(crate) index: usize,
}

pub(crate) struct Machine<'a> {
    pub(crate) manifest: Manifest<'a>,
    pub(crate) states: [State; limits::COMPONENTS],
    /// The component that control passes to. No command runs after that.
    pub(crate) invoked: Option<u8>,
    pub(super) identified: Identified,
    /// The phases that have yet to begin. The shared sequence runs before each.
    phases: &'a [Phase],
    has_begun: bool,
    is_shared_due: bool,
    executed: usize,
    /// How many sequences enclose the one that runs.
    depth: usize,
    frames: [Frame<'a>; limits::SEQUENCE_DEPTH + 1],
}

impl<'a> Machine<'a> {
    #[inline(always)] // Moving it would link `memcpy`.
    pub(crate) fn new(manifest: &Manifest<'a>, phases: &'a [Phase]) -> Self {
        Self {
            manifest: manifest.clone(),
            states: const { [State::UNSET; _] },
            invoked: None,
            identified: Identified::default(),
            phases,
            has_begun: false,
            is_shared_due: false,
            executed: 0,
            depth: 0,
            frames: const { [Frame::UNUSED; _] },
        }
    }

    /// Every index was checked against the list. The remainder only shows that to the compiler.
    pub(crate) fn state(&mut self, index: usize) -> &mut State {
        &mut self.states[index % limits::COMPONENTS]
    }

    pub(crate) fn component(&self, index: usize) -> ComponentId<'a> {
        self.manifest.component(index)
    }

    #[inline(never)]
    pub(crate) fn get(&mut self, index: usize, parameter: Parameter) -> Item<'a> {
        let offset = self.state(index).parameters.get(parameter as usize).copied();
        offset.unwrap_or_default().item(self.manifest.envelope.0)
    }

    pub(crate) fn require(
        &mut self,
        index: usize,
        parameter: Parameter,
    ) -> Result<Item<'a>, Error> {
        Some(self.get(index, parameter))
            .filter(|value| value.is_present())
            .ok_or(parameter.missing())
    }

    /// The image-size parameter, if it is set. It saturates.
    pub(crate) fn size(&mut self, index: usize) -> Option<u32> {
        let size = self.get(index, Parameter::ImageSize);
        size.is_present().then(|| size.count().try_into().unwrap_or(u32::MAX))
    }

    /// If a component's image is encrypted, and this device decrypts it at that `moment`: the means to.
    pub(crate) fn keystream(
        &mut self,
        index: usize,
        moment: Moment,
    ) -> Result<Option<Keystream<'a>>, Error> {
        Decryptor::keystream(
            self.manifest.decryptor,
            self.get(index, Parameter::EncryptionInfo).content(),
            moment,
        )
    }

    pub(crate) fn is_encrypted(&mut self, index: usize) -> bool {
        self.state(index).parameters[Parameter::EncryptionInfo as usize].is_set()
    }

    /// The length of the first image that has matched its digest, if any has.
    pub(crate) fn checked_len(&self) -> Option<u32> {
        self.states.iter().find(|state| state.matched.is_set()).map(|state| state.len)
    }

    /// Runs up to the next command that needs a slot. `None` is the end, and so is an error.
    #[inline(never)]
    pub(crate) fn next(&mut self, device: &dyn Identify) -> Result<Option<Step>, Error> {
        while self.invoked.is_none() {
            let frame = self.frame();
            let (command, argument) = (frame.command, frame.argument);
            let Some(&index) = frame.due.as_mut().and_then(|due| due.split_off_first()) else {
                if self.take_command()? {
                    continue;
                }
                break;
            };
            let argument = argument.item(self.manifest.envelope.0);
            self.executed += 1;
            if self.executed > limits::COMMANDS {
                return Err(Error::TooManyCommands);
            }
            match command {
                OVERRIDE_PARAMETERS => self.set(index.into(), argument),
                TRY_EACH => self.try_branch(argument.items(), index)?,
                RUN_SEQUENCE => self.nest(argument, index, None)?,
                INVOKE => self.invoked = Some(index),
                FETCH | COPY | WRITE | IMAGE_MATCH | CHECK_CONTENT | CHECK_SLOT => {
                    return Ok(Some(Step { command, index: index.into() }));
                }
                condition => {
                    let verdict = self.identify(device, index.into(), condition);
                    self.judge(verdict)?;
                }
            }
        }
        if self.states.iter().any(|state| state.awaits_check) {
            return Err(Error::ImageNotChecked);
        }
        Ok(None)
    }

    /// Takes the verdict on a condition, and returns the error if nothing forgives it.
    ///
    /// If no branch of a try-each succeeds, that is the failure of a directive, which nothing forgives.
    #[inline(never)]
    pub(crate) fn judge(&mut self, verdict: Result<(), Error>) -> Result<(), Error> {
        let Frame { first, is_soft, identified, branches, .. } = *self.frame();
        // A fault says nothing about the condition, so it must not choose a branch.
        if !verdict.is_err_and(|cause| !cause.is_fault()) || !is_soft || self.depth == 0 {
            return verdict;
        }
        (self.identified, self.depth) = (identified, self.depth - 1);
        match branches {
            None => Ok(()),
            Some([]) => verdict,
            Some(later) => self.try_branch(Items(later), first),
        }
    }

    fn frame(&mut self) -> &mut Frame<'a> {
        &mut self.frames[self.depth.min(limits::SEQUENCE_DEPTH)]
    }

    /// Moves to the next command, or out of a sequence that has ended. False once all have.
    fn take_command(&mut self) -> Result<bool, Error> {
        let (envelope, frame) = (self.manifest.envelope.0, self.frame());
        let mut rest = Items(frame.rest.unwrap_or_default());
        let (command, argument) = (rest.pop(), rest.pop());
        (frame.rest, frame.command) = (Some(rest.0), command.label());
        frame.argument = Offset::of(argument.0, envelope);
        if frame.command == SET_COMPONENT_INDEX {
            self.frame().selection = match argument.first() {
                TRUE => EVERY.get(..self.manifest.component_count()),
                _ if argument.is(ARRAY) => Some(argument.content()),
                _ => Some(argument.0),
            };
        } else if command.is_present() {
            frame.due = frame.selection;
        } else if self.depth > 0 {
            self.depth -= 1;
        } else {
            let Some(sequence) = self.next_sequence()? else { return Ok(false) };
            self.enter(sequence, 0, None);
        }
        Ok(true)
    }

    fn next_sequence(&mut self) -> Result<Option<Item<'a>>, Error> {
        if !mem::replace(&mut self.has_begun, true) {
            return Ok(Some(self.manifest.shared()));
        }
        if self.identified.vendor & self.identified.class == 0 {
            return Err(Error::IdentityNotChecked);
        }
        while let [phase, later @ ..] = self.phases {
            let sequence = self.manifest.sequence(*phase).ok_or(Error::Severed)?;
            if sequence.is_present() && mem::take(&mut self.is_shared_due) {
                return Ok(Some(self.manifest.shared()));
            }
            self.phases = later;
            if sequence.is_present() {
                self.is_shared_due = true;
                return Ok(Some(sequence));
            }
        }
        Ok(None)
    }

    fn try_branch(&mut self, mut branches: Items<'a>, index: u8) -> Result<(), Error> {
        match branches.pop() {
            branch if branch.first() == NULL => Ok(()),
            branch => self.nest(branch, index, Some(branches.0)),
        }
    }

    fn nest(&mut self, wrapped: Item<'a>, index: u8, later: Option<&'a [u8]>) -> Result<(), Error> {
        // The grammar has checked this, but the bytes are read again here.
        if self.depth == limits::SEQUENCE_DEPTH {
            return Err(Malformed::TooDeep.into());
        }
        self.depth += 1;
        self.enter(wrapped, index, later);
        Ok(())
    }

    /// Begins a sequence on one component. The selection and `is_soft` are its own.
    #[inline(never)]
    fn enter(&mut self, wrapped: Item<'a>, first: u8, branches: Option<&'a [u8]>) {
        let (identified, frame) = (self.identified, self.frame());
        frame.selection = EVERY.get(first.into()..usize::from(first) + 1);
        (frame.rest, frame.due, frame.first) = (Some(wrapped.inner().content()), None, first);
        (frame.is_soft, frame.identified, frame.branches) =
            (branches.is_some(), identified, branches);
    }

    /// Strict order is dropped: commands always run in order.
    fn set(&mut self, index: usize, map: Item<'a>) {
        let mut entries = map.items();
        while let Some(parameter) = Parameter::with_key(entries.pop()) {
            let value = entries.pop();
            let offset = Offset::of(value.0, self.manifest.envelope.0);
            if let Some(place) = self.state(index).parameters.get_mut(parameter as usize) {
                *place = offset;
            } else if parameter == Parameter::SoftFailure {
                self.frame().is_soft = value.first() == TRUE;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use pqmote_testkit::suit::{self, CLASS, VENDOR, command, member};

    use crate::digest::Hashes;
    use crate::envelope::Envelope;
    use crate::{Component, Identity, Malformed, Manifest, MappedSlot, limits};

    /// It skips the grammar, as an envelope does that changes once it is authenticated.
    #[test]
    fn the_depth_is_bounded_at_run_time_too() {
        let validate = |depth| {
            let nested = (0..depth).fold(suit::run(command::IMAGE_MATCH), |inner, _| {
                (command::RUN, suit::sequence(&[inner]))
            });
            let manifest = suit::Manifest::for_image(1, b"image");
            let envelope = manifest.with(member::VALIDATE, &[nested.clone(), nested]).sealed();
            Manifest::unchecked(Envelope(&envelope), Hashes::DEFAULT, 0)
                .validate(&Identity::new(VENDOR, CLASS), &mut Component::main(MappedSlot(b"image")))
        };
        assert_eq!(validate(limits::SEQUENCE_DEPTH), Ok(()));
        assert_eq!(validate(limits::SEQUENCE_DEPTH + 1), Err(Malformed::TooDeep.into()));
    }
}
