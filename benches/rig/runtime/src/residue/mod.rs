//! Watching what each public operation on secrets leaves on the stack.
//!
//! A scenario makes its calls through a [`Watch`], which logs the stack that each leaves. No call has
//! a wrapper. The log of a scenario ends with the line `end`.

#[cfg(any(not(target_os = "none"), feature = "harness"))]
#[cfg_attr(target_os = "none", path = "chip.rs")]
#[cfg_attr(not(target_os = "none"), path = "host.rs")]
mod machine;
mod scenarios;

#[cfg(any(not(target_os = "none"), feature = "harness"))]
pub use machine::{Machine, watch_each};
pub use scenarios::{MESSAGE, controls, exchange, replay, require, sign, stream};

crate::input! {
    /// What a scenario starts from.
    pub struct Secrets<'a> {
        /// A key's seed, or the initiator's random bytes.
        pub seed: &'a [u8],
        /// The signer's or the responder's random bytes.
        pub random: &'a [u8],
        /// A result that the host computed from those. It shows that the host searches the stack for
        /// the right secrets.
        pub expected: &'a [u8],
    }
}

crate::input! {
    /// A scenario to run.
    pub struct Watched<'a> {
        /// Its name.
        pub name: &'a [u8],
        /// Its input.
        pub secrets: Secrets<'a>,
    }
}

/// It gives `None` if a call fails, or a result is not the host's.
pub type Scenario = fn(&Secrets<'_>) -> Option<()>;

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
