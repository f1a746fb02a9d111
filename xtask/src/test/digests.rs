//! Each parameter set still gives the outputs that it gave when it passed the published vectors.
//! This needs no vectors, so it runs on any clone.

use std::fs;

use anyhow::{Context as _, Result, ensure};
use pqmote::braid::walnut::{self, Nist128, Nist256, SingleBraid};
use pqmote::falcon::{self, Falcon512, Falcon1024};
use pqmote::hash::{Hash, HashFunction};
use pqmote::kex::{KeyExchange, X25519};
use pqmote::lms::{Height, Level, Params, Width};
use pqmote::mldsa::{self, MlDsa44, MlDsa65, MlDsa87};
use pqmote::mlkem::{MlKem512, MlKem768, MlKem1024, X25519MlKem768};
use pqmote::multivariate::{self, Rainbow1Classic, Rainbow2, Rainbow31, Rainbow256, Tts, Tts2};
use pqmote::ntru::{Ees1087Ep1, Ees1499Ep1};
use pqmote::rlwe::research::{DingParam1, DingParam3, NewHopeUsenix};
use pqmote::rlwe::{NewHope512Cca, NewHope512Cpa, NewHope1024Cca, NewHope1024Cpa};
use pqmote::sig::{Context, Signer, Verifier, ed25519, p256};
use pqmote_lms::hazmat;
use pqmote_testkit::kex::Exchange;
use pqmote_testkit::lms::TestKey;
use pqmote_testkit::multivariate::TriangularKey;
use pqmote_testkit::walnut::Signed;
use pqmote_testkit::{STANDARD_HASHES, SeededRng, sig, with_hash};
use rayon::prelude::*;
use sha2::{Digest, Sha256};

use crate::bench::multivariate::KeyPair;
use crate::project::{build_dir, root};

const PATH: &str = "xtask/digests.txt";
const MESSAGE: &[u8] = b"A message of our own, which is longer than one block of SHA-256 is.";

type Outputs = Result<Vec<Vec<u8>>>;

