//! Encrypted updates. `encryption_interop.py` checks the format against other code.

use pqmote_suit::{Bootloader, Error, Installed, asynch};
use pqmote_testkit::suit::{CLASS, Manifest, bytes, text};
use pqmote_testkit::{AsyncFlash, block_on};

use crate::lamp::{DEVICE, LAYOUT, LONG, Lamp, Release, SEED, TRUST, image};
use crate::power_cuts::at_every_cut;

fn in_the_second_bank(lamp: &Lamp) -> Vec<u8> {
    lamp.flash.bytes()[LAYOUT.images.unwrap()[1].start as usize..][..531].into()
}

#[test]
fn a_bank_keeps_ciphertext_unless_the_image_runs_there() {
    let release = Release::encrypted(0, 2, &SEED);
    assert_ne!(release.payload, image(2));
    for (copies, kept) in [(true, &release.payload), (false, &image(2))] {
        let lamp = Lamp::new(copies);
        assert_eq!(
            (lamp.install(&release), &in_the_second_bank(&lamp)),
            (Ok(Installed::Pending), kept)
        );
        let general = lamp.fork();
        assert_eq!((general.boot_in_general(), lamp.upgrade(&release)), (Ok((1, 2)), Ok(2)));
        assert_eq!(general.flash.bytes()[1024..], lamp.flash.bytes()[1024..]);
        assert_eq!(lamp.install(&release), Ok(Installed::Already));
        // A revert decrypts it again.
        lamp.install(&Release::encrypted(0, 3, &SEED)).unwrap();
        assert_eq!((lamp.boot(), lamp.boot()), (Ok(3), Ok(2)));
    }
}

#[test]
fn a_device_that_cannot_decrypt_says_why_and_erases_nothing() {
    for copies in [false, true] {
        let (mut lamp, ours) = (Lamp::new(copies), Release::encrypted(0, 2, &SEED));
        let unknown = Manifest::as_created(2, &CLASS, &[(&image(2), &[0xD8, 96, 0x80])]);
        let work = lamp.flash.work();
        assert_eq!(lamp.install(&Release::encrypted(0, 2, &[8; 64])), Err(Error::NotARecipient));
        assert_eq!(
            lamp.install(&Release::of(0, &unknown, image(2))),
            Err(Error::UnknownEncryption)
        );
        // The signature comes first.
        let mut forged = Release::encrypted(0, 2, &[8; 64]);
        forged.envelope.blocks.clone_from(&ours.envelope.blocks);
        assert!(matches!(lamp.install(&forged), Err(Error::Signature(_))));

        lamp.bootloader = Bootloader::new(TRUST, DEVICE, lamp.bootloader.layout().clone());
        assert_eq!((lamp.install(&ours), lamp.flash.work()), (Err(Error::NoDecryptionKey), work));
    }
}

#[test]
fn changed_ciphertext_and_the_plaintext_itself_are_refused() {
    for copies in [false, true] {
        let (lamp, mut release) = (Lamp::new(copies), Release::encrypted(0, 2, &SEED));
        assert_eq!(
            lamp.install(&Release { payload: image(2), ..release.clone() }),
            Err(Error::ImageMismatch)
        );
        lamp.install(&release).unwrap();
        lamp.flash.flip(LAYOUT.images.unwrap()[1].start as usize * 8);
        assert_eq!(lamp.boot(), Ok(1));
        lamp.state().unwrap().allow_retry().unwrap();
        release.payload[530] ^= 1;
        assert_eq!((lamp.install(&release), lamp.boot()), (Err(Error::ImageMismatch), Ok(1)));
    }
}

#[test]
fn an_integrated_payload_is_decrypted_too() {
    for copies in [false, true] {
        let Release { mut envelope, payload } = Release::encrypted(0, 2, &SEED);
        envelope = envelope.with(text(pqmote_testkit::suit::URI), bytes(&payload));
        assert_eq!(Lamp::new(copies).upgrade(&Release { envelope, payload: Vec::new() }), Ok(2));
    }
}

#[test]
fn an_async_download_resumes_within_the_keystream() {
    for copies in [false, true] {
        let (lamp, Release { envelope, payload }) =
            (Lamp::new(copies), Release::encrypted(0, LONG, &SEED));
        let attempt = async |len: usize| {
            let (flash, buffer) = (AsyncFlash(lamp.flash.clone()), &mut [0; 2000]);
            let state = &mut asynch::BootState::open(flash.clone(), LAYOUT.state).await?;
            let mut updater = asynch::Updater::for_bootloader(&lamp.bootloader, state, flash)?;
            let mut download = updater.begin(&envelope.encode(), buffer).await?;
            let resumed_at = download.request().unwrap().offset;
            for (offset, piece) in (0..).step_by(7).zip(payload[..len].chunks(7)) {
                download.write(offset, piece).await?;
            }
            download.finish().await.map(|_| resumed_at)
        };
        assert_eq!(
            (block_on(attempt(1530)), block_on(attempt(1531))),
            (Err(Error::Incomplete), Ok(1024))
        );
        assert_eq!(lamp.boot(), Ok(LONG));
    }
}

#[test]
fn a_cut_at_any_byte_of_an_install_leaves_no_plaintext_in_a_bank_and_the_next_succeeds() {
    for copies in [false, true] {
        let release = Release::encrypted(0, 2, &SEED);
        at_every_cut(
            &Lamp::new(copies),
            |lamp| lamp.install(&release),
            |lamp| {
                assert!(!copies || in_the_second_bank(lamp)[..16] != image(2)[..16]);
                assert_eq!(lamp.upgrade(&release), Ok(2));
            },
        );
    }
}
