//! What receives updates, and the counter that it keeps in flash.

use pqmote::counter::{Counter, SharedFlash};
use pqmote::hash::{Sha3_256, Sha256Small};
use pqmote::suit::{
    BootState, Bootloader, Component, Fetch, FlashSlot, Identify, Identity, MappedSlot, NoFetch,
    Payload, RamSlot, Scheme, Sign1, Slot, Storage, TrustStore, Updater,
};
use pqmote_runtime::unknown::{Calls, Driver, any, keep};

pub const CALLS: &[Calls] = &[parts, manifest, updater, bootloader, counter::<0>, counter::<32>];

/// What the rest reaches only through pointers.
fn parts() -> Option<()> {
    keep([Scheme::LMS, Scheme::FALCON_512, Scheme::FALCON_1024]);
    keep([Scheme::ML_DSA_44, Scheme::ML_DSA_65, Scheme::ML_DSA_87]);
    keep([Scheme::ML_DSA_44_SMALL, Scheme::ML_DSA_65_SMALL, Scheme::ML_DSA_87_SMALL]);
    keep(any::<TrustStore<'_>>().with_hash(&Sha256Small));
    keep(any::<TrustStore<'_>>().with_hash(&Sha3_256));
    keep::<&dyn Identify>(any::<&Identity>());
    keep::<[&dyn Fetch; 2]>([&NoFetch, &Payload::new(any())]);
    let flash = SharedFlash::new(Driver);
    let slot = FlashSlot::new(&flash, any()).ok()?;
    keep::<[&dyn Slot; 3]>([&slot, &MappedSlot(any()), &RamSlot(any())]);
    let component = || Component::<&mut dyn Slot>::new(any(), any());
    keep::<&dyn Storage>(&(component(), component()));
    Some(())
}

fn manifest() -> Option<()> {
    keep(Sign1::parse(any()).ok()?.verify(any()));
    let manifest = any::<TrustStore<'_>>().authenticate(any()).ok()?;
    manifest.components().for_each(|id| keep((id.is(any()), id.segments().last())));
    keep(manifest.applies_to(any(), any()));
    keep(manifest.update(any(), any(), any()));
    keep(manifest.validate(any(), any()));
    keep(manifest.boot(any(), any()));
    Some(())
}

fn updater() -> Option<()> {
    keep(BootState::provision(Driver, any(), any()));
    let mut state = BootState::open(Driver, any()).ok()?;
    keep((state.admit(any()), state.raise(any(), any(), any())));
    keep((state.confirm(), state.revert(), state.allow_retry()));
    let mut updater = Updater::new(any(), any(), &mut state, any()).with_unbanked(any());
    keep(updater.install(any(), any(), any()));
    keep(updater.boot(any()));
    keep(updater.boot_into(any(), any()));
    let mut updater = Updater::from_layout(any(), any(), &mut state, Driver, any()).ok()?;
    let mut download = updater.begin(any(), any()).ok()?;
    while any() {
        keep((download.request(), download.write(any(), any()), download.end_payload()));
    }
    keep(download.finish());
    Some(())
}

fn bootloader() -> Option<()> {
    let bootloader = any::<&Bootloader<'_, 4096>>();
    keep(bootloader.boot(Driver, || {}));
    let mut state = BootState::open(Driver, any()).ok()?;
    keep(Updater::for_bootloader(bootloader, &mut state, Driver).ok()?.install(
        any(),
        any(),
        any(),
    ));
    Some(())
}

fn counter<const PAYLOAD_LEN: usize>() -> Option<()> {
    keep(Counter::<_, PAYLOAD_LEN>::provision(Driver, any(), any(), any()));
    let mut counter = Counter::<_, PAYLOAD_LEN>::open(Driver, any()).ok()?;
    while any() {
        keep((counter.advance(any(), any()), counter.settle()));
    }
    Some(())
}
