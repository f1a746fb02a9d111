//! NTRUEncrypt through its public interface.

mod keys;
mod model;
mod sves;

use pqmote_ntru::{ParameterSet, PrivateKey};
use pqmote_testkit::SeededRng;

/// The private and the public key.
fn key_pair<P: ParameterSet>(seed: u64) -> [Vec<u8>; 2] {
    let (mut private, mut public) = (vec![0; P::PRIVATE_KEY_LEN], vec![0; P::PUBLIC_KEY_LEN]);
    let key = PrivateKey::<P>::generate(&mut SeededRng::new(seed), &mut private).unwrap();
    key.public_key().encode(&mut public).unwrap();
    [private, public]
}

macro_rules! for_each_set {
    ($($test:ident),*) => {$(
        mod $test {
            #[test]
            fn ees1087ep1() {
                super::$test::<pqmote_ntru::Ees1087Ep1>(&crate::model::EES1087EP1);
            }

            #[test]
            fn ees1499ep1() {
                super::$test::<pqmote_ntru::Ees1499Ep1>(&crate::model::EES1499EP1);
            }
        }
    )*};
}
use for_each_set;
