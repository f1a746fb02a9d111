//! What is needed of PKCS #12 (RFC 7292): finding a bundle's key, and its older key derivation.

use sha1::{Digest, Sha1};
use x509_cert::der::Decode;
use x509_cert::der::asn1::{AnyRef, ObjectIdentifier};
use zeroize::Zeroizing;

const DATA: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.113549.1.7.1");
const SHROUDED_KEY_BAG: ObjectIdentifier =
    ObjectIdentifier::new_unwrap("1.2.840.113549.1.12.10.1.2");

/// pbeWithSHAAnd3-KeyTripleDES-CBC (appendix C).
pub const SHA1_WITH_3DES: ObjectIdentifier =
    ObjectIdentifier::new_unwrap("1.2.840.113549.1.12.1.3");

/// The EncryptedPrivateKeyInfo of a bundle that has exactly one (section 4). Its MAC is not checked.
pub fn encrypted_key(bundle: &[u8]) -> Option<&[u8]> {
    let safes = in_data(*Vec::<AnyRef<'_>>::from_der(bundle).ok()?.get(1)?)?;
    let bags = safes.into_iter().filter_map(in_data).flatten();
    let [key] = Vec::from_iter(bags.filter_map(|bag| content(bag, SHROUDED_KEY_BAG)))[..] else {
        return None;
    };
    Some(key)
}

/// The DER in a ContentInfo or a SafeBag of this `kind`.
fn content(item: AnyRef<'_>, kind: ObjectIdentifier) -> Option<&[u8]> {
    let [actual, wrapped, ..] = item.decode_as::<Vec<AnyRef<'_>>>().ok()?[..] else { return None };
    (actual.decode_as() == Ok(kind)).then_some(wrapped.value())
}

fn in_data(info: AnyRef<'_>) -> Option<Vec<AnyRef<'_>>> {
    Vec::from_der(AnyRef::from_der(content(info, DATA)?).ok()?.value()).ok()
}

/// 40 bytes from appendix B.2 with SHA-1. `purpose` is 1 for a key and 2 for an IV.
pub fn derive(passphrase: &[u8], salt: &[u8], iterations: u32, purpose: u8) -> Zeroizing<Vec<u8>> {
    let in_blocks = |bytes: &[u8]| {
        Vec::from_iter(bytes.iter().copied().cycle().take(bytes.len().next_multiple_of(64)))
    };
    let as_utf16 = Vec::from_iter(
        String::from_utf8_lossy(passphrase).encode_utf16().chain([0]).flat_map(u16::to_be_bytes),
    );
    let (mut input, mut output) =
        ([in_blocks(salt), in_blocks(&as_utf16)].concat(), Zeroizing::new(Vec::new()));
    for _ in 0..2 {
        let first = Sha1::new().chain_update([purpose; 64]).chain_update(&input).finalize();
        let digest = (1..iterations).fold(first, |digest, _| Sha1::digest(digest));
        output.extend(digest);
        for block in input.chunks_mut(64) {
            let mut carry = 1;
            for (byte, addend) in block.iter_mut().zip(in_blocks(&digest)).rev() {
                let sum = u16::from(*byte) + u16::from(addend) + carry;
                (*byte, carry) = (sum as u8, sum >> 8);
            }
        }
    }
    output
}
