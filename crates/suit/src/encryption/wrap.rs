//! The sender's side, for `pqmote suit create`.

use minicbor::Encoder;
use minicbor::data::Tag;
use minicbor::encode::write::{Cursor, Write};
use pqmote_core::wiping;
use pqmote_mlkem::{EncapsulationKey, MlKem768, MlKem1024, ParameterSet};
use pqmote_sig::TryCryptoRng;

use super::{AES_STACK, KEY_LEN, WRAPPED_LEN, key_id, key_wrap};
use crate::decryptor::Content;
use crate::numbers::cose::*;

/// Writes the `COSE_Encrypt` that gives `content` to each of these raw public keys. `None` if one is
/// no key of ML-KEM-768 or ML-KEM-1024, or if `rng` or `out` fails.
pub fn write_info(
    content: &Content,
    recipients: &[&[u8]],
    rng: &mut impl TryCryptoRng,
    out: impl Write,
) -> Option<()> {
    let (encoder, (key, iv)) = (&mut Encoder::new(out), content.split_at(KEY_LEN));
    encoder.tag(Tag::new(ENCRYPT_TAG as u64)).ok()?.array(4).ok()?.bytes(&[]).ok()?;
    encoder.map(2).ok()?.u8(ALGORITHM).ok()?.i32(A256_CTR).ok()?.u8(IV).ok()?.bytes(iv).ok()?;
    encoder.null().ok()?.array(recipients.len() as u64).ok()?;
    recipients.iter().try_for_each(|public| match public.len() {
        MlKem768::ENCAPSULATION_KEY_LEN => {
            write_recipient::<MlKem768>(ML_KEM_768_A256_KW, public, key, rng, encoder)
        }
        _ => write_recipient::<MlKem1024>(ML_KEM_1024_A256_KW, public, key, rng, encoder),
    })
}

fn write_recipient<P: ParameterSet>(
    number: i32,
    public: &[u8],
    content_key: &[u8],
    rng: &mut impl TryCryptoRng,
    encoder: &mut Encoder<impl Write>,
) -> Option<()> {
    // A byte string of seven bytes: a map, the label, and a number of four.
    let mut protected = [0x47; 8];
    let mut header = Encoder::new(Cursor::new(&mut protected[1..]));
    header.map(1).ok()?.u8(ALGORITHM).ok()?.i32(number).ok()?;

    let (room, mut wrapped) = (&mut [0; MlKem1024::CIPHERTEXT_LEN], [0; WRAPPED_LEN]);
    let (shared, ciphertext) =
        EncapsulationKey::<P>::new(public).ok()?.encapsulate(rng, room).ok()?;
    wiping!(AES_STACK, {
        key_wrap(shared.expose(), &protected).wrap_key(content_key, &mut wrapped).ok().map(drop)
    })?;

    encoder.array(3).ok()?.bytes(&protected[1..]).ok()?.map(2).ok()?;
    encoder.u8(KEY_ID).ok()?.bytes(&key_id(public)).ok()?;
    encoder.i8(ENCAPSULATED_KEY).ok()?.bytes(ciphertext).ok()?.bytes(&wrapped).ok().map(drop)
}
