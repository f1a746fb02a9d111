//! Rainbow and TTS through their public interface.

mod keys;
mod signing;
mod suite;

use pqmote_multivariate::{SigningKey, SigningSet};
use pqmote_testkit::SeededRng;

fn private_key<P: SigningSet>(seed: u64) -> Vec<u8> {
    let mut private = vec![0; P::PRIVATE_KEY_LEN];
    SigningKey::<P>::generate(&mut SeededRng::new(seed), &mut private).unwrap();
    private
}

fn public_key<P: SigningSet>(private: &[u8]) -> Vec<u8> {
    let mut public = vec![0xA5; P::PUBLIC_KEY_LEN + 1];
    SigningKey::<P>::new(private).unwrap().public_key(&mut public).unwrap().into()
}

macro_rules! for_each_signing_set {
    ($($test:ident),*) => {$(
        mod $test {
            #[test]
            fn rainbow1_classic() {
                super::$test::<pqmote_multivariate::Rainbow1Classic>();
            }

            #[test]
            fn rainbow256() {
                super::$test::<pqmote_multivariate::Rainbow256>();
            }

            #[test]
            fn rainbow31() {
                super::$test::<pqmote_multivariate::Rainbow31>();
            }

            #[test]
            fn tts() {
                super::$test::<pqmote_multivariate::Tts>();
            }
        }
    )*};
}
use for_each_signing_set;
