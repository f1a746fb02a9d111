//! The commands that need a slot (sections 8.4.9 and 8.4.10), carried out for a [`Machine`].

use pqmote_core::bytes::Aligned;
use pqmote_core::ct::barrier;

use super::{Slot, Storage, check_digest, lent_slot, transfer, twin, yield_now};
use crate::decryptor::Moment;
use crate::envelope::Envelope;
use crate::manifest::Phase;
use crate::manifest::labels::*;
use crate::process::{Machine, Step, UPDATE};
use crate::{
    CHUNK_LEN, ComponentId, Error, Identify, Malformed, Manifest, Request, StorageError, limits,
};

pub(super) fn known<'s>(
    storage: &'s mut (impl Storage + ?Sized),
    id: ComponentId<'s>,
) -> Result<&'s mut lent_slot!(), Error> {
    storage.slot(id).ok_or(Error::UnknownComponent)
}

pub(super) fn check_components(
    manifest: &Manifest<'_>,
    storage: &mut (impl Storage + ?Sized),
) -> Result<(), Error> {
    manifest.components().try_for_each(|id| known(storage, id).map(drop))
}

/// What an installer asks before its first write.
#[twin]
pub(super) async fn can_update(
    manifest: &Manifest<'_>,
    device: &dyn Identify,
    storage: &mut (impl Storage + ?Sized),
) -> Result<(), Error> {
    UPDATE.iter().try_for_each(|it| manifest.sequence(*it).map(drop)).ok_or(Error::Severed)?;
    read_only(manifest, &[], device, storage, |machine| {
        (0..limits::COMPONENTS)
            .try_for_each(|index| machine.keystream(index, Moment::Any).map(drop))
    })
    .await
}

/// Runs the validate sequence. Returns how many bytes it checked, of the first image that it did.
#[twin]
pub(super) async fn validate(
    manifest: &Manifest<'_>,
    device: &dyn Identify,
    storage: &mut (impl Storage + ?Sized),
) -> Result<u32, Error> {
    let checked = |machine: &mut Machine<'_>| machine.checked_len().ok_or(Error::ImageNotChecked);
    read_only(manifest, &[Phase::Validate], device, storage, checked).await
}

