//! Every verifier, decapsulation and receiver of our own, on input that the compiler cannot see.
//!
//! It is linked and never run. xtask checks that the panic handler is not in it.

#![no_std]
#![no_main]

mod exchanges;
mod protocols;
mod signatures;

use pqmote::braid::walnut::{Nist128, Nist256, SingleBraid};
use pqmote::falcon::{Falcon512, Falcon1024};
use pqmote::hash::{AsconHash256, Bits192, Offload, Sha3_256, Sha256, Sha256Small, Shake256};
use pqmote::kex::X25519;
use pqmote::mldsa::{MlDsa44, MlDsa65, MlDsa87};
use pqmote::mlkem::{MlKem512, MlKem768, MlKem1024, X25519MlKem768};
use pqmote::multivariate::{Rainbow1Classic, Rainbow2, Rainbow31, Rainbow256, Tts, Tts2};
use pqmote::ntru::{Ees1087Ep1, Ees1499Ep1};
use pqmote::rlwe::research::{DingParam1, DingParam3, NewHopeUsenix};
use pqmote::rlwe::{NewHope512Cca, NewHope512Cpa, NewHope1024Cca, NewHope1024Cpa};
use pqmote_firmware::unknown::link_all;

#[pqmote_firmware::arch::entry]
fn main() -> ! {
    link_all(&[
        signatures::lms::<Sha256>,
        signatures::lms::<Sha256Small>,
        signatures::lms::<Shake256>,
        signatures::lms::<Sha3_256>,
        signatures::lms::<AsconHash256>,
        signatures::lms::<Bits192<Sha256>>,
        signatures::lms::<Bits192<Sha256Small>>,
        signatures::lms::<Bits192<Shake256>>,
        signatures::lms::<Offload<Sha256, Sha256Small>>,
        signatures::lms_from_streams,
        signatures::mldsa::<MlDsa44>,
        signatures::mldsa::<MlDsa65>,
        signatures::mldsa::<MlDsa87>,
        signatures::falcon::<Falcon512>,
        signatures::falcon::<Falcon1024>,
        signatures::hybrid,
        signatures::walnut::<SingleBraid>,
        signatures::walnut::<Nist128>,
        signatures::walnut::<Nist256>,
        signatures::multivariate::<Rainbow1Classic>,
        signatures::multivariate::<Rainbow256>,
        signatures::multivariate::<Rainbow31>,
        signatures::multivariate::<Rainbow2>,
        signatures::multivariate::<Tts>,
        signatures::multivariate::<Tts2>,
        exchanges::mlkem::<MlKem512>,
        exchanges::mlkem::<MlKem768>,
        exchanges::mlkem::<MlKem1024>,
        exchanges::both_sides::<X25519>,
        exchanges::both_sides::<X25519MlKem768>,
        exchanges::both_sides::<NewHope512Cpa>,
        exchanges::both_sides::<NewHope1024Cpa>,
        exchanges::reusable::<NewHope512Cca>,
        exchanges::reusable::<NewHope1024Cca>,
        exchanges::newhope_expanded,
        exchanges::both_sides::<NewHopeUsenix>,
        exchanges::both_sides::<DingParam1>,
        exchanges::both_sides::<DingParam3>,
        exchanges::ntru::<Ees1087Ep1>,
        exchanges::ntru::<Ees1499Ep1>,
        protocols::suit_parts,
        protocols::suit_manifest,
        protocols::suit_updater,
        protocols::link,
        protocols::counter::<0>,
        protocols::counter::<32>,
    ])
}
