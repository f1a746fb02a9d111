use pqmote_sig::ed25519::{SigningKey, VerifyingKey};
use pqmote_sig::{Context, FormatError, NoRng, NoRngError};
use pqmote_testkit::sig::{Habits, Keys, check, seeded_key, sign, verdict};

use crate::bytes;

#[test]
fn it_passes_the_suite() {
    check(&Keys::<SigningKey>::new(Habits::DETERMINISTIC));
}

/// Tests 1 and 2 of section 7.1.
#[test]
fn it_reproduces_rfc_8032() {
    let cases = [
        [
            "9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60",
            "d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a",
            "",
            "e5564300c360ac729086e2cc806e828a84877f1eb8e5d974d873e06522490155
             5fb8821590a33bacc61e39701cf9b46bd25bf5f0595bbe24655141438e7a100b",
        ],
        [
            "4ccd089b28ff96da9db6c346ec114e0f5b8a319f35aba624da8cf6ed4fb8a6fb",
            "3d4017c3e843895a92b70aa74d1b7ebc9c982ccf2ec4968cc0cd55f12af4660c",
            "72",
            "92a009a9f0d4cab8720e820b5f642540a2b27b5416503f8fb3762223ebdb69da
             085ac1e43e15996e458f3613d0f11d8c387b2eaeb4302aeeb00d291612bb0c00",
        ],
    ];
    for [private, public, message, signature] in cases.map(|case| case.map(bytes)) {
        let mut key = SigningKey::from_bytes(&private).unwrap();
        assert_eq!((&key.to_bytes().expose()[..], &key.public_key()[..]), (&*private, &*public));
        assert_eq!(sign(&mut key, &message, Context::EMPTY, 0).unwrap(), signature);
        assert_eq!(verdict(&VerifyingKey::new(&public).unwrap(), &message, &signature), Ok(()));
    }
}

#[test]
fn adding_the_group_order_to_s_is_refused() {
    let (mut key, public) = seeded_key::<SigningKey>(0);
    let mut signature = sign(&mut key, b"", Context::EMPTY, 0).unwrap();
    let order = bytes("edd3f55c1a631258d69cf7a2def9de1400000000000000000000000000000010");
    let mut carry = 0;
    for (byte, added) in signature[32..].iter_mut().zip(order) {
        [*byte, carry] = (u16::from(*byte) + u16::from(added) + u16::from(carry)).to_le_bytes();
    }
    let outcome = verdict(&VerifyingKey::new(&public).unwrap(), b"", &signature);
    assert_eq!(outcome, Err(FormatError::ValueOutOfRange.into()));
}

#[test]
fn weak_invalid_and_unreduced_keys_are_refused() {
    let load = |low: u8, middle: u8, high: u8| {
        VerifyingKey::new(&[&[low][..], &[middle; 30], &[high]].concat()).err()
    };
    // y = 1, -1 and 0 have orders 1, 2 and 4. No point has y = 2, and a good one has y = 3.
    for weak in
        [load(1, 0, 0), load(1, 0, 0x80), load(0xEC, 0xFF, 0x7F), load(0, 0, 0), load(2, 0, 0)]
    {
        assert_eq!(weak, Some(FormatError::InvalidKey));
    }
    assert_eq!(load(3, 0, 0), None);
    for low in 0xED..=0xFF {
        assert_eq!(
            [0x7F, 0xFF].map(|high| load(low, 0xFF, high)),
            [Some(FormatError::NotCanonical); 2]
        );
    }
}

#[test]
fn private_keys_are_checked_and_not_printed() {
    assert_eq!(SigningKey::generate(&mut NoRng).err(), Some(NoRngError));
    assert_eq!(SigningKey::from_bytes(&[1; 31]).err(), Some(FormatError::Truncated));
    assert_eq!(SigningKey::from_bytes(&[1; 64]).err(), Some(FormatError::TrailingBytes));
    assert_eq!(format!("{:?}", seeded_key::<SigningKey>(0).0), "SigningKey(..)");
    assert!(std::mem::needs_drop::<SigningKey>(), "nothing wipes the key");
}
