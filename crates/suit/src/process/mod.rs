//! The procedures of a manifest (section 8.4.6), and what each makes sure of beyond its commands.

mod conditions;
mod directives;
mod machine;

use self::machine::{Identified, Machine, Offset, State, Store};
use crate::manifest::Phase;
use crate::manifest::labels::Parameter;
use crate::{
    ComponentId, Error, Fetch, Identify, Manifest, NoFetch, Slot, Storage, StorageError, limits,
    transfer,
};

const UPDATE: &[Phase] = &[Phase::PayloadFetch, Phase::Install, Phase::Validate];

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
    arguments: Offset,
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
        let id = self.within(manifest.envelope.0).component;
        let source = storage.slot(id).ok_or(Error::UnknownComponent)?;
        if self.len > run.capacity() {
            return Err(StorageError::TooLarge.into());
        }
        if !transfer::is_copied(source, run, self.len)? {
            transfer::in_chunks(0..self.len, &mut |offset, chunk| {
                source.read(offset, chunk)?;
                Ok(run.write(offset, chunk)?)
            })?;
        }
        transfer::check(run, self.len, &manifest.hashes, self.digest.item(manifest.envelope.0))
    }

    pub(crate) fn within(self, envelope: &[u8]) -> Invocation<'_> {
        Invocation {
            component: ComponentId(self.component.item(envelope).0),
            len: self.len,
            arguments: self.arguments.item(envelope).content(),
        }
    }
}

fn read_only(_: &mut Machine<'_, '_>, _: i32, _: usize) -> Result<(), Error> {
    Err(StorageError::ReadOnly.into())
}

type States = [State; limits::COMPONENTS];

impl<'a> Manifest<'a> {
    /// Runs the shared sequence alone, to learn whether this is an update for the device. It
    /// writes nothing.
    pub fn applies_to(
        &self,
        device: &dyn Identify,
        storage: &mut dyn Storage,
    ) -> Result<(), Error> {
        self.procedure(&[], device, storage, &mut read_only, &mut States::default()).map(drop)
    }

    /// What an installer asks before its first write.
    pub(crate) fn can_update(
        &self,
        device: &dyn Identify,
        storage: &mut dyn Storage,
    ) -> Result<(), Error> {
        UPDATE
            .iter()
            .try_for_each(|phase| self.sequence(*phase).map(drop))
            .ok_or(Error::Severed)?;
        self.applies_to(device, storage)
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
        let store: Store = &mut |machine, command, index| machine.direct(command, index, fetcher);
        self.check_images(UPDATE, device, storage, store)
    }

    /// Runs the validate sequence on what the slots hold. It fails if that checks no image.
    ///
    /// It writes nothing, and links no code that could.
    pub fn validate(&self, device: &dyn Identify, storage: &mut dyn Storage) -> Result<(), Error> {
        self.check_images(&[Phase::Validate], device, storage, &mut read_only)
    }

    /// As [`validate`](Self::validate). Returns how many bytes of the first component it checked.
    #[cfg(feature = "embassy-boot-07")]
    pub(crate) fn validated_len(
        &self,
        device: &dyn Identify,
        storage: &mut dyn Storage,
    ) -> Result<u32, Error> {
        let mut states = States::default();
        self.procedure(&[Phase::Validate], device, storage, &mut read_only, &mut states)?;
        states[0].matched.is_set().then_some(states[0].len).ok_or(Error::ImageNotChecked)
    }

    /// Runs the invocation procedure, which is validate, load and invoke, up to the first invoke
    /// command. With no invoke sequence, the first component is invoked.
    pub fn boot(
        &self,
        device: &dyn Identify,
        storage: &mut dyn Storage,
    ) -> Result<Invocation<'a>, Error> {
        Ok(self.launch(device, storage, 0)?.within(self.envelope.0))
    }

    /// `locked` has a bit for each component that must not be written.
    #[inline(never)]
    pub(crate) fn launch(
        &self,
        device: &dyn Identify,
        storage: &mut dyn Storage,
        locked: u8,
    ) -> Result<Launch, Error> {
        let store: Store = &mut |machine, command, index| match locked >> index & 1 {
            0 => machine.direct(command, index, &mut NoFetch),
            _ => Err(StorageError::ReadOnly.into()),
        };
        let (phases, mut states) =
            ([Phase::Validate, Phase::Load, Phase::Invoke], States::default());
        let index = match self.procedure(&phases, device, storage, store, &mut states)? {
            Some(index) => index.into(),
            None if self.sequence(Phase::Invoke).is_some_and(|it| !it.is_present()) => 0,
            None => return Err(Error::NothingInvoked),
        };
        let state = states.get(index).filter(|state| state.matched.is_set());
        let state = state.ok_or(Error::ImageNotChecked)?;
        Ok(Launch {
            component: Offset::of(self.component(index).0, self.envelope.0),
            arguments: state.parameters[Parameter::InvokeArguments as usize],
            digest: state.matched,
            len: state.len,
        })
    }

    #[inline(never)]
    fn check_images<'m>(
        &'m self,
        phases: &[Phase],
        device: &'m dyn Identify,
        storage: &'m mut dyn Storage,
        store: Store<'m, 'a>,
    ) -> Result<(), Error> {
        let mut states = States::default();
        self.procedure(phases, device, storage, store, &mut states)?;
        let is_checked = states.iter().any(|state| state.matched.is_set());
        if is_checked { Ok(()) } else { Err(Error::ImageNotChecked) }
    }

    /// Runs each of `phases` after the shared sequence. Returns the component that was invoked.
    fn procedure<'m>(
        &'m self,
        phases: &[Phase],
        device: &'m dyn Identify,
        storage: &'m mut dyn Storage,
        store: Store<'m, 'a>,
        states: &'m mut States,
    ) -> Result<Option<u8>, Error> {
        let mut machine = Machine {
            manifest: self,
            device,
            storage,
            store: Some(store),
            states,
            identified: Identified::default(),
            is_unmet: false,
            invoked: None,
            executed: 0,
            depth: 0,
        };
        for index in 0..self.component_count() {
            machine.slot(index).ok_or(Error::UnknownComponent)?;
        }
        machine.run(self.shared(), 0, &mut false)?;
        if machine.identified.vendor & machine.identified.class == 0 {
            return Err(Error::IdentityNotChecked);
        }
        let mut is_shared_due = false;
        for phase in phases {
            let sequence = self.sequence(*phase).ok_or(Error::Severed)?;
            if sequence.is_present() && core::mem::replace(&mut is_shared_due, true) {
                machine.run(self.shared(), 0, &mut false)?;
            }
            machine.run(sequence, 0, &mut false)?;
        }
        if machine.states.iter().any(|state| state.awaits_check) {
            return Err(Error::ImageNotChecked);
        }
        Ok(machine.invoked)
    }
}
