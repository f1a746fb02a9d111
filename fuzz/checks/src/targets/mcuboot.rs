//! The input is an MCUboot image. Only the signed bytes verify, the C library takes what the command
//! takes, and adding an entry changes neither the hash nor the entries before it.

use std::path::Path;
use std::sync::LazyLock;

use pqmote::hash::Sha256;
use pqmote_cli::mcuboot::{Binding, Found, ImageFile};
use pqmote_cli::scheme::PublicKey;
use pqmote_ffi::{Key, PQMOTE_LMS, PQMOTE_OK, PQMOTE_SHA256, Slot};
use pqmote_testkit::lms::{TestKey, params};
use pqmote_testkit::mcuboot::{Hashed, TRAILER_MAGIC, image};

/// The hashed part, the public key, and the signed image.
static VALID: LazyLock<(Hashed, Vec<u8>, Vec<u8>)> = LazyLock::new(|| {
    let (hashed, mut key) =
        (image(b"firmware", &[(0x50, &[1, 0, 0, 0])]), TestKey::new(Sha256, params(&[(5, 4)]), 0));
    let hash = hashed.hash();
    let signed = hashed.with(&[(0x10, &hash), (0x26, &key.sign_at(0, &hash)[4..])]);
    (hashed, key.public_key(), signed)
});

fn c_accepts(public: &[u8], bytes: &[u8]) -> bool {
    let key = Key { scheme: &PQMOTE_LMS, bytes: public.as_ptr(), len: public.len() };
    let slot = Slot {
        read: Some(pqmote_ffi::pqmote_read_memory),
        user: bytes.as_ptr().cast(),
        size: bytes.len(),
    };
    let buffer = &mut [0; 2500];
    // SAFETY: the lengths are true.
    let status = unsafe {
        pqmote_ffi::pqmote_mcuboot_verify(
            &key,
            &PQMOTE_SHA256,
            &slot,
            buffer.as_mut_ptr(),
            buffer.len(),
        )
    };
    status.code == PQMOTE_OK
}

pub fn check(input: &[u8]) {
    let ((hashed, public, _), name) = (&*VALID, Path::new("input"));
    let is_accepted = c_accepts(public, input);
    assert!(!is_accepted || input.starts_with(&hashed.0));

    _ = pqmote_cli::suit::hex_file::runs(input);
    let Ok(image) = ImageFile::new(name, input.into()) else { return };
    let binding = Binding::new(&PublicKey::from_raw(public).unwrap(), name).unwrap();
    assert!(is_accepted || binding.verify(&image).is_err());
    _ = Found::all(&image);
    if let Ok(longer) = image.with_entries(&[(0xA0, vec![1; 9])], None) {
        assert_eq!(longer.hash().ok(), image.hash().ok());
        assert!(longer.entries().eq(image.entries().chain([(0xA0, &[1; 9][..])])));
        assert!([input.len(), input.len() + 13].contains(&longer.bytes().len()));
        assert_eq!(c_accepts(public, longer.bytes()), is_accepted);
    }
}

pub fn seeds() -> Vec<Vec<u8>> {
    let unsigned = image(b"a", &[]).unsigned();
    vec![
        VALID.2.clone(),
        [&unsigned, &[0xFF; 3200][..], TRAILER_MAGIC].concat(),
        unsigned,
        b":020000040001F9\n:040000003DB8F3967E\n:00000001FF\n".into(),
    ]
}