type Set = (&'static str, fn() -> Outputs);

const SETS: &[Set] = &[
    ("ml-dsa-44", ml_dsa::<MlDsa44>),
    ("ml-dsa-65", ml_dsa::<MlDsa65>),
    ("ml-dsa-87", ml_dsa::<MlDsa87>),
    ("falcon-512", falcon::<Falcon512>),
    ("falcon-1024", falcon::<Falcon1024>),
    ("ed25519", ed25519),
    ("p256", p256),
    ("ml-kem-512", exchange::<MlKem512>),
    ("ml-kem-768", exchange::<MlKem768>),
    ("ml-kem-1024", exchange::<MlKem1024>),
    ("x25519", exchange::<X25519>),
    ("x25519mlkem768", exchange::<X25519MlKem768>),
    ("newhope512cpa", exchange::<NewHope512Cpa>),
    ("newhope1024cpa", exchange::<NewHope1024Cpa>),
    ("newhope512cca", exchange::<NewHope512Cca>),
    ("newhope1024cca", exchange::<NewHope1024Cca>),
    ("newhope-usenix", exchange::<NewHopeUsenix>),
    ("ding-param1", exchange::<DingParam1>),
    ("ding-param3", exchange::<DingParam3>),
    ("ntru-ees1087ep1", exchange::<Ees1087Ep1>),
    ("ntru-ees1499ep1", exchange::<Ees1499Ep1>),
    ("rainbow1-classic", multivariate::<Rainbow1Classic>),
    ("rainbow256", multivariate::<Rainbow256>),
    ("rainbow31", multivariate::<Rainbow31>),
    ("tts", multivariate::<Tts>),
    ("rainbow2", verdicts::<Rainbow2>),
    ("tts2", verdicts::<Tts2>),
    ("walnut-single-braid", walnut::<SingleBraid>),
    ("walnut-nist1-128", walnut::<Nist128>),
    ("walnut-nist1-256", walnut::<Nist256>),
];

pub fn check() -> Result<()> {
    let hashes =
        STANDARD_HASHES.into_iter().chain([HashFunction::Sha3_256, HashFunction::AsconHash256]);
    let levels =
        || Height::ALL.iter().flat_map(|&h| Width::ALL.iter().map(move |&w| Level::new(h, w)));
    let lms_sets: Vec<_> =
        hashes.flat_map(|hash| levels().map(move |level| (hash, level))).collect();
    let lms_lines = lms_sets.into_par_iter().map(|(function, level)| {
        let name = format!("lms-{function:?}-{:?}-{:?}", level.height, level.width).to_lowercase();
        line(&name, with_hash!(function, |hash| lms(&hash, level)))
    });
    let lines = SETS.par_iter().map(|(name, outputs)| line(name, outputs())).chain(lms_lines);
    let lines: Vec<_> = lines.collect::<Result<_>>()?;

    let (recorded, today) = (
        fs::read_to_string(root().join(PATH)).context(PATH)?,
        build_dir("digests")?.join("digests.txt"),
    );
    fs::write(&today, lines.join("\n") + "\n")?;
    let changed = lines.iter().filter(|line| !recorded.lines().any(|it| it == *line));
    let changed: Vec<_> = changed.filter_map(|line| line.split(' ').next()).collect();
    ensure!(
        changed.is_empty() && recorded.lines().count() == lines.len(),
        "these differ from {PATH}: {}. If that is meant, and the published vectors pass, copy {} there",
        changed.join(", "),
        today.display()
    );
    println!("{} parameter sets give their recorded outputs", lines.len());
    Ok(())
}

fn line(name: &str, outputs: Outputs) -> Result<String> {
    let digests: Vec<_> =
        outputs.context(name.to_owned())?.iter().flat_map(Sha256::digest).collect();
    Ok(format!("{name} {}", hex::encode(&Sha256::digest(digests)[..16])))
}

fn signed(mut key: impl Signer<Error: Send + Sync + 'static>, public: Vec<u8>) -> Outputs {
    Ok(vec![public, sig::sign(&mut key, MESSAGE, Context::EMPTY, 2)?])
}

fn ml_dsa<P: mldsa::ParameterSet>() -> Outputs {
    let key = mldsa::SeedKey::<P>::generate(&mut SeededRng::new(1))?;
    let public = key.public_key().as_bytes().into();
    signed(key, public)
}

fn falcon<P: falcon::ParameterSet>() -> Outputs {
    let mut outputs = crate::bench::falcon::falcon::<P>(1, falcon::Form::Padded)?;
    // Another crate signs, so the verdicts are our part.
    let key = falcon::VerifyingKey::<P>::new(&outputs[0], falcon::Form::Padded)?;
    let verdicts =
        [&outputs[1][..], MESSAGE].map(|message| key.verify(message, &outputs[2]).is_ok().into());
    outputs.push(verdicts.into());
    Ok(outputs)
}

fn ed25519() -> Outputs {
    let key = ed25519::SigningKey::generate(&mut SeededRng::new(1))?;
    let public = key.public_key().into();
    signed(key, public)
}

fn p256() -> Outputs {
    let key = p256::SigningKey::generate(&mut SeededRng::new(1))?;
    let public = key.public_key().into();
    signed(key, public)
}

/// With the answer to an altered reply, which is a secret of its own or a refusal.
fn exchange<K: KeyExchange>() -> Outputs {
    let Exchange::<K> { secret, offer, mut reply, shared } = Exchange::new(1);
    let agreed = K::finish(secret, &reply)?;
    reply[7] ^= 1;
    let altered = K::finish(Exchange::<K>::new(1).secret, &reply);
    let altered = altered.map(|shared| shared.expose().to_vec()).unwrap_or_default();
    Ok(vec![offer, reply, shared.expose().into(), agreed.expose().into(), altered])
}

fn multivariate<P: multivariate::SigningSet>() -> Outputs {
    let keys = KeyPair::seeded::<P>(1)?;
    Ok(vec![keys.sign::<P>(MESSAGE)?, keys.public])
}

/// For the sets that only verify.
fn verdicts<P: multivariate::ParameterSet>() -> Outputs {
    let signer = TriangularKey::new(1);
    let (public, signature) = (signer.public_key(), signer.signature(MESSAGE));
    let key = multivariate::VerifyingKey::<P>::new(&public)?;
    let verdicts =
        [MESSAGE, b"another"].map(|message| key.verify(message, &signature).is_ok().into());
    Ok(vec![signature, verdicts.into()])
}

fn walnut<V: walnut::ParameterSet>() -> Outputs {
    Ok(Signed::seeded::<V>(1).into_fields())
}

/// A taller tree than H5 takes too long, so there it is the last leaf's one-time signature.
fn lms<H: Hash>(hash: &H, level: Level) -> Outputs {
    let (params, seed) = (Params::single(level), SeededRng::new(1).bytes(H::FUNCTION.output_len()));
    let last = params.capacity() - 1;
    if level.height == Height::H5 {
        let mut key = TestKey::from_seed(hash, params, [7; 16], seed);
        return Ok(vec![key.public_key(), key.sign_at(last, MESSAGE)]);
    }
    let leaf =
        hazmat::Leaf { identifier: &[7; 16], seed: &seed, width: level.width, q: last as u32 };
    let mut signature = vec![0; params.signature_len::<H>()];
    hazmat::sign_once(hash, &leaf, None, MESSAGE, &mut signature)?;
    Ok(vec![signature])
}
