//! A bootloader that installs a signed update if one has arrived, and starts the application.
//!
//! The host flashes the key and any update beside this program. In a product, the key is a constant
//! in the bootloader's write-protected flash, only its scheme is named, and the update comes over a
//! radio or a wire.

use pqmote::suit::{
    Bank, Boot, Component, DecryptionKey, Error, FlashSlot, Installed, Payload, Policy, Scheme,
    SharedFlash, Stage, TrustStore, TrustedKey, Updater,
};
use pqmote_boards::update::{APPLICATION_FILE, BANK_LEN, BANKS_FILE, ENVELOPE_LEN, IMAGE_LEN};
use pqmote_runtime::harness;
use pqmote_runtime::host::{HostFlash, RamMeter};

use super::inputs::{LAMP, PowerOn, Update};
use super::jump::ApplicationMemory;
use super::mapped_flash::MappedFlash;
use super::state::{boot_state, flash_failed};

/// Leaves an authentic image in `memory`, or fails.
fn prepare<'b>(memory: &mut [u8], buffer: &'b mut [u8]) -> Result<Boot<'b>, Error> {
    let PowerOn { scheme, spare_key, seed, update, may_retry, .. } = harness::only_input();
    let Update { key, image, envelope } = update;
    let scheme = match scheme {
        b"lms" => Scheme::LMS,
        b"ml-dsa-44" => Scheme::ML_DSA_44,
        b"falcon-512" => Scheme::FALCON_512,
        _ => return Err(Error::NothingTrusted),
    };
    let keys = [TrustedKey::new(scheme, key), TrustedKey::new(scheme, spare_key).in_generation(1)];
    let trust =
        TrustStore::new(&keys[..1 + usize::from(!spare_key.is_empty())], Policy::POST_QUANTUM);

    let external = SharedFlash::new(<HostFlash>::open(BANKS_FILE).map_err(flash_failed)?);
    let slot = |start, len| FlashSlot::new(&external, start..start + len);
    let (mut envelope_0, mut envelope_1) = (slot(0, ENVELOPE_LEN)?, slot(BANK_LEN, ENVELOPE_LEN)?);
    let mut image_0 = Component::main(slot(ENVELOPE_LEN, IMAGE_LEN)?);
    let mut image_1 = Component::main(slot(BANK_LEN + ENVELOPE_LEN, IMAGE_LEN)?);
    let banks =
        [Bank::new(&mut envelope_0, &mut image_0), Bank::new(&mut envelope_1, &mut image_1)];

    let mut state = boot_state()?;
    if state.stage() == Stage::Trial {
        defmt::println!("the last update did not confirm itself");
        state.revert()?;
    }
    // A product would leave this to its operator, or count the trials.
    if may_retry {
        state.allow_retry()?;
    }
    let mut updater = Updater::new(&trust, &LAMP, &mut state, banks);
    if let Ok(seed) = seed.try_into() {
        updater = updater.with_decryption(DecryptionKey::ml_kem_768(seed));
    }

    // A refused update does not stop the boot.
    if !envelope.is_empty() {
        match updater.install(envelope, &mut Payload::new(image), buffer) {
            Ok(Installed::Pending) => defmt::println!("installed the update"),
            Ok(Installed::Already) => defmt::println!("the update is installed already"),
            Ok(other) => defmt::println!("the update is {}", other),
            Err(cause) => defmt::println!("refused the update: {}", cause),
        }
    }

    let internal =
        HostFlash::open(APPLICATION_FILE).and_then(|file| MappedFlash::new(file, memory));
    updater.boot_into(buffer, &mut FlashSlot::new(internal.map_err(flash_failed)?, 0..IMAGE_LEN)?)
}

#[inline(always)]
pub fn start() -> ! {
    let ram = RamMeter::start();
    let Some(mut memory) = ApplicationMemory::take() else { harness::fail("it was taken") };
    match prepare(memory.bytes(), &mut [0; ENVELOPE_LEN as usize]) {
        Ok(boot) => {
            let trial = if boot.is_on_trial { ", on trial" } else { "" };
            defmt::println!("starting sequence number {=u64}{=str}", boot.sequence_number, trial);
            defmt::println!("bytes of RAM used: {=usize}", ram.peak());
            defmt::flush();
            memory.jump(&boot)
        }
        Err(cause) => {
            defmt::println!("nothing to start: {}", cause);
            harness::fail("the board has no application")
        }
    }
}
