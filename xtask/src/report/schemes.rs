//! Each scheme's sizes and standing.

use anyhow::Result;
use pqmote::braid::walnut::{Nist128, Nist256, SingleBraid};
use pqmote::falcon::{self, Falcon512, Falcon1024};
use pqmote::hash::Sha256;
use pqmote::kex::{KeyExchange, X25519};
use pqmote::mldsa::{self, MlDsa44, MlDsa65, MlDsa87};
use pqmote::mlkem::{MlKem512, MlKem768, MlKem1024, X25519MlKem768};
use pqmote::multivariate::{self, Rainbow1Classic, Rainbow256, Tts, Tts2};
use pqmote::ntru::{Ees1087Ep1, Ees1499Ep1};
use pqmote::rlwe::research::{DingParam1, DingParam3, NewHopeUsenix};
use pqmote::rlwe::{NewHope512Cca, NewHope512Cpa, NewHope1024Cca, NewHope1024Cpa};
use pqmote::sig::{ed25519, p256};
use pqmote_testkit::lms::params;

use super::page;
use crate::bench::grouped;
use crate::bench::record::Record;

const CLASSICAL: &str = "Classical: a quantum computer breaks it";
const STUDY: &str = "For study only";
const BROKEN: &str = "**Broken**";

/// A signature scheme that `pqmote suit` signs with.
pub struct Signature {
    pub name: &'static str,
    pub status: &'static str,
    /// The benchmark of its verifier.
    pub case: &'static str,
    /// The options of `pqmote keygen`.
    pub keygen: &'static str,
    key_len: usize,
    signature_len: usize,
}

impl Signature {
    pub fn is_post_quantum(&self) -> bool {
        self.status != CLASSICAL
    }

    /// The flash of its verifier, its key, and the SHA-256 that an envelope's digests need.
    pub fn verifier_len(&self, record: &Record, board: &'static str) -> Result<u64> {
        let flash = |case| record.values(case, "fast", board).map(|it| it.flash);
        let has_sha256 = self.case.starts_with("lms");
        let sha256 = if has_sha256 { 0 } else { flash("sha256-16k")? };
        Ok(flash(self.case)? + sha256 + self.key_len as u64)
    }
}

