//! SVES: encryption and decryption. `h` and `f` are the packed parts of checked keys.
//!
//! ```text
//! r = BPGM(m, b)      R = r h      m' = trits(b || len || m || zeros) + MGF(R)      e = R + m'
//! ```

use pqmote_core::bytes;
use pqmote_core::ct::Mask;

use crate::packing::padding;
use crate::params::ParameterSet;
use crate::ring::{Poly, Q, Sparse, halves, pair, reduce};
use crate::trits::{self, Padded, Trits};

/// Writes the ciphertext, unless m' has too few of some trit: then try another salt.
#[inline(never)]
#[must_use]
pub(crate) fn encrypt<P: ParameterSet>(
    h: &[u8],
    message: &[u8],
    salt: &[u8],
    out: &mut [u8],
) -> bool {
    let (mut r, mut sum) = (Sparse::EMPTY, Poly::<P>::ZERO);
    r.blind::<P>(message, salt, h);
    sum.add_product_with_packed(&r, h);
    // A salt that is dropped tells nothing about the next.
    let is_balanced = add_masked_message(&mut sum, message, salt).declassify();
    if is_balanced {
        sum.pack(out);
    }
    is_balanced
}

/// Turns R into e.
#[inline(never)]
fn add_masked_message<P: ParameterSet>(sum: &mut Poly<P>, message: &[u8], salt: &[u8]) -> Mask {
    let (mut padded, mut masked) = (Padded::zeroed(), Trits::ZERO);
    bytes::copy(padded.expose_mut(), salt);
    padded.expose_mut()[P::SALT_LEN] = message.len() as u8;
    bytes::copy(&mut padded.expose_mut()[P::SALT_LEN + 1..], message);

    masked.mask(sum);
    masked.add_message::<P>(&padded);
    sum.edit(|words| {
        for (word, &trits) in words.iter_mut().zip(masked.pairs()) {
            *word = reduce(word.wrapping_add(lift(trits)));
        }
    });
    masked.is_balanced::<P>()
}

#[inline(always)]
fn lift([even, odd]: [u8; 2]) -> u32 {
    pair(trits::to_coefficient(even), trits::to_coefficient(odd))
}

/// The message, which lies in `padded`. Every step runs whatever the earlier ones found.
#[inline(never)]
pub(crate) fn decrypt<'m, P: ParameterSet>(
    h: &[u8],
    f: &[u8],
    ciphertext: &[u8],
    padded: &'m mut Padded,
) -> Option<&'m [u8]> {
    if ciphertext.len() != P::CIPHERTEXT_LEN {
        return None;
    }
    let (mut sparse, mut sum) = (Sparse::EMPTY, Poly::<P>::ZERO);
    sparse.unpack(f);
    sum.add_product_with_packed(&sparse, ciphertext);
    let mut is_valid = recover_padded(&mut sum, ciphertext, padded);
    is_valid = is_valid & Mask::is_zero(padding(ciphertext, P::N).into());

    let (salt, rest) = padded.expose().split_at(P::SALT_LEN);
    let (claimed, rest) = (u32::from(rest[0]), &rest[1..]);
    let fits = !Mask::is_negative(P::MAX_MESSAGE_LEN as i32 - claimed as i32);
    let len = fits.select(claimed, 0);
    let stray_bits = rest.iter().zip(0..).fold(0, |all, (&byte, at): (_, i32)| {
        all | Mask::is_negative(at - len as i32).select(0, byte.into())
    });
    is_valid = is_valid & fits & Mask::is_zero(stray_bits);

    sparse.blind_hiding_len::<P>(&rest[..P::MAX_MESSAGE_LEN], len as usize, salt, h);
    sum.add_product_with_packed(&sparse, h);
    // The verdict is the caller's to know.
    (is_valid & sum.is_zero()).declassify().then(|| rest.get(..len as usize))?
}

/// Turns F e into -R, and writes M.
#[inline(never)]
fn recover_padded<P: ParameterSet>(
    sum: &mut Poly<P>,
    ciphertext: &[u8],
    padded: &mut Padded,
) -> Mask {
    let (mut masked, mut mask) = (Trits::ZERO, Trits::ZERO);
    split(sum, ciphertext, &mut masked);
    mask.mask(sum);
    sum.edit(|words| words.iter_mut().for_each(|word| *word = subtract(0, *word)));
    masked.is_balanced::<P>() & mask.unmask::<P>(&masked, padded)
}

/// Turns F e into R = e - m', and writes m' = e + 3 F e modulo 3.
#[inline(never)]
fn split<P: ParameterSet>(sum: &mut Poly<P>, ciphertext: &[u8], masked: &mut Trits) {
    let mut e = Poly::<P>::ZERO;
    e.unpack(ciphertext);
    let pairs = masked.all_mut().as_chunks_mut().0;
    sum.edit(|words| {
        for ((word, &e), trits) in words.iter_mut().zip(e.words()).zip(pairs) {
            *trits = halves(e.wrapping_add(word.wrapping_mul(3))).map(trits::of_coefficient);
            *word = subtract(e, lift(*trits));
        }
    });
}

#[inline(always)]
fn subtract(a: u32, b: u32) -> u32 {
    reduce((a | Q).wrapping_sub(b))
}
