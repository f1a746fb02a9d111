use core::marker::PhantomData;

use pqmote_core::stack::{GLUE, Slot};
use pqmote_core::wiping;
use rand_core::TryCryptoRng;

use crate::scheme::{check_len, reserve};
use crate::{Error, KeyExchange, SharedSecret};

/// Two schemes side by side. Each message, and the shared secret, is `A`'s followed by `B`'s.
///
/// This is how TLS 1.3 combines them: X25519MLKEM768 is `Hybrid<MlKem768, X25519>`. The result
/// stays secret while either scheme holds, **provided that all of it, and both messages, go into
/// your key derivation**: nothing is hashed here. For that reason a hybrid is never
/// [`Reusable`](crate::Reusable).
///
/// If the shared secrets together exceed [`SharedSecret::MAX_LEN`], the program does not build.
#[derive(Debug, Clone, Copy, Default)]
pub struct Hybrid<A, B>(PhantomData<(A, B)>);

/// The initiator's secret in a [`Hybrid`].
pub struct HybridSecret<A: KeyExchange, B: KeyExchange>(Slot<A::Secret>, Slot<B::Secret>);

pqmote_core::opaque_debug!([A: KeyExchange, B: KeyExchange] HybridSecret<A, B>);

impl<A: KeyExchange, B: KeyExchange> KeyExchange for Hybrid<A, B> {
    const OFFER_LEN: usize = A::OFFER_LEN + B::OFFER_LEN;
    const REPLY_LEN: usize = A::REPLY_LEN + B::REPLY_LEN;
    const SHARED_LEN: usize = {
        let len = A::SHARED_LEN + B::SHARED_LEN;
        assert!(len <= SharedSecret::MAX_LEN, "the shared secrets are too long together");
        len
    };

    type Secret = HybridSecret<A, B>;

    fn offer<'o, R: TryCryptoRng + ?Sized>(
        rng: &mut R,
        out: &'o mut [u8],
    ) -> Result<(Self::Secret, &'o [u8]), Error> {
        let _ = const { Self::SHARED_LEN };
        wiping!(GLUE, {
            let out = reserve(out, Self::OFFER_LEN)?;
            let (first, second) = out.split_at_mut(A::OFFER_LEN);
            // The first result stays where it is until both are there, which saves a copy.
            let first = A::offer(rng, first);
            first.as_ref().map_err(|error| *error)?;
            let second = B::offer(rng, second)?.0;
            Ok((HybridSecret(Slot::new(first?.0), Slot::new(second)), &*out))
        })
    }

    fn reply<'o, R: TryCryptoRng + ?Sized>(
        offer: &[u8],
        rng: &mut R,
        out: &'o mut [u8],
    ) -> Result<(SharedSecret, &'o [u8]), Error> {
        let _ = const { Self::SHARED_LEN };
        wiping!(GLUE, {
            check_len(offer, Self::OFFER_LEN)?;
            let out = reserve(out, Self::REPLY_LEN)?;
            let (offers, outs) = (offer.split_at(A::OFFER_LEN), out.split_at_mut(A::REPLY_LEN));
            let (mut shared, _) = A::reply(offers.0, rng, outs.0)?;
            shared.append(&B::reply(offers.1, rng, outs.1)?.0);
            Ok((shared, &*out))
        })
    }

    fn finish(mut secret: Self::Secret, reply: &[u8]) -> Result<SharedSecret, Error> {
        let _ = const { Self::SHARED_LEN };
        wiping!(GLUE, {
            check_len(reply, Self::REPLY_LEN)?;
            let replies = reply.split_at(A::REPLY_LEN);
            let mut shared = finish::<A>(&mut secret.0, replies.0)?;
            shared.append(&finish::<B>(&mut secret.1, replies.1)?);
            Ok(shared)
        })
    }
}

#[inline(always)]
fn finish<K: KeyExchange>(
    secret: &mut Slot<K::Secret>,
    reply: &[u8],
) -> Result<SharedSecret, Error> {
    // The slot is full: only `offer` makes a `HybridSecret`, and `finish` uses it up.
    secret.take(|secret| K::finish(secret, reply)).unwrap_or(Err(Error::InconsistentKey))
}
