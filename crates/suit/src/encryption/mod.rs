//! Encrypted images, after draft-ietf-suit-firmware-encryption-24: AES-256-CTR (RFC 9459) under a
//! content key that is wrapped for ML-KEM keys. `docs/encrypted-updates.md` has every byte.

mod wrap;

use aes::Aes256;
use aes::cipher::{KeyInit, KeyIvInit, StreamCipher, StreamCipherSeek};
use aes_kw::KwAes256;
use pqmote_core::hash::{Digest, Hash, Hasher, Sha256, hmac_sha256};
use pqmote_core::{bytes, wiping};
use pqmote_mlkem::{MlKem768, MlKem1024, ParameterSet, SeedKey};

pub use self::wrap::write_info;
use crate::cbor::{ARRAY, BYTES, Item, MAP, NULL, TAG};
use crate::decryptor::{Code, Content};
use crate::numbers::cose::*;
use crate::{DecryptionKey, Error};

const KEY_LEN: usize = 32;
const IV_LEN: usize = 16;
/// RFC 3394 adds 8 bytes.
const WRAPPED_LEN: usize = KEY_LEN + 8;

/// As CBOR encodes it.
const ENCAPSULATED_KEY_LABEL: u8 = 0x20 | !ENCAPSULATED_KEY as u8;

/// The stack of AES-256, whose round keys are copied and widened. With AVX-512 that takes far more.
const AES_STACK: usize = if cfg!(target_arch = "x86_64") { 8192 } else { 2816 };

impl<'a> DecryptionKey<'a> {
    /// The ML-KEM-768 key with this seed.
    pub const fn ml_kem_768(seed: &'a [u8; 64]) -> Self {
        Self { seed, code: &Code { unwrap: unwrap::<MlKem768, ML_KEM_768_A256_KW>, apply } }
    }

    /// The ML-KEM-1024 key with this seed.
    pub const fn ml_kem_1024(seed: &'a [u8; 64]) -> Self {
        Self { seed, code: &Code { unwrap: unwrap::<MlKem1024, ML_KEM_1024_A256_KW>, apply } }
    }
}

/// Encrypts or decrypts `bytes`, which lie at `offset` in an image.
pub fn apply(content: &Content, offset: u32, bytes: &mut [u8]) {
    wiping!(AES_STACK, {
        let (key, iv) = (start::<KEY_LEN>(content), start::<IV_LEN>(&content[KEY_LEN..]));
        let mut cipher = ctr::Ctr128BE::<Aes256>::new(key.into(), iv.into());
        // The counter has 128 bits, so neither fails.
        _ = cipher.try_seek(offset).and_then(|()| cipher.try_apply_keystream(bytes));
    })
}

#[inline(always)]
fn start<const LEN: usize>(bytes: &[u8]) -> &[u8; LEN] {
    bytes.first_chunk().unwrap_or(&[0; LEN])
}

/// A recipient's id.
pub fn key_id(public_key: &[u8]) -> [u8; 8] {
    let (mut hasher, mut digest) = (Sha256.hasher(), Digest::default());
    // Only a hardware hasher can fail.
    _ = hasher.update(public_key).and_then(|()| hasher.finish(&mut digest));
    *start(&digest)
}

/// The key wrap for one recipient: HKDF-SHA-256 of its shared secret, with no salt (RFC 5869).
/// `protected` is the encoded byte string of that recipient's protected header.
#[inline(never)]
fn key_wrap(shared: &[u8], protected: &[u8]) -> KwAes256 {
    // `COSE_KDF_Context` (RFC 9053, section 5.2), for A256KW and with no parties named.
    let before = b"\x84\x24\x83\xF6\xF6\xF6\x83\xF6\xF6\xF6\x83\x19\x01\x00";
    let first_block = [before, protected, b"\x57SUIT Payload Encryption", &[1]];
    KwAes256::new(&hmac_sha256(&hmac_sha256(&[0; 32], &[shared]), &first_block).into())
}

/// The IV and the recipients.
fn parse(info: Item<'_>) -> Option<(&[u8], Item<'_>)> {
    info.check(TAG).ok()?;
    let fields = Some(info.inner()).filter(|it| it.is(ARRAY) && it.count() == 4)?;
    let (headers, recipients) = (Some(fields.at(1)).filter(|it| it.is(MAP))?, fields.at(3));
    let iv = Some(headers.get(IV)).filter(|it| it.is(BYTES) && it.count() == IV_LEN)?;
    let is_known = info.count() == ENCRYPT_TAG
        && fields.at(0).0 == [BYTES << 5]
        && headers.get(ALGORITHM).label() == A256_CTR
        && fields.at(2).first() == NULL
        && recipients.is(ARRAY);
    is_known.then(|| (iv.content(), recipients))
}

fn unwrap<P: ParameterSet, const NUMBER: i32>(
    seed: &[u8; 64],
    info: &[u8],
    content: &mut Content,
) -> Result<(), Error> {
    let (iv, recipients) = parse(Item(info)).ok_or(Error::UnknownEncryption)?;
    let (content_key, content_iv) = content.split_at_mut(KEY_LEN);
    bytes::copy(content_iv, iv);
    wiping!(AES_STACK, {
        let key = SeedKey::<P>::from_seed(seed);
        let id = key_id(key.public_key().as_bytes());
        let opens = |recipient: Item<'_>| {
            let (protected, headers) = (recipient.at(0), recipient.at(1));
            let ciphertext = headers.get(ENCAPSULATED_KEY_LABEL).content();
            let wrapped = recipient.at(2).content();
            // Whether it unwraps is no secret: the signer chose the ciphertext.
            protected.inner().get(ALGORITHM).label() == NUMBER
                && headers.get(KEY_ID).content() == id
                && wrapped.len() == WRAPPED_LEN
                && key.decapsulate(ciphertext).is_ok_and(|shared| {
                    key_wrap(shared.expose(), protected.0).unwrap_key(wrapped, content_key).is_ok()
                })
        };
        if recipients.items().any(opens) { Ok(()) } else { Err(Error::NotARecipient) }
    })
}

/// Takes the content key and the IV out of a `COSE_Encrypt`, for the command.
pub fn open(key: DecryptionKey<'_>, info: &[u8], content: &mut Content) -> Result<(), Error> {
    (key.code.unwrap)(key.seed, info, content)
}
