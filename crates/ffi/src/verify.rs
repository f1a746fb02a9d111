//! Verifying, whole and in pieces.

use core::mem::MaybeUninit;
use core::ptr;

use pqmote::sig::{Context, FormatError, StreamingVerifier, Verification as _, VerifyError};
use pqmote::suit::Algorithm;

use crate::border;
use crate::status::*;

/// A signature scheme. Naming one, as in `&PQMOTE_LMS`, is what links its code.
#[derive(Debug)]
pub struct Scheme {
    begin: unsafe fn(*mut Room, &'static [u8], &'static [u8], Context<'_>) -> Result,
    update: unsafe fn(*mut Room, &[u8]),
    finish: unsafe fn(*mut Room) -> core::result::Result<(), VerifyError>,
    pub(crate) in_suit: Option<Algorithm>,
    pub(crate) in_mcuboot: Option<u16>,
}

/// A public key, as `pqmote pubkey --format c` writes it.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct Key {
    /// The key decides the scheme. A signature never does.
    pub scheme: *const Scheme,
    /// The raw key.
    pub bytes: *const u8,
    /// Its length.
    pub len: usize,
}

/// The size of a `pqmote_verification`.
pub const PQMOTE_VERIFICATION_SIZE: usize = 400;
/// An alignment that suits a `pqmote_verification` on every target.
pub const PQMOTE_VERIFICATION_ALIGN: usize = 8;

/// A verification that waits for its message. Declare it with `= {0}`, since memory that was not
/// initialised may hold an earlier one. It must not be moved or copied.
#[repr(C)]
#[derive(Debug)]
pub struct Verification {
    /// Private.
    pub opaque: [u64; 50],
}

/// Holds a [`State`] of any scheme.
type Room = MaybeUninit<[u64; PQMOTE_VERIFICATION_SIZE / 8 - 2]>;

/// What a [`Verification`] holds.
#[repr(C)]
struct Inside {
    /// [`seal_of`] this address, while `room` holds a state of `scheme`.
    seal: usize,
    scheme: &'static Scheme,
    room: Room,
}

const _: () = assert!(
    size_of::<Inside>() <= size_of::<Verification>()
        && size_of::<Verification>() == PQMOTE_VERIFICATION_SIZE
);

/// Never 0 or all ones, since the address is aligned.
fn seal_of(inside: *mut Inside) -> usize {
    inside.addr() ^ 0x5A96_C3A5
}

/// A key that a [`Scheme`] can be made of. Its `'static` lasts only as long as C keeps its promise.
pub(crate) trait Decode: StreamingVerifier + Sized + 'static {
    fn decode(key: &'static [u8], signature: &[u8]) -> core::result::Result<Self, FormatError>;

    #[inline(always)]
    fn start(
        &'static self,
        signature: &'static [u8],
        context: Context<'_>,
    ) -> Result<Self::Verification<'static>> {
        self.begin_with_context(signature, context).map_err(code_of)
    }
}

/// The verification borrows the key beside it. So this never moves, and is never borrowed whole.
struct State<K: Decode> {
    key: K,
    verification: K::Verification<'static>,
}

impl Scheme {
    pub(crate) const fn of<K: Decode>(in_suit: Option<Algorithm>, in_mcuboot: Option<u16>) -> Self {
        assert!(size_of::<State<K>>() <= size_of::<Room>());
        assert!(align_of::<State<K>>() <= align_of::<Room>());
        Self {
            begin: |room, key, signature, context| {
                let state = room.cast::<State<K>>();
                let key = K::decode(key, signature).or(Err(PQMOTE_ERROR_KEY))?;
                // SAFETY: the caller gives a room that is its own, and a state fits it.
                unsafe {
                    (&raw mut (*state).key).write(key);
                    (&raw mut (*state).verification).write((*state).key.start(signature, context)?);
                }
                Ok(())
            },
            // SAFETY: the caller gives a room that `begin` has filled.
            update: |room, chunk| unsafe { (*room.cast::<State<K>>()).verification.update(chunk) },
            // SAFETY: the caller gives a room that `begin` has filled.
            finish: |room| unsafe { (*room.cast::<State<K>>()).verification.finish() },
            in_suit,
            in_mcuboot,
        }
    }

