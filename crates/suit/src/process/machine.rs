//! The abstract machine (section 6.4): its state, and the flow of control.

use core::num::NonZeroU32;

use crate::cbor::{Item, Reader};
use crate::digest::Expected;
use crate::manifest::command::{Command, Commands, Parameter, Selection};
use crate::{Error, Fetch, Identify, Malformed, Manifest, Slot, Storage, StorageError, limits};

/// Where an item lies in the envelope. It takes half the RAM of a slice.
#[derive(Clone, Copy)]
pub(super) struct Offset(NonZeroU32);

impl Offset {
    pub(super) fn of(item: &[u8], envelope: &[u8]) -> Result<Self, Malformed> {
        let offset = item.as_ptr().addr().wrapping_sub(envelope.as_ptr().addr());
        u32::try_from(offset).ok().and_then(NonZeroU32::new).map(Self).ok_or(Malformed::TooLong)
    }

    pub(super) fn reader(self, envelope: &[u8]) -> Reader<'_> {
        Reader::new(envelope.get(self.0.get() as usize..).unwrap_or_default())
    }

    /// Reads the item as an image-digest.
    pub(super) fn expected<'a>(self, manifest: &Manifest<'a>) -> Result<Expected<'a>, Error> {
        manifest.hashes.read(&mut Reader::new(self.reader(manifest.envelope.bytes).bytes()?))
    }
}

/// What is known of one component.
#[derive(Clone, Copy, Default)]
pub(super) struct State {
    pub(super) parameters: [Option<Offset>; Parameter::PER_COMPONENT],
    /// The length of what this procedure stored there.
    pub(super) stored: Option<u32>,
    /// The digest and the length that it has matched since then.
    pub(super) matched: Option<(Offset, u32)>,
    /// It was fetched or copied into, and neither checked nor passed on to another component.
    pub(super) awaits_check: bool,
}

/// Why a sequence ended early.
pub(super) enum Stop {
    /// A condition failed, which soft failure may forgive.
    Unmet(Error),
    /// Anything else failed.
    Abort(Error),
    /// Control passes to this component.
    Invoked(usize),
}

impl<E: Into<Error>> From<E> for Stop {
    fn from(cause: E) -> Self {
        Self::Abort(cause.into())
    }
}

pub(super) struct Machine<'m, 'a> {
    pub(super) manifest: &'m Manifest<'a>,
    pub(super) device: &'m dyn Identify,
    pub(super) storage: &'m mut dyn Storage,
    pub(super) fetcher: &'m mut dyn Fetch,
    pub(super) states: [State; limits::COMPONENTS],
    pub(super) has_vendor: bool,
    pub(super) has_class: bool,
    executed: usize,
}

impl<'m, 'a> Machine<'m, 'a> {
    #[inline(always)]
    pub(super) fn new(
        manifest: &'m Manifest<'a>,
        device: &'m dyn Identify,
        storage: &'m mut dyn Storage,
        fetcher: &'m mut dyn Fetch,
    ) -> Self {
        Self {
            manifest,
            device,
            storage,
            fetcher,
            states: [State::default(); limits::COMPONENTS],
            has_vendor: false,
            has_class: false,
            executed: 0,
        }
    }

    /// Every index was checked against the list. The remainder only shows that to the compiler.
    pub(super) fn state(&mut self, index: usize) -> &mut State {
        &mut self.states[index % limits::COMPONENTS]
    }

    pub(super) fn slot(&mut self, index: usize) -> Result<&mut dyn Slot, Error> {
        self.storage.slot(self.manifest.components.get(index)?).ok_or(Error::UnknownComponent)
    }

    pub(super) fn offset(&mut self, index: usize, parameter: Parameter) -> Option<Offset> {
        *self.state(index).parameters.get(parameter as usize)?
    }

    pub(super) fn get(&mut self, index: usize, parameter: Parameter) -> Result<Reader<'a>, Error> {
        let offset = self.offset(index, parameter).ok_or(parameter.missing())?;
        Ok(offset.reader(self.manifest.envelope.bytes))
    }

    /// The image-size parameter, if it is set.
    pub(super) fn size(&mut self, index: usize) -> Result<Option<u32>, Error> {
        let Ok(mut size) = self.get(index, Parameter::ImageSize) else { return Ok(None) };
        Ok(Some(size.unsigned()?.try_into().or(Err(StorageError::TooLarge))?))
    }

    /// Runs `sequence`, starting on one component. The selection and `is_soft` are its own.
    ///
    /// The grammar has bounded how deep this recurses.
    pub(super) fn run(
        &mut self,
        sequence: Reader<'a>,
        index: usize,
        is_soft: &mut bool,
    ) -> Result<(), Stop> {
        let (mut commands, mut selection) = (Commands::new(sequence)?, Selection::one(index));
        while let Some((command, argument)) = commands.next()? {
            for index in { selection }.iter() {
                self.executed += 1;
                if self.executed > limits::COMMANDS {
                    return Err(Error::TooManyCommands.into());
                }
                match command {
                    Command::SetComponentIndex => {
                        selection = Selection::read(argument, self.manifest.components.count())?;
                        break;
                    }
                    Command::OverrideParameters => self.set(index, argument, is_soft)?,
                    Command::TryEach => self.try_each(index, argument)?,
                    Command::RunSequence => {
                        let mut is_soft = false;
                        match self.run(Reader::new({ argument }.bytes()?), index, &mut is_soft) {
                            Err(Stop::Unmet(_)) if is_soft => {}
                            other => other?,
                        }
                    }
                    Command::Check(condition) => self.check(index, condition)?,
                    Command::Fetch => self.fetch(index)?,
                    Command::Copy => self.copy(index)?,
                    Command::Write => self.write(index)?,
                    Command::Invoke => return Err(Stop::Invoked(index)),
                }
            }
        }
        Ok(())
    }

    /// If no sequence succeeds, this fails as the last one's condition did.
    fn try_each(&mut self, index: usize, mut list: Reader<'a>) -> Result<(), Stop> {
        let mut last = Error::Aborted;
        for _ in 0..list.array()? {
            let Item::Bytes(sequence) = list.item()? else { return Ok(()) };
            let mut is_soft = true;
            match self.run(Reader::new(sequence), index, &mut is_soft) {
                Err(Stop::Unmet(cause)) if is_soft => last = cause,
                Err(Stop::Unmet(cause)) => return Err(Stop::Abort(cause)),
                other => return other,
            }
        }
        Err(Stop::Unmet(last))
    }

    /// Strict order is dropped: commands always run in order.
    #[inline(never)]
    fn set(&mut self, index: usize, mut map: Reader<'a>, is_soft: &mut bool) -> Result<(), Error> {
        for _ in 0..map.map()? {
            let (parameter, mut value) = Parameter::read(&mut map)?;
            let offset = Offset::of(value.rest(), self.manifest.envelope.bytes)?;
            if let Some(place) = self.state(index).parameters.get_mut(parameter as usize) {
                *place = Some(offset);
            } else if parameter == Parameter::SoftFailure {
                *is_soft = matches!(value.item()?, Item::Bool(true));
            }
        }
        Ok(())
    }
}
