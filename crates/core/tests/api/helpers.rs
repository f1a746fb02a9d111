//! Secrets and byte helpers.

use pqmote_core::{Secret, bytes};

#[test]
fn copy_takes_the_shorter_length() {
    let (mut long, mut short) = ([9; 4], [9; 2]);
    bytes::copy(&mut long, &[1, 2, 3]);
    bytes::copy(&mut short, &[1, 2, 3]);
    bytes::copy(&mut short, &[]);
    assert_eq!((long, short), ([1, 2, 3, 9], [1, 2]));
}

#[test]
fn a_secret_is_not_printed() {
    let mut secret = Secret::<4>::zeroed();
    secret.expose_mut().fill(0xAB);
    assert_eq!(secret.expose(), &[0xAB; 4]);
    assert_eq!(format!("{secret:?} {secret:#x?}"), "Secret(..) Secret(..)");
}