type Names = [&'static str; 3];

fn scheme([name, case, keygen]: Names, status: &'static str, lens: [usize; 2]) -> Signature {
    Signature { name, status, case, keygen, key_len: lens[0], signature_len: lens[1] }
}

fn lms(names: Names, width: u32) -> Signature {
    let params = params(&[(10, width)]);
    let lens = [params.public_key_len::<Sha256>(), params.signature_len::<Sha256>()];
    scheme(names, "RFC 8554; the private key is stateful", lens)
}

fn ml_dsa<P: mldsa::ParameterSet>(names: Names) -> Signature {
    scheme(names, "FIPS 204", [P::PUBLIC_KEY_LEN, P::SIGNATURE_LEN])
}

fn falcon<P: falcon::ParameterSet>(names: Names) -> Signature {
    scheme(names, "NIST round 3; not yet a standard", [P::PUBLIC_KEY_LEN, P::PADDED_SIGNATURE_LEN])
}

pub fn signatures() -> [Signature; 9] {
    let ed25519 = [ed25519::PUBLIC_KEY_LEN, ed25519::SIGNATURE_LEN];
    let p256 = [p256::PUBLIC_KEY_LEN, p256::SIGNATURE_LEN];
    [
        lms(["LMS H10/W4", "lms-verify-h10w4", "--levels 10/4"], 4),
        lms(["LMS H10/W8", "lms-verify-h10w8", "--levels 10/8"], 8),
        ml_dsa::<MlDsa44>(["ML-DSA-44", "mldsa44-verify", "--alg ml-dsa-44"]),
        ml_dsa::<MlDsa65>(["ML-DSA-65", "mldsa65-verify", "--alg ml-dsa-65"]),
        ml_dsa::<MlDsa87>(["ML-DSA-87", "mldsa87-verify", "--alg ml-dsa-87"]),
        falcon::<Falcon512>(["Falcon-512", "falcon512-verify", "--alg falcon-512"]),
        falcon::<Falcon1024>(["Falcon-1024", "falcon1024-verify", "--alg falcon-1024"]),
        scheme(["Ed25519", "ed25519-verify", "--alg ed25519"], CLASSICAL, ed25519),
        scheme(["P-256", "p256-verify", "--alg p256"], CLASSICAL, p256),
    ]
}

fn row(name: &str, status: &str, lens: [usize; 2]) -> Vec<String> {
    let [first, second] = lens.map(|len| grouped(len as u64));
    vec![name.into(), status.into(), first, second]
}

fn walnut<V: pqmote::braid::walnut::ParameterSet>(name: &str) -> Vec<String> {
    vec![name.into(), BROKEN.into(), grouped(V::PUBLIC_KEY_LEN as u64), "varies".into()]
}

fn multivariate<P: multivariate::ParameterSet>(name: &str) -> Vec<String> {
    row(name, BROKEN, [P::PUBLIC_KEY_LEN, P::SIGNATURE_LEN])
}

fn exchange<K: KeyExchange>(name: &str, status: &str) -> Vec<String> {
    row(name, status, [K::OFFER_LEN, K::REPLY_LEN])
}

fn tables(signatures: impl IntoIterator<Item = Vec<String>>, exchanges: &[Vec<String>]) -> String {
    page::table(&["Signature scheme", "Status", "Public key", "Signature"], 2, signatures)
        + "\n"
        + &page::table(&["Key exchange", "Status", "Offer", "Reply"], 2, exchanges.to_vec())
}

pub fn recommended() -> String {
    let exchanges = [
        exchange::<MlKem512>("ML-KEM-512", "FIPS 203"),
        exchange::<MlKem768>("ML-KEM-768", "FIPS 203"),
        exchange::<MlKem1024>("ML-KEM-1024", "FIPS 203"),
        exchange::<X25519MlKem768>("X25519MLKEM768", "RFC 10024; holds if either half does"),
        exchange::<X25519>("X25519", CLASSICAL),
    ];
    tables(
        signatures().map(|it| row(it.name, it.status, [it.key_len, it.signature_len])),
        &exchanges,
    )
}

pub fn research() -> String {
    const SUPERSEDED: &str = "NIST round 2; superseded by ML-KEM";
    let broken = [
        walnut::<SingleBraid>("WalnutDSA, single braid"),
        walnut::<Nist128>("WalnutDSA, NIST round 1, 128"),
        walnut::<Nist256>("WalnutDSA, NIST round 1, 256"),
        multivariate::<Rainbow1Classic>("Rainbow-I classic"),
        multivariate::<Rainbow256>("Rainbow, GF(256)"),
        multivariate::<Tts>("TTS and Rainbow, GF(31)"),
        multivariate::<Tts2>("TTS2 and Rainbow2"),
    ];
    let exchanges = [
        exchange::<NewHope512Cpa>("NewHope512-CPA", SUPERSEDED),
        exchange::<NewHope1024Cpa>("NewHope1024-CPA", SUPERSEDED),
        exchange::<NewHope512Cca>("NewHope512-CCA", SUPERSEDED),
        exchange::<NewHope1024Cca>("NewHope1024-CCA", SUPERSEDED),
        exchange::<NewHopeUsenix>("NewHope-USENIX", STUDY),
        exchange::<DingParam1>("Ding, `param1`", STUDY),
        exchange::<DingParam3>("Ding, `param3`", STUDY),
        exchange::<Ees1087Ep1>("NTRUEncrypt, ees1087ep1", STUDY),
        exchange::<Ees1499Ep1>("NTRUEncrypt, ees1499ep1", STUDY),
    ];
    tables(broken, &exchanges)
}
