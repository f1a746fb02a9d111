//! The procedures of a manifest (section 8.4.6), for a layout of the caller's own.

use super::commands::{self, run_to_directive};
use super::download::{Destination, Download};
use super::{BootState, NorFlash};
use crate::decryptor::{Decryptor, Moment};
use crate::manifest::Phase;
use crate::manifest::labels::Parameter;
use crate::process::{Machine, Offset};
use crate::record::{Mark, Record};
use crate::{
    ComponentId, Error, Fetch, FetchError, Identify, Manifest, MappedSlot, Slot, Stage, Storage,
    StorageError,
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
pub(super) struct Launch {
    component: Offset,
    arguments: Offset,
    digest: Offset,
    encryption: Offset,
    len: u32,
}

impl Launch {
    /// Copies the image to `run`, unless it is there already, and checks its digest there.
    pub(super) fn relocate(
        self,
        manifest: &Manifest<'_>,
        storage: &mut (impl Storage + ?Sized),
        run: &mut dyn Slot,
    ) -> Result<(), Error> {
        let id = self.within(manifest.envelope.0).component;
        let source = storage.slot(id).ok_or(Error::UnknownComponent)?;
        if self.len > run.capacity() {
            return Err(StorageError::TooLarge.into());
        }
        let [info, digest] = [self.encryption, self.digest].map(|it| it.item(manifest.envelope.0));
        let keystream = Decryptor::keystream(manifest.decryptor, info.content(), Moment::Reading)?;
        super::relocate::copy_if_different(source, run, self.len, keystream.as_ref())?;
        super::check_digest(run, self.len, None, &manifest.hashes, digest)
    }

    pub(super) fn within(self, envelope: &[u8]) -> Invocation<'_> {
        Invocation {
            component: ComponentId(self.component.item(envelope).0),
            len: self.len,
            arguments: self.arguments.item(envelope).content(),
        }
    }
}

/// Slots with no room for an envelope, so a download into them starts over each time.
struct Bare<'s>(&'s mut dyn Storage, MappedSlot<'static>);

impl Destination for Bare<'_> {
    fn images(&mut self) -> &mut (impl Storage + ?Sized) {
        self.0
    }

    fn envelope(&mut self) -> &mut (impl Slot + ?Sized) {
        &mut self.1
    }

    fn commit(&mut self, _: &Manifest<'_>) -> Result<(), Error> {
        Ok(())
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
        commands::read_only(self, &[], device, storage, |_| Ok(()))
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
        let mut download = Download::new(self, device, Bare(storage, MappedSlot(&[])));
        download.pull(self.envelope, fetcher).map(drop)
    }

    /// Runs the validate sequence on what the slots hold. It fails if that checks no image.
    ///
    /// It writes nothing, and links no code that could.
    pub fn validate(&self, device: &dyn Identify, storage: &mut dyn Storage) -> Result<(), Error> {
        commands::validate(self, device, storage).map(drop)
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
    pub(super) fn launch(
        &self,
        device: &dyn Identify,
        storage: &mut (impl Storage + ?Sized),
        locked: u8,
    ) -> Result<Launch, Error> {
        let machine = &mut Machine::new(self, &[Phase::Validate, Phase::Load, Phase::Invoke]);
        commands::check_components(self, storage)?;
        while let Some(step) = run_to_directive(machine, device, storage)? {
            if locked >> step.index & 1 == 1 {
                return Err(StorageError::ReadOnly.into());
            }
            if commands::direct(machine, step, storage, self.envelope)?.is_some() {
                return Err(FetchError::NotFound.into());
            }
        }
        let index = match machine.invoked {
            Some(index) => index.into(),
            None if self.sequence(Phase::Invoke).is_some_and(|it| !it.is_present()) => 0,
            None => return Err(Error::NothingInvoked),
        };
        let state = machine.states.get(index).filter(|state| state.matched.is_set());
        let state = state.ok_or(Error::ImageNotChecked)?;
        Ok(Launch {
            component: Offset::of(self.component(index).0, self.envelope.0),
            arguments: state.parameters[Parameter::InvokeArguments as usize],
            digest: state.matched,
            encryption: state.parameters[Parameter::EncryptionInfo as usize],
            len: state.len,
        })
    }
}

impl<F: NorFlash> BootState<F> {
    /// Raises the floor to `manifest`, if it [validates](Manifest::validate) for `device` on what
    /// `storage` holds. This is for a layout of your own. Do not mix it with an
    /// [`Updater`](crate::Updater), whose images [`confirm`](Self::confirm) themselves.
    pub fn raise(
        &mut self,
        manifest: &Manifest<'_>,
        device: &dyn Identify,
        storage: &mut dyn Storage,
    ) -> Result<(), Error> {
        let (record, floor) = (self.settled()?, Mark::of(manifest));
        record.admit(&floor)?;
        manifest.validate(device, storage)?;
        if floor == record.floor {
            return Ok(());
        }
        self.store(&Record { stage: Stage::Idle, floor, ..record })
    }
}
