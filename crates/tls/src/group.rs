//! Key exchanges. A connection takes one as a type, or a tuple of them, most preferred first.
//!
//! A client sends a key share for its first group only. A server takes its own first group that the
//! client lists, and spends a HelloRetryRequest on it rather than settle for a later one.

use pqmote_core::stack::{GLUE, Marks};
pub use pqmote_kex::X25519;
use pqmote_kex::{Error, KeyExchange, SharedSecret};
pub use pqmote_mlkem::{MlKem512, MlKem768, MlKem1024, X25519MlKem768};

use crate::GroupId;
use crate::list::{Either, One, Then, tuples};
use crate::seed::Stream;

/// A key exchange with its code point. The client's share is the offer, and the server's the reply.
///
/// No research scheme implements this. To try one, bind it on a type of your own:
///
/// ```
/// use pqmote_tls::{GroupId, group::{Group, MlKem1024, X25519}};
///
/// struct Experiment;
///
/// impl Group for Experiment {
///     const ID: GroupId = GroupId::new(0xFE00);
///     type Exchange = pqmote_kex::Hybrid<MlKem1024, X25519>;
/// }
/// ```
pub trait Group {
    /// The code point.
    const ID: GroupId;
    /// The scheme. Each of its secrets is used once. It should wipe the stack that it uses.
    type Exchange: KeyExchange;
}

macro_rules! groups {
    ($($exchange:ty = $id:ident),*) => {$(
        impl Group for $exchange {
            const ID: GroupId = GroupId::$id;
            type Exchange = Self;
        }
    )*};
}

groups!(
    X25519MlKem768 = X25519_ML_KEM_768,
    MlKem512 = ML_KEM_512,
    MlKem768 = ML_KEM_768,
    MlKem1024 = ML_KEM_1024,
    X25519 = X25519
);

/// The classical group that RFC 8446 makes mandatory. **A quantum computer breaks it.**
#[cfg(feature = "p256")]
pub type Secp256r1 = pqmote_kex::P256;

/// The hybrid for those who must use NIST's curves (RFC 10024).
#[cfg(feature = "p256")]
pub type SecP256r1MlKem768 = pqmote_kex::Hybrid<Secp256r1, MlKem768>;

#[cfg(feature = "p256")]
groups!(Secp256r1 = SECP256R1, SecP256r1MlKem768 = SECP256R1_ML_KEM_768);

/// A [`Group`], or a tuple of up to seven.
pub trait Groups {
    #[doc(hidden)]
    type List: GroupList;
}

tuples!(Groups of Group);

pub(crate) use list::{GroupInfo, GroupList};

mod list {
    use super::*;

    #[derive(Clone, Copy)]
    pub struct GroupInfo {
        pub id: GroupId,
        pub offer_len: usize,
        pub reply_len: usize,
    }

    /// Each `id` given to these methods is that of a group in the list.
    pub trait GroupList {
        const FIRST: GroupInfo;
        type Secret;

        fn nth(index: usize) -> Option<GroupInfo>;

        /// Hands the secret to `keep`, which saves a copy of it on the stack.
        fn offer(
            id: GroupId,
            rng: &mut Stream<'_>,
            out: &mut [u8],
            keep: impl FnOnce(Self::Secret),
        ) -> Result<(), Error>;

        fn reply(
            id: GroupId,
            offer: &[u8],
            rng: &mut Stream<'_>,
            out: &mut [u8],
        ) -> Result<SharedSecret, Error>;

        fn finish(secret: Self::Secret, reply: &[u8], marks: &Marks)
        -> Result<SharedSecret, Error>;

        fn all() -> impl Iterator<Item = GroupInfo> {
            (0..).map_while(Self::nth)
        }
    }

    impl<G: Group> GroupList for One<G> {
        const FIRST: GroupInfo = GroupInfo {
            id: G::ID,
            offer_len: G::Exchange::OFFER_LEN,
            reply_len: G::Exchange::REPLY_LEN,
        };
        type Secret = <G::Exchange as KeyExchange>::Secret;

        fn nth(index: usize) -> Option<GroupInfo> {
            (index == 0).then_some(Self::FIRST)
        }

        #[inline(never)]
        fn offer(
            _: GroupId,
            rng: &mut Stream<'_>,
            out: &mut [u8],
            keep: impl FnOnce(Self::Secret),
        ) -> Result<(), Error> {
            G::Exchange::offer(rng, out).map(|(secret, _)| keep(secret))
        }

        #[inline(never)]
        fn reply(
            _: GroupId,
            offer: &[u8],
            rng: &mut Stream<'_>,
            out: &mut [u8],
        ) -> Result<SharedSecret, Error> {
            G::Exchange::reply(offer, rng, out).map(|(shared, _)| shared)
        }

        #[inline(always)]
        fn finish(
            secret: Self::Secret,
            reply: &[u8],
            marks: &Marks,
        ) -> Result<SharedSecret, Error> {
            marks.cover(GLUE);
            G::Exchange::finish(secret, reply)
        }
    }

    impl<G: Group, Rest: GroupList> GroupList for Then<One<G>, Rest> {
        const FIRST: GroupInfo = One::<G>::FIRST;
        type Secret = Either<<G::Exchange as KeyExchange>::Secret, Rest::Secret>;

        fn nth(index: usize) -> Option<GroupInfo> {
            index.checked_sub(1).map_or(Some(Self::FIRST), Rest::nth)
        }

        fn offer(
            id: GroupId,
            rng: &mut Stream<'_>,
            out: &mut [u8],
            keep: impl FnOnce(Self::Secret),
        ) -> Result<(), Error> {
            match id == G::ID {
                true => One::<G>::offer(id, rng, out, |secret| keep(Either::First(secret))),
                false => Rest::offer(id, rng, out, |secret| keep(Either::Second(secret))),
            }
        }

        fn reply(
            id: GroupId,
            offer: &[u8],
            rng: &mut Stream<'_>,
            out: &mut [u8],
        ) -> Result<SharedSecret, Error> {
            match id == G::ID {
                true => One::<G>::reply(id, offer, rng, out),
                false => Rest::reply(id, offer, rng, out),
            }
        }

        #[inline(always)]
        fn finish(
            secret: Self::Secret,
            reply: &[u8],
            marks: &Marks,
        ) -> Result<SharedSecret, Error> {
            match secret {
                Either::First(secret) => One::<G>::finish(secret, reply, marks),
                Either::Second(secret) => Rest::finish(secret, reply, marks),
            }
        }
    }
}
