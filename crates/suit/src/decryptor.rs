//! Where an encrypted image is decrypted. The cryptography is behind function pointers, so firmware
//! that makes no [`DecryptionKey`] links none of it.

use core::cell::{RefCell, RefMut};

use pqmote_core::Secret;

use crate::{Error, Layout};

/// A content key of 32 bytes, and its IV.
pub(crate) type Content = [u8; 48];

/// From a seed and a `COSE_Encrypt`.
type Unwrap = fn(&[u8; 64], &[u8], &mut Content) -> Result<(), Error>;

pub(crate) struct Code {
    pub(crate) unwrap: Unwrap,
    /// To bytes at an offset in the image.
    pub(crate) apply: fn(&Content, u32, &mut [u8]),
}

/// The private key of a device or of a class, for encrypted updates. The feature `suit-encryption`
/// adds its constructors.
///
/// It borrows the 64-byte seed, so that can stay in flash or OTP. All that is derived from it is wiped.
#[derive(Clone, Copy)]
pub struct DecryptionKey<'a> {
    pub(crate) seed: &'a [u8; 64],
    pub(crate) code: &'static Code,
}

pqmote_core::opaque_debug!(DecryptionKey<'_>);

/// When an image is decrypted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Moment {
    /// Its slot keeps the plaintext.
    Storing,
    /// Its slot keeps the ciphertext.
    Reading,
    /// Only for asking.
    Any,
}

/// It has the one place for a content key, which therefore never moves.
pub(crate) struct Decryptor<'a> {
    pub(crate) key: Option<DecryptionKey<'a>>,
    pub(crate) moment: Moment,
    content: RefCell<Secret<48>>,
}

impl Decryptor<'_> {
    pub(crate) const fn new(moment: Moment) -> Self {
        Self { key: None, moment, content: RefCell::new(Secret::zeroed()) }
    }

    pub(crate) const fn for_layout(layout: &Layout) -> Self {
        Self::new(if layout.run.is_some() { Moment::Reading } else { Moment::Storing })
    }

    #[inline(always)]
    pub(crate) fn for_reading(&self, info: &[u8]) -> Result<Option<Keystream<'_>>, Error> {
        Self::keystream(Some(self), info, Moment::Reading)
    }

    /// `None` if there is nothing to decrypt at `moment`. `info` is a `COSE_Encrypt` from an authentic
    /// manifest, or empty for an image in the clear. Without a decryptor, slots keep plaintext.
    #[inline(always)]
    pub(crate) fn keystream<'d>(
        this: Option<&'d Self>,
        info: &[u8],
        moment: Moment,
    ) -> Result<Option<Keystream<'d>>, Error> {
        let ours = this.map_or(Moment::Storing, |it| it.moment);
        if info.is_empty() || moment != ours && moment != Moment::Any {
            return Ok(None);
        }
        let (content, key) =
            this.and_then(|it| Some((&it.content, it.key?))).ok_or(Error::NoDecryptionKey)?;
        let content = content.try_borrow_mut().or(Err(Error::Interrupted))?;
        let mut keystream = Keystream { content, code: key.code };
        (key.code.unwrap)(key.seed, info, keystream.content.expose_mut())?;
        Ok(Some(keystream))
    }
}

/// The means to decrypt one image. Dropping it wipes the content key.
pub(crate) struct Keystream<'d> {
    content: RefMut<'d, Secret<48>>,
    code: &'static Code,
}

impl Keystream<'_> {
    /// Decrypts `bytes`, which lie at `offset` in the image.
    pub(crate) fn apply(&self, offset: u32, bytes: &mut [u8]) {
        (self.code.apply)(self.content.expose(), offset, bytes);
    }
}

impl Drop for Keystream<'_> {
    fn drop(&mut self) {
        *self.content = Secret::zeroed();
    }
}
