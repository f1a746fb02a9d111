//! `Bootloader`, and the installer that is derived from it.

use pqmote_suit::{Bootloader, Error, Installed, Stage, StorageError};
use pqmote_testkit::suit::*;
use pqmote_testkit::{MockFlash, SeededRng};

use crate::lamp::{DEVICE, Flash, LAYOUT, Lamp, Release, SEED, SIGNERS, TRUST, image};
use crate::power_cuts::at_every_cut;

#[test]
fn an_update_gets_one_trial_and_is_confirmed_or_reverted() {
    for copies in [false, true] {
        let lamp = Lamp::new(copies);
        assert_eq!(lamp.install(&Release::new(0, 2)), Ok(Installed::Pending));
        let verified = lamp.bootloader.boot(lamp.flash.clone(), || {}).unwrap();
        assert_eq!((verified.bank, verified.sequence_number, verified.is_on_trial), (1, 2, true));
        assert_eq!(verified.address(), if copies { 8192 } else { 6656 });

        let unconfirmed = lamp.fork();
        assert_eq!(
            (unconfirmed.boot(), unconfirmed.state().unwrap().stage()),
            (Ok(1), Stage::Reverted)
        );
        assert_eq!(unconfirmed.install(&Release::new(0, 2)), Err(Error::Reverted));

        lamp.state().unwrap().confirm().unwrap();
        let work = lamp.flash.work();
        assert_eq!((lamp.boot(), lamp.flash.work(), lamp.floor()), (Ok(2), work, (0, 2)));
        // Release 1 is whole in the other bank, and below the floor.
        lamp.flash.flip((LAYOUT.envelopes[1].start as usize + 100) * 8);
        assert_eq!(lamp.boot(), Err(Error::DamagedEnvelope));
    }
}

#[test]
fn a_cut_at_any_byte_of_a_boot_leaves_a_device_that_boots_and_updates() {
    for has_ecc in [false, true] {
        let lamp = Lamp::new(true);
        if has_ecc {
            lamp.flash.clone().with_ecc();
        }
        lamp.install(&Release::encrypted(0, 2, &SEED)).unwrap();
        // The boot that starts the trial, and then the one that reverts it.
        for allowed in [&[1, 2][..], &[1]] {
            at_every_cut(&lamp, Lamp::boot, |lamp| {
                assert!(allowed.contains(&lamp.boot().unwrap()));
                lamp.flash.waver();
                assert_eq!((lamp.boot(), lamp.floor()), (Ok(1), (0, 1)));
                assert_eq!(lamp.upgrade(&Release::new(0, 3)), Ok(3));
            });
            lamp.boot().unwrap();
        }
    }
}

#[test]
fn the_installer_refuses_what_the_boot_loader_would_drop_and_writes_nothing() {
    let (lamp, two) = (Lamp::new(true), image(2));
    let of = |image: &[u8]| {
        Release::of(0, &Manifest::as_created(2, &CLASS, &[(image, &[])]), image.into())
    };
    let changed = |change: &dyn Fn(Envelope) -> Envelope| Release {
        envelope: change(of(&two).envelope),
        ..of(&two)
    };
    let usual = Manifest::as_created(2, &CLASS, &[(&two, &[])]);
    let without_an_id = [map(&[(1, int(-48))]), map(&[])];
    let work = lamp.flash.work();
    for (release, cause) in [
        (
            Release::of(0, &usual.clone().with_value(4, text("https://example.com")), two.clone()),
            Error::NotForBootloader,
        ),
        (Release::of(0, &usual.without(member::INVOKE), two.clone()), Error::NotForBootloader),
        (
            changed(&|it| {
                it.signed_with(without_an_id.clone(), |message| SIGNERS[0].sign(message))
            }),
            Error::NotForBootloader,
        ),
        (changed(&|it| it.signed(-48, b"other", |_| vec![0; 1750])), Error::BufferTooSmall),
        (of(&[1; 7]), Error::WrongSize),
        (of(&[1; 1537]), Error::Storage(StorageError::TooLarge)),
    ] {
        assert_eq!((lamp.install(&release), lamp.flash.work()), (Err(cause), work));
    }
}