    /// Verifies a message in parts.
    #[inline(always)]
    pub(crate) fn verify(&self, key: &[u8], message: &[&[u8]], signature: &[u8]) -> Result {
        let mut room = Room::uninit();
        let room = &raw mut room;
        // SAFETY: the room stays where it is, and the key and the signature outlive its use.
        unsafe {
            (self.begin)(room, &*ptr::from_ref(key), &*ptr::from_ref(signature), Context::EMPTY)?;
            message.iter().for_each(|part| (self.update)(room, part));
            (self.finish)(room).map_err(code_of)
        }
    }
}

impl Key {
    #[inline(always)]
    pub(crate) unsafe fn read(key: *const Self) -> Result<(&'static Scheme, &'static [u8])> {
        // SAFETY: promised by the caller.
        unsafe {
            let key = border::value(key)?;
            Ok((border::value(key.scheme)?, border::input(key.bytes, key.len)?))
        }
    }
}

/// Checks that `signature` is `key`'s signature of `message`, with no context string.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqmote_verify(
    key: *const Key,
    message: *const u8,
    message_len: usize,
    signature: *const u8,
    signature_len: usize,
) -> Status {
    // SAFETY: the header's rules.
    status_of(|| unsafe {
        let ((scheme, key), message) = (Key::read(key)?, border::input(message, message_len)?);
        scheme.verify(key, &[message], border::input(signature, signature_len)?)
    })
}

/// Starts to verify a message that comes in pieces. Success here is no verdict.
///
/// The key's bytes and the signature must stay as they are until `pqmote_verify_finish`. Only ML-DSA
/// and SLH-DSA have a context string. For none, pass NULL and 0.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqmote_verify_begin(
    verification: *mut Verification,
    key: *const Key,
    signature: *const u8,
    signature_len: usize,
    context: *const u8,
    context_len: usize,
) -> Status {
    // SAFETY: the header's rules.
    status_of(|| unsafe {
        border::check(verification)?;
        let inside = verification.cast::<Inside>();
        (*inside).seal = 0;
        let (scheme, key) = Key::read(key)?;
        let inputs =
            [(key.as_ptr(), key.len()), (signature, signature_len), (context, context_len)];
        border::check_apart(border::span_of(verification), &inputs)?;
        let signature = border::input(signature, signature_len)?;
        (scheme.begin)(
            &raw mut (*inside).room,
            key,
            signature,
            border::context(context, context_len)?,
        )?;
        (&raw mut (*inside).scheme).write(scheme);
        (*inside).seal = seal_of(inside);
        Ok(())
    })
}

/// Ends a verification, and returns it if it was under way.
unsafe fn unseal(verification: *mut Verification) -> Result<*mut Inside> {
    border::check(verification)?;
    let inside = verification.cast::<Inside>();
    // SAFETY: checked, and otherwise promised by the caller.
    let seal = unsafe { (&raw mut (*inside).seal).replace(0) };
    if seal == seal_of(inside) { Ok(inside) } else { Err(PQMOTE_ERROR_ORDER) }
}

/// Appends `chunk` to the message. An error ends the verification, so that `pqmote_verify_finish`
/// fails too: you need not check this status.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqmote_verify_update(
    verification: *mut Verification,
    chunk: *const u8,
    chunk_len: usize,
) -> Status {
    // SAFETY: the header's rules. The seal shows that `begin` filled this very memory.
    status_of(|| unsafe {
        let inside = unseal(verification)?;
        border::check_apart(border::span_of(verification), &[(chunk, chunk_len)])?;
        ((*inside).scheme.update)(&raw mut (*inside).room, border::input(chunk, chunk_len)?);
        (*inside).seal = seal_of(inside);
        Ok(())
    })
}

/// Gives the verdict, once. Act on no part of the message before it is `PQMOTE_OK`.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqmote_verify_finish(verification: *mut Verification) -> Status {
    // SAFETY: the header's rules. The seal shows that `begin` filled this very memory.
    status_of(|| unsafe {
        let inside = unseal(verification)?;
        ((*inside).scheme.finish)(&raw mut (*inside).room).map_err(code_of)
    })
}
