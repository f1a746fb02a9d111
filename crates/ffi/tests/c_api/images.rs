//! MCUboot's images, through a driver that fails. The rig has imgtool's own, and SUIT.

use std::cell::Cell;
use std::ffi::{c_int, c_void};

use pqmote::hash::Sha256;
use pqmote_ffi::*;
use pqmote_mcuboot::kind;
use pqmote_testkit::mcuboot::image;
use proptest::prelude::*;

use crate::key;
use crate::verify::lms;

struct Flash<'a> {
    bytes: &'a [u8],
    reads_left: Cell<usize>,
}

unsafe extern "C" fn read(user: *const c_void, offset: usize, out: *mut u8, len: usize) -> c_int {
    // SAFETY: `verdict` passes a `Flash`, and the library a true length.
    let flash = unsafe {
        let flash = &*user.cast::<Flash<'_>>();
        out.copy_from(flash.bytes[offset..][..len].as_ptr(), len);
        flash
    };
    // A read that fails has still given the right bytes.
    let left = flash.reads_left.replace(flash.reads_left.get().wrapping_sub(1));
    if left == 0 { 5 } else { 0 }
}

fn verdict(key: &Key, bytes: &[u8], buffer_len: usize, good_reads: usize) -> u32 {
    let (flash, mut buffer) = (Flash { bytes, reads_left: good_reads.into() }, vec![0; buffer_len]);
    let slot = Slot { read: Some(read), user: (&raw const flash).cast(), size: bytes.len() };
    // SAFETY: the lengths are true.
    unsafe {
        pqmote_mcuboot_verify(key, &PQMOTE_SHA256, &slot, buffer.as_mut_ptr(), buffer_len).code
    }
}

const ALL: usize = usize::MAX;
const LEN: usize = PQMOTE_LMS_SIGNATURE_LEN;

/// A key, and an image whose signature comes after one that is not the key's.
fn signed() -> (Vec<u8>, Vec<u8>, usize) {
    let hashed = image(&[7; 600], &[(0x50, &[1, 0, 0, 0])]);
    let (public, signature) = lms(Sha256, &hashed.hash());
    let bytes = hashed.with(&[(kind::LMS, &signature[5..]), (kind::LMS, &signature[4..])]);
    (public, bytes, hashed.0.len())
}

#[test]
fn an_image_needs_the_signature_of_its_key() {
    let (public, bytes, _) = signed();
    let hss = key(&PQMOTE_LMS, &public);
    assert_eq!(verdict(&hss, &bytes, LEN, ALL), PQMOTE_OK);
    assert_eq!(verdict(&key(&PQMOTE_LMS, &public[4..]), &bytes, LEN, ALL), PQMOTE_OK);
    assert_eq!(verdict(&hss, &bytes, 100, ALL), PQMOTE_ERROR_SHORT_BUFFER);
    assert_eq!(verdict(&hss, &image(&[7; 600], &[]).with(&[]), LEN, ALL), PQMOTE_ERROR_UNSIGNED);
    assert_eq!(
        verdict(&key(&PQMOTE_FALCON_512, &public), &bytes, LEN, ALL),
        PQMOTE_ERROR_UNSUPPORTED
    );
    let two_levels = [&[0, 0, 0, 2], &public[4..]].concat();
    assert_eq!(verdict(&key(&PQMOTE_LMS, &two_levels), &bytes, LEN, ALL), PQMOTE_ERROR_KEY);
    for filling in [0, 0xFF] {
        assert_eq!(verdict(&hss, &[filling; 4096], LEN, ALL), PQMOTE_ERROR_MALFORMED);
    }
}

#[test]
fn any_read_that_fails_refuses_the_image() {
    let (public, bytes, _) = signed();
    let verdicts = (0..).map(|good| verdict(&key(&PQMOTE_LMS, &public), &bytes, LEN, good));
    // The header, two areas, three pieces, and two entries with their values.
    assert_eq!(Vec::from_iter(verdicts.take_while(|&it| it != PQMOTE_OK)), [PQMOTE_ERROR_READ; 10]);
}

#[test]
fn no_hashed_bit_may_change_and_no_byte_be_missing() {
    let (public, bytes, hashed_len) = signed();
    let key = key(&PQMOTE_LMS, &public);
    proptest!(pqmote_testkit::seeded(200), |(at in 0..hashed_len, bit in 0..8, len in 0..bytes.len())| {
        let mut changed = bytes.clone();
        changed[at] ^= 1u8 << bit;
        prop_assert_ne!(verdict(&key, &changed, LEN, ALL), PQMOTE_OK);
        prop_assert_eq!(verdict(&key, &bytes[..len], LEN, ALL), PQMOTE_ERROR_MALFORMED);
    });
}