#[test]
fn each_bank_runs_the_image_that_is_linked_for_it() {
    let (lamp, other) = (Lamp::new(false), SeededRng::new(0).bytes(600));
    let manifest = Manifest::as_created(2, &CLASS, &[(&other, &[]), (&image(2), &[])]);
    assert_eq!(lamp.upgrade(&Release::of(0, &manifest, image(2))), Ok(2));
    let manifest = Manifest::as_created(3, &CLASS, &[(&image(3), &[]), (&other, &[])]);
    assert_eq!(lamp.upgrade(&Release::of(0, &manifest, image(3))), Ok(3));
}

#[test]
fn a_damaged_running_image_is_restored_and_one_in_its_bank_never_starts() {
    for (copies, verdict) in [(true, Ok(1)), (false, Err(Error::ImageMismatch))] {
        let lamp = Lamp::new(copies);
        let address = lamp.bootloader.boot(lamp.flash.clone(), || {}).unwrap().address();
        lamp.flash.flip((address as usize + 530) * 8);
        assert_eq!(lamp.boot(), verdict);
    }
}

#[test]
fn hardening_checks_everything_twice_and_the_watchdog_is_fed_throughout() {
    let lamp = Lamp::new(true);
    let feeds = [lamp.bootloader.clone(), lamp.bootloader.clone().without_hardening()].map(|it| {
        let mut feeds = 0;
        assert!(it.boot(lamp.flash.clone(), || feeds += 1).is_ok());
        feeds
    });
    // An envelope and three chunks.
    assert_eq!(feeds, [8, 4]);
}

#[test]
fn a_driver_with_the_longest_words_boots_an_envelope_that_fills_the_buffer() {
    const LEN: usize = 256;
    let lamp = Lamp::new(true);
    assert_eq!(Release::new(0, 1).envelope.encode().len(), LEN);
    // The boot state keeps its own driver, since its format depends on the size of a word.
    let wide = MockFlash::<32, 32, 512>::from_bytes(&lamp.flash.bytes());
    wide.flip(LAYOUT.run.unwrap().start as usize * 8);
    let (state, banks, run) = (lamp.flash.clone(), wide.clone(), wide.clone());
    let verified =
        Bootloader::<LEN>::new(TRUST, DEVICE, LAYOUT).boot_from(state, banks, run, || {});
    assert!(wide.bytes()[verified.unwrap().address() as usize..].starts_with(&image(1)));

    let short = Bootloader::<{ LEN - 1 }>::new(TRUST, DEVICE, LAYOUT);
    assert_eq!(short.boot(lamp.flash, || {}).err(), Some(Error::BufferTooSmall));
}

#[test]
fn a_layout_that_the_driver_cannot_hold_is_named() {
    let lamp = Lamp::new(true);
    let (bytes, bad_range) = (lamp.flash.bytes(), Some(Error::Storage(StorageError::BadRange)));
    let (state, short) = (|| lamp.flash.clone(), Flash::from_bytes(&bytes[..bytes.len() - 512]));
    let coarse = MockFlash::<8, 4, 4096>::new(3);
    assert_eq!(lamp.bootloader.boot_from(state(), state(), short, || {}).err(), bad_range);
    assert_eq!(lamp.bootloader.boot_from(state(), coarse, state(), || {}).err(), bad_range);
}

#[test]
fn blank_flash_and_another_device_are_named() {
    let (lamp, other) = (Lamp::new(true), pqmote_suit::Identity::new(VENDOR, [1; 16]));
    let boot =
        |device, flash| Bootloader::<2000>::new(TRUST, device, LAYOUT).boot(flash, || {}).err();
    assert_eq!(
        boot(DEVICE, Flash::new(19)),
        Some(Error::State(pqmote_counter::Error::NotProvisioned))
    );
    assert_eq!(boot(other, lamp.flash), Some(Error::WrongClass));
}
