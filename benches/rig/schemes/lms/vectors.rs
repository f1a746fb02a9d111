//! The LMS vectors: keys and signatures byte for byte where a seed is given, verdicts everywhere.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use pqmote::hash::{Digest, Hash, HashFunction};
use pqmote::lms::{Height, KeyInfo, Level, SignatureInfo, VerifyingKey, Width};
use pqmote::sig::Verifier;
use pqmote_lms::hazmat;
use pqmote_testkit::lms::TestKey;
use pqmote_testkit::vectors::lms::{self, Case, SecretKey, Signed};
use pqmote_testkit::with_hash;
use rayon::prelude::*;

use pqmote_checks::vectors::{Effort, Tally, each_file};

/// Chooses the cases whose whole tree is built.
struct Plan {
    effort: Effort,
    /// Those that were only for their key.
    built: Vec<(HashFunction, Height, Width)>,
}

impl Plan {
    fn builds_tree(&mut self, case: &Case) -> bool {
        let Some(SecretKey { hash, params, .. }) = case.secret else { return false };
        let Level { height, width } = params.levels()[0];
        let mut alike = self.built.iter().filter(|it| (it.0, it.1) == (hash, height));
        let builds = match (self.effort, height) {
            (Effort::Slow, _) => return true,
            _ if !case.signatures.is_empty() => return height.get() <= 10,
            (_, Height::H5) | (Effort::Usual, Height::H10) => true,
            (Effort::Brief, Height::H10) => !alike.any(|it| it.2 == width),
            (Effort::Usual, Height::H15) => {
                matches!(width, Width::W1 | Width::W2) && alike.next().is_none()
            }
            _ => false,
        };
        self.built.extend(builds.then_some((hash, height, width)));
        builds
    }
}

pub fn run(folder: &Path, effort: Effort) -> Result<Tally> {
    let mut plan = Plan { effort, built: Vec::new() };
    let tally = each_file(folder, |path, file| {
        let tally = match lms::read(path) {
            Err(error) => Tally::of(file, Err(error)),
            Ok(None) => {
                println!("{file}: not a known layout, left out");
                return Ok(None);
            }
            Ok(Some(cases)) => {
                let planned: Vec<_> =
                    cases.iter().map(|case| (case, plan.builds_tree(case))).collect();
                let named = |(case, builds): (&Case, bool)| {
                    run_case(&format!("{file}, {}", case.name), case, builds)
                };
                planned.into_par_iter().with_max_len(1).map(named).sum()
            }
        };
        Ok(Some(tally))
    })?;
    Ok([tally, crate::suit::cose::run(folder)?].into_iter().sum())
}

fn run_case(name: &str, case: &Case, builds_tree: bool) -> Tally {
    match &case.secret {
        Some(secret) => {
            with_hash!(secret.hash, |hash| run_seeded(hash, name, case, secret, builds_tree))
        }
        None => case.signatures.iter().map(|signed| Tally::of(name, verdict(case, signed))).sum(),
    }
}

fn run_seeded(
    hash: impl Hash,
    name: &str,
    case: &Case,
    secret: &SecretKey,
    builds_tree: bool,
) -> Tally {
    let seed_fits = secret.seed.len() == secret.hash.output_len();
    if !seed_fits {
        return Tally::of(name, Err(anyhow::anyhow!("the seed has {} bytes", secret.seed.len())));
    }
    let mut key = builds_tree
        .then(|| TestKey::from_seed(&hash, secret.params, secret.identifier, secret.seed.clone()));
    let key_matches = key.as_mut().map(|key| key.public_key() == case.public_key);
    let check_key = || {
        ensure!(key_matches != Some(false), "the public key differs");
        Ok(())
    };
    if case.signatures.is_empty() {
        return if builds_tree { Tally::of(name, check_key()) } else { Tally::SKIPPED };
    }

    let mut check = |signed: &Signed| {
        check_key()?;
        if signed.valid {
            sign_again(&hash, key.as_mut(), case, secret, signed)?;
        }
        verdict(case, signed)
    };
    case.signatures.iter().map(|signed| Tally::of(name, check(signed))).sum()
}

/// Compares the whole signature where that is possible, and else its one-time part.
fn sign_again<H: Hash>(
    hash: &H,
    key: Option<&mut TestKey<&H>>,
    case: &Case,
    secret: &SecretKey,
    signed: &Signed,
) -> Result<()> {
    let (level, expected) = (
        secret.params.levels()[0],
        SignatureInfo::parse(&signed.signature, case.form)?.levels()[0],
    );
    let q = signed.leaf.unwrap_or(expected.leaf);
    ensure!(u64::from(q) < secret.params.capacity(), "leaf {q} is not in the tree");
    if let (Some(key), None) = (key, &signed.randomiser) {
        ensure!(
            key.sign_at(q.into(), &signed.message) == signed.signature,
            "the signature differs"
        );
        return Ok(());
    }

    let randomiser = signed.randomiser.as_ref().map(|given| {
        let mut randomiser = Digest::default();
        randomiser.iter_mut().zip(given).for_each(|(to, from)| *to = *from);
        randomiser
    });
    let leaf =
        hazmat::Leaf { identifier: &secret.identifier, seed: &secret.seed, width: level.width, q };
    let mut out = vec![0; secret.params.signature_len::<H>()];
    let ours = hazmat::sign_once(hash, &leaf, randomiser, &signed.message, &mut out)?;
    ensure!(expected.signature.starts_with(ours), "the one-time signature differs");
    Ok(())
}

fn verdict(case: &Case, signed: &Signed) -> Result<()> {
    let verdict =
        KeyInfo::parse(&case.public_key, case.form).map_err(Into::into).and_then(|info| {
            with_hash!(info.hash, |hash| {
                VerifyingKey::new(hash, &case.public_key, case.form)?
                    .verify(&signed.message, &signed.signature)
            })
        });
    if signed.valid {
        return verdict.context("a valid signature was refused");
    }
    ensure!(verdict.is_err(), "an invalid signature was accepted");
    Ok(())
}
