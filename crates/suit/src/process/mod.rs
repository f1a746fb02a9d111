//! The procedures of a manifest (section 8.4.6), and what each makes sure of beyond its commands.

mod conditions;
mod directives;
mod machine;

use self::machine::{Machine, Offset, Stop};
use crate::cbor::Reader;
use crate::manifest::Phase;
use crate::manifest::command::Parameter;
use crate::{
    ComponentId, Error, Fetch, Identify, Manifest, NoFetch, Slot, Storage, StorageError, transfer,
};

/// An image that is ready to run: its digest was checked in its slot, after the last write there.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
#[must_use = "the caller jumps to the image"]
pub struct Invocation<'a> {
    /// The component that holds it.
    pub component: ComponentId<'a>,
    /// How many bytes were checked, from the start of the slot.
    pub len: u32,
    /// The manifest's invoke-args, or empty.
    pub arguments: &'a [u8],
}

/// An [`Invocation`] that does not borrow its envelope.
#[derive(Clone, Copy)]
pub(crate) struct Launch {
    component: Offset,
    arguments: Option<Offset>,
    digest: Offset,
    len: u32,
}

impl Launch {
    /// Copies the image to `run`, unless it is there already, and checks its digest there.
    pub(crate) fn relocate(
        self,
        manifest: &Manifest<'_>,
        storage: &mut dyn Storage,
        run: &mut dyn Slot,
    ) -> Result<(), Error> {
        let id = self.within(manifest.envelope.bytes)?.component;
        let source = storage.slot(id).ok_or(Error::UnknownComponent)?;
        if self.len > run.capacity() {
            return Err(StorageError::TooLarge.into());
        }
        if !transfer::are_equal(source, run, self.len)? {
            transfer::in_chunks(0..self.len, &mut |offset, chunk| {
                source.read(offset, chunk)?;
                Ok(run.write(offset, chunk)?)
            })?;
        }
        let is_intact = transfer::holds(run, self.len, &self.digest.expected(manifest)?)?;
        if is_intact { Ok(()) } else { Err(Error::ImageMismatch) }
    }

    pub(crate) fn within(self, envelope: &[u8]) -> Result<Invocation<'_>, Error> {
        let arguments = self.arguments.map(|at| at.reader(envelope).bytes()).transpose()?;
        Ok(Invocation {
            component: ComponentId(self.component.reader(envelope).skip()?),
            len: self.len,
            arguments: arguments.unwrap_or_default(),
        })
    }
}

impl<'a> Manifest<'a> {
    /// Runs the shared sequence alone, to learn whether this is an update for the device. It
    /// writes nothing.
    pub fn applies_to(
        &self,
        device: &dyn Identify,
        storage: &mut dyn Storage,
    ) -> Result<(), Error> {
        Machine::new(self, device, storage, &mut NoFetch).procedure(&[]).map(drop)
    }

    /// Runs the update procedure: payload-fetch, install and validate.
    ///
    /// It fails if the manifest leaves an image that it stored unchecked. After any failure the
    /// slots may hold anything, so give it none that the device needs in order to boot.
    pub fn update(
        &self,
        device: &dyn Identify,
        storage: &mut dyn Storage,
        fetcher: &mut dyn Fetch,
    ) -> Result<(), Error> {
        let mut machine = Machine::new(self, device, storage, fetcher);
        machine.procedure(&[Phase::PayloadFetch, Phase::Install, Phase::Validate])?;
        machine.require_a_checked_image()
    }

    /// Runs the validate sequence on what the slots hold. It fails if that checks no image.
    pub fn validate(&self, device: &dyn Identify, storage: &mut dyn Storage) -> Result<(), Error> {
        let fetcher = &mut NoFetch;
        let mut machine = Machine::new(self, device, storage, fetcher);
        machine.procedure(&[Phase::Validate])?;
        machine.require_a_checked_image()
    }

    /// Runs the invocation procedure, which is validate, load and invoke, up to the first invoke
    /// command. With no invoke sequence, the first component is invoked.
    pub fn boot(
        &self,
        device: &dyn Identify,
        storage: &mut dyn Storage,
    ) -> Result<Invocation<'a>, Error> {
        self.launch(device, storage)?.within(self.envelope.bytes)
    }

    pub(crate) fn launch(
        &self,
        device: &dyn Identify,
        storage: &mut dyn Storage,
    ) -> Result<Launch, Error> {
        let fetcher = &mut NoFetch;
        let mut machine = Machine::new(self, device, storage, fetcher);
        let index = match machine.procedure(&[Phase::Validate, Phase::Load, Phase::Invoke])? {
            Some(index) => index,
            None if self.sequence(Phase::Invoke)?.is_none() => 0,
            None => return Err(Error::NothingInvoked),
        };
        let state = machine.state(index);
        let (digest, len) = state.matched.ok_or(Error::ImageNotChecked)?;
        Ok(Launch {
            component: Offset::of(self.components.get(index)?.0, self.envelope.bytes)?,
            arguments: state.parameters[Parameter::InvokeArguments as usize],
            digest,
            len,
        })
    }
}

impl<'a> Machine<'_, 'a> {
    /// Runs each of `phases` after the shared sequence. Returns the component that was invoked.
    fn procedure(&mut self, phases: &[Phase]) -> Result<Option<usize>, Error> {
        for id in self.manifest.components() {
            self.storage.slot(id).ok_or(Error::UnknownComponent)?;
        }
        for phase in phases {
            self.manifest.sequence(*phase)?;
        }
        self.shared()?;
        let (mut invoked, mut is_shared_due) = (None, false);
        for phase in phases {
            if let Some(sequence) = self.manifest.sequence(*phase)? {
                if core::mem::replace(&mut is_shared_due, true) {
                    self.shared()?;
                }
                // Only the last phase can invoke.
                invoked = self.top_level(sequence)?;
            }
        }
        if self.states.iter().any(|state| state.awaits_check) {
            return Err(Error::ImageNotChecked);
        }
        Ok(invoked)
    }

    fn shared(&mut self) -> Result<(), Error> {
        self.top_level(self.manifest.shared.ok_or(Error::IdentityNotChecked)?)?;
        if self.has_vendor && self.has_class { Ok(()) } else { Err(Error::IdentityNotChecked) }
    }

    fn top_level(&mut self, sequence: Reader<'a>) -> Result<Option<usize>, Error> {
        match self.run(sequence, 0, &mut false) {
            Ok(()) => Ok(None),
            Err(Stop::Invoked(index)) => Ok(Some(index)),
            Err(Stop::Unmet(cause) | Stop::Abort(cause)) => Err(cause),
        }
    }

    fn require_a_checked_image(&self) -> Result<(), Error> {
        let is_checked = self.states.iter().any(|state| state.matched.is_some());
        if is_checked { Ok(()) } else { Err(Error::ImageNotChecked) }
    }
}