/// It links no code that could write.
#[twin]
#[inline(never)]
pub(super) async fn read_only<T>(
    manifest: &Manifest<'_>,
    phases: &[Phase],
    device: &dyn Identify,
    storage: &mut (impl Storage + ?Sized),
    conclude: impl FnOnce(&mut Machine<'_>) -> Result<T, Error>,
) -> Result<T, Error> {
    check_components(manifest, storage)?;
    let machine = &mut Machine::new(manifest, phases);
    match run_to_directive(machine, device, storage).await? {
        Some(_) => Err(StorageError::ReadOnly.into()),
        None => conclude(machine),
    }
}

/// Runs the machine up to its next fetch, copy or write, or to its end.
#[twin]
pub(super) async fn run_to_directive(
    machine: &mut Machine<'_>,
    device: &dyn Identify,
    storage: &mut (impl Storage + ?Sized),
) -> Result<Option<Step>, Error> {
    while let Some(step) = machine.next(device)? {
        if matches!(step.command, FETCH | COPY | WRITE) {
            return Ok(Some(step));
        }
        let verdict = check(machine, step, storage).await;
        machine.judge(verdict)?;
    }
    Ok(None)
}

#[twin]
async fn check(
    machine: &mut Machine<'_>,
    Step { command, index }: Step,
    storage: &mut (impl Storage + ?Sized),
) -> Result<(), Error> {
    let id = machine.component(index);
    if command == CHECK_SLOT {
        let wanted = machine.require(index, Parameter::ComponentSlot)?.unsigned();
        return (wanted == u64::from(storage.slot_index(id))).then_some(()).ok_or(Error::WrongSlot);
    }
    let slot = known(storage, id)?;
    if command == CHECK_CONTENT {
        return check_content(slot, machine.require(index, Parameter::Content)?.content()).await;
    }
    let digest = machine.require(index, Parameter::ImageDigest)?;
    // With no image-size, the image is what this procedure stored.
    let (size, state) = (machine.size(index), machine.state(index));
    let len = match (size, state.is_stored) {
        (None, false) => return Err(Parameter::ImageSize.missing()),
        (Some(size), true) if size != state.len => return Err(Error::WrongSize),
        _ => size.unwrap_or(state.len),
    };
    let keystream = machine.keystream(index, Moment::Reading)?;
    check_digest(slot, len, keystream.as_ref(), &machine.manifest.hashes, digest).await?;
    let state = machine.state(index);
    state.matched = state.parameters[Parameter::ImageDigest as usize];
    (state.len, state.awaits_check) = (len, false);
    Ok(())
}

/// Compares the start of the slot, in a time that does not depend on where the bytes differ.
#[twin]
async fn check_content(slot: &mut (impl Slot + ?Sized), content: &[u8]) -> Result<(), Error> {
    let (mut expected, mut difference) = (content.iter(), 0);
    let compare: transfer::Visit = &mut |part| {
        for (found, expected) in part.iter().zip(&mut expected) {
            difference = barrier(difference | u32::from(found ^ expected));
        }
        Ok(())
    };
    transfer::scan(slot, 0..content.len() as u32, compare).await?;
    if difference == 0 { Ok(()) } else { Err(Error::ContentMismatch) }
}

/// Carries out a fetch, a copy or a write. If the payload of a fetch is not in `integrated`, it
/// returns the request, and the caller stores the payload.
#[twin]
pub(super) async fn direct<'a>(
    machine: &mut Machine<'a>,
    Step { command, index }: Step,
    storage: &mut (impl Storage + ?Sized),
    integrated: Envelope<'_>,
) -> Result<Option<Request<'a>>, Error> {
    let (id, size) = (machine.component(index), machine.size(index));
    let len = match command {
        COPY | WRITE if machine.is_encrypted(index) => return Err(Error::UnknownEncryption),
        COPY => copy(machine, index, storage).await?,
        FETCH => {
            let uri = machine.require(index, Parameter::Uri)?;
            let Some(payload) = integrated.payload(uri.content()) else {
                let uri = str::from_utf8(uri.content()).or(Err(Malformed::UnexpectedItem))?;
                let arguments = machine.get(index, Parameter::FetchArguments).content();
                return Ok(Some(Request { uri, arguments, offset: 0, size }));
            };
            let keystream = machine.keystream(index, Moment::Storing)?;
            transfer::store(known(storage, id)?, size, keystream, &[payload]).await?
        }
        // The manifest vouches for the content, so it needs no digest, and is read back instead.
        _ => {
            let content = machine.require(index, Parameter::Content)?.content();
            let (slot, len) = (known(storage, id)?, content.len() as u32);
            transfer::store(slot, Some(len), None, &[content]).await?;
            check_content(slot, content).await.map(|()| len)?
        }
    };
    machine.state(index).has_stored(len, command != WRITE);
    Ok(None)
}

#[twin]
#[inline(never)]
async fn copy(
    machine: &mut Machine<'_>,
    index: usize,
    storage: &mut (impl Storage + ?Sized),
) -> Result<u32, Error> {
    let source = machine.require(index, Parameter::SourceComponent)?.count();
    if source == index {
        return Err(Error::CopyOntoItself);
    }
    if machine.is_encrypted(source) {
        return Err(Error::UnknownEncryption);
    }
    let (size, from) = (machine.size(index), machine.state(source));
    let len = from.is_stored.then_some(from.len).or(machine.size(source)).or(size);
    let len = len.ok_or(Parameter::ImageSize.missing())?;
    if size.is_some_and(|size| size != len) {
        return Err(Error::WrongSize);
    }
    let [from, to] = [source, index].map(|index| machine.component(index));
    if len > known(storage, to)?.capacity() || len > known(storage, from)?.capacity() {
        return Err(StorageError::TooLarge.into());
    }
    let (mut buffer, mut offset) = (Aligned([0; CHUNK_LEN]), 0);
    while offset < len {
        let chunk = &mut buffer.0[..((len - offset) as usize).min(CHUNK_LEN)];
        known(storage, from)?.read(offset, chunk).await?;
        known(storage, to)?.write(offset, chunk).await?;
        offset += chunk.len() as u32;
        yield_now().await;
    }
    // A staged image may be checked at its destination alone.
    machine.state(source).awaits_check = false;
    Ok(len)
}
