//! LMS and HSS against the rules that every signature scheme follows.

use pqmote_core::hash::{Bits192, Hash, Sha256, Shake256};
use pqmote_lms::{Params, PrivateKey, SigningKey, VerifyingKey};
use pqmote_sig::FormatError;
use pqmote_testkit::lms::params;
use pqmote_testkit::sig::{Habits, Scheme, check_streaming};
use pqmote_testkit::{RamStore, SeededRng};

struct Lms<H>(H, Params);

impl<H: Hash + Copy> Scheme for Lms<H> {
    type Signer = SigningKey<'static, H, RamStore>;
    type Verifier<'k> = VerifyingKey<'k, H>;

    fn habits(&self) -> Habits {
        Habits::DETERMINISTIC
    }

    fn key_pair(&self, number: u64) -> (Self::Signer, Vec<u8>) {
        let mut key = PrivateKey::generate(self.0, self.1, &mut SeededRng::new(number)).unwrap();
        let public = key.public_key().unwrap().as_bytes().to_vec();
        (SigningKey::new(key, RamStore::at(3)), public)
    }

    fn verifier<'k>(&self, key: &'k [u8]) -> Result<Self::Verifier<'k>, FormatError> {
        VerifyingKey::new(self.0, key, self.1.form())
    }
}

#[test]
fn two_levels_of_hss_pass_the_suite() {
    check_streaming(&Lms(Sha256, params(&[(5, 2), (5, 2)])));
}

#[test]
fn bare_lms_passes_the_suite() {
    check_streaming(&Lms(Bits192(Shake256), Params::bare(params(&[(5, 2)]).levels()[0])));
}
