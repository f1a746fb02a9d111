//! The journal of a download. The input is what the spare bank's envelope slot holds. If its first
//! byte is odd, each 32 bytes are made an entry about the update, so that their numbers count.

use crc::{CRC_32_ISCSI, Crc};
use pqmote_suit::{
    Algorithm, BootState, Error, Identity, Installed, Layout, Policy, TrustStore, TrustedKey,
    Updater,
};
use pqmote_testkit::suit::{CLASS, Manifest, ToyKey, VENDOR};
use pqmote_testkit::{MockFlash, SeededRng};

type Flash = MockFlash<8, 4, 512>;

const LAYOUT: Layout = pqmote_suit::layout!("../../../../crates/suit/tests/suit/sensor.x");
const KEY: TrustedKey =
    TrustedKey::from_verifier(Algorithm::MlDsa44, &ToyKey::FIRST.0, &ToyKey::FIRST);
const TRUST: TrustStore = TrustStore::new(&[KEY], Policy::ANY);
const DEVICE: Identity = Identity::new(VENDOR, CLASS);

/// Whatever the journal claims, no wrong image boots, and the second attempt succeeds.
pub fn check(input: &[u8]) {
    let image = SeededRng::new(1).bytes(4500);
    let envelope = Manifest::for_image(1, &image).sealed();
    let (mut bytes, digest) =
        (vec![0xFF; 18 << 10], TRUST.authenticate(&envelope).unwrap().digest());
    let journal = &mut bytes[LAYOUT.envelopes[0].start as usize..][..input.len().min(1024)];
    journal.copy_from_slice(&input[..journal.len()]);
    if input.first().is_some_and(|first| first & 1 == 1) {
        for entry in journal.as_chunks_mut::<32>().0 {
            entry[..6].copy_from_slice(b"PQDL\x01\0");
            entry[12..28].copy_from_slice(&digest[..16]);
            let check = Crc::<u32>::new(&CRC_32_ISCSI).checksum(&entry[..28]);
            entry[28..].copy_from_slice(&check.to_le_bytes());
        }
    }
    let (flash, buffer) = (Flash::from_bytes(&bytes), &mut [0; 512]);
    let state = &mut BootState::provision(flash.clone(), LAYOUT.state, 0).unwrap();
    let mut updater = Updater::from_layout(&TRUST, &DEVICE, state, flash.clone(), &LAYOUT).unwrap();
    let mut attempt = || {
        let mut download = updater.begin(&envelope, buffer)?;
        download.write(0, &image)?;
        download.finish()
    };
    let verdict = match attempt() {
        Err(Error::ImageMismatch) => attempt(),
        verdict => verdict,
    };
    assert_eq!(verdict, Ok(Installed::Pending));
    assert_eq!(updater.boot(buffer).map(|boot| boot.bank), Ok(0));
    assert!(flash.bytes()[LAYOUT.images.unwrap()[0].start as usize..].starts_with(&image));
}

pub fn seeds() -> Vec<Vec<u8>> {
    let entry = |offset: u32| [&[1; 6][..], &[0; 2], &offset.to_le_bytes(), &[0; 20]].concat();
    vec![Vec::new(), entry(2048), [1024, 4608, 512].map(entry).concat()]
}
