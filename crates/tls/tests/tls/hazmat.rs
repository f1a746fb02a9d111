//! The bare key schedule and record layer refuse what they cannot do.

use pqmote_tls::Error;
use pqmote_tls::hazmat::{KeySchedule, Records};
use pqmote_tls::suite::Aes128Gcm;

#[test]
fn a_tiny_receive_buffer_is_an_error() {
    for len in [0, 1] {
        let receive = &mut vec![0; len];
        let mut records = Records::<Aes128Gcm>::new(&mut [], receive);
        let alert = [21, 3, 3, 0, 2, 1, 0];
        assert_eq!(records.open(&alert), Err(Error::RecordTooLarge { needed: 7 }));
    }
}

#[test]
fn an_expansion_is_at_most_a_digest() {
    let expand = |len| KeySchedule::<Aes128Gcm>::expand(&[1; 32], b"key", &[], len);
    assert_eq!([32, 33, 256].map(|len| expand(len).map(|out| out.len())), [Some(32), None, None]);
}
