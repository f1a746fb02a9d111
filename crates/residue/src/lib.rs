//! Every public operation on secrets, one call at a time, for `cargo xtask test "stack residue"`.
//!
//! A scenario makes its calls through a [`Watch`], which logs the stack that each leaves. No call has
//! a wrapper. A scenario's fields are its secrets, and then a result that the host computed from
//! them, which shows that the host searches for the right secrets.

#![no_std]

#[path = "../../../benches/rig/firmware/src/array_flash.rs"]
mod array_flash;
mod exchanges;
pub mod lms;
mod signatures;
mod table;
pub mod tls;

use core::convert::Infallible;
use core::hint::black_box;

use pqmote::rand_core::{TryCryptoRng, TryRng, utils};
pub use table::*;

/// A scenario's input.
pub type Fields<'a> = [&'a [u8]; 3];

/// It gives `None` if a call fails, or a result is not the host's.
pub type Scenario = fn(&Fields<'_>) -> Option<()>;

/// What every scenario signs.
pub const MESSAGE: &[u8] = b"the same for every key";

/// What must hold of the stack that a call leaves. None may have a piece of a secret.
#[derive(Clone, Copy)]
pub enum Claim {
    /// The wipe went deepest, and no byte depends on the secrets.
    Wiped,
    /// The wipe went deepest. The caller's frame has copies of what is passed by value, in which a
    /// public key, a fingerprint or padding may differ.
    WipedBeneathCaller,
    /// No byte depends on the secrets. The call may have had nothing to do, and so no wipe.
    Same,
    /// Nothing more: the call works on public values that follow from the secrets.
    Public,
}

impl Claim {
    /// As the log spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Wiped => "wiped",
            Self::WipedBeneathCaller => "beneath",
            Self::Same => "same",
            Self::Public => "public",
        }
    }
}

/// A way to see a dead stack.
///
/// For each call the log has `call CLAIM USED NAME`, and then `DEPTH WORD` for each word that is not
/// zero. Both `USED` and `DEPTH` count bytes down from the top of the caller's frame.
pub trait Watch {
    /// Runs `call` through [`as_the_caller`] on a painted stack, and logs what it leaves.
    fn watch<T>(claim: Claim, name: &str, call: impl FnOnce() -> T) -> T;

    /// [`watch`](Self::watch), with the usual claim.
    fn wiped<T>(name: &str, call: impl FnOnce() -> T) -> T {
        Self::watch(Claim::Wiped, name, call)
    }

    /// [`watch`](Self::watch), for a call that takes more than secrets by value.
    fn moving<T>(name: &str, call: impl FnOnce() -> T) -> T {
        Self::watch(Claim::WipedBeneathCaller, name, call)
    }
}

/// Stands for the user's function. Its frame is logged too, with all that is inlined into it. The
/// arguments and the result lie above it.
#[inline(never)]
pub fn as_the_caller<T>(call: impl FnOnce() -> T) -> T {
    call()
}

/// Two calls that must fail every part of the check.
fn controls<W: Watch>([secret, ..]: &Fields<'_>) -> Option<()> {
    /// Its lowest bytes are the secret.
    #[inline(never)]
    fn leave_a_copy<const LEN: usize>(secret: &[u8; 32]) {
        let mut frame = [1; LEN];
        frame[..32].copy_from_slice(secret);
        black_box(&frame);
    }

    // A host wipes much more than it is told to.
    const LEN: usize = if cfg!(target_os = "none") { 1024 + 128 } else { 256 << 10 };
    let secret = secret.first_chunk()?;
    W::wiped("no wipe", || leave_a_copy::<LEN>(secret));
    W::wiped("a short wipe", || pqmote_core::wiping!(1024, leave_a_copy::<LEN>(secret)));
    Some(())
}

fn require(holds: bool) -> Option<()> {
    holds.then_some(())
}

/// A generator that repeats these bytes.
struct Replay<'a>(core::iter::Cycle<core::slice::Iter<'a, u8>>);

fn replay(bytes: &[u8]) -> Replay<'_> {
    Replay(bytes.iter().cycle())
}

impl TryRng for Replay<'_> {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, out: &mut [u8]) -> Result<(), Infallible> {
        out.iter_mut().zip(&mut self.0).for_each(|(to, from)| *to = *from);
        Ok(())
    }
}

impl TryCryptoRng for Replay<'_> {}
