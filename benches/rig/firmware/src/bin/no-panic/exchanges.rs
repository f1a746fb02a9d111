//! The key exchanges. Both sides take a message from the peer, so both are here.

use pqmote::kex::{KeyExchange, Reusable};
use pqmote::{mlkem, ntru, rlwe};
use pqmote_firmware::unknown::{Driver, any, keep};

pub fn both_sides<K: KeyExchange>() -> Option<()> {
    keep(K::offer(&mut Driver, any()));
    keep(K::reply(any(), &mut Driver, any()));
    keep(K::finish(any(), any()));
    Some(())
}

pub fn reusable<K: Reusable>() -> Option<()> {
    keep(K::check_offer(any()));
    keep(K::finish_reusing(&any(), any()));
    both_sides::<K>()
}

pub fn mlkem<P: mlkem::ParameterSet + Reusable>() -> Option<()> {
    keep(mlkem::ExpandedKey::<P>::new(any()).ok()?.decapsulate(any()));
    reusable::<P>()
}

pub fn newhope_expanded() -> Option<()> {
    keep(rlwe::ExpandedKey::<512>::new(any()).ok()?.decapsulate(any()));
    keep(rlwe::ExpandedKey::<1024>::new(any()).ok()?.decapsulate(any()));
    Some(())
}

pub fn ntru<P: ntru::ParameterSet + Reusable>() -> Option<()> {
    keep(ntru::PublicKey::<P>::new(any()).ok()?.encrypt(any(), &mut Driver, any()));
    keep(ntru::PrivateKey::<P>::new(any()).ok()?.decrypt(any(), any()));
    reusable::<P>()
}
