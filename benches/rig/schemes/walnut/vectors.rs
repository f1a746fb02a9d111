//! The WalnutDSA vectors: E-Multiplication, the encoder, rewriting, keys and signatures.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use pqmote::braid::emul::{Matrix, State, TValues};
use pqmote::braid::field::{Field, Gf32, Gf256};
use pqmote::braid::group::{Letter, NormalForm, PackedWord, Permutation, Word};
use pqmote::braid::walnut::{
    self, MAX_SIGNATURE_LEN, Nist128, Nist256, Nist256Workspace, ParameterSet, PrivateKey, STRANDS,
    SigningKey, SingleBraid, VerifyingKey,
};
use pqmote::sig::Verifier;
use pqmote_testkit::SeededRng;
use pqmote_testkit::vectors::cases;
use pqmote_testkit::vectors::walnut::{EmulCase, EncodeCase, RewriteCase, SignatureCase};
use serde::de::DeserializeOwned;

use pqmote_checks::vectors::{Effort, Tally, each_file_ending, tally_numbered};

/// The most that a packed word can count.
const MAX_LETTERS: usize = u16::MAX as usize;

type LongWord = Word<STRANDS, MAX_LETTERS>;

pub fn run(folder: &Path, _: Effort) -> Result<Tally> {
    each_file_ending("json", folder, |path, file| {
        Ok(match path.file_name().unwrap_or_default().to_string_lossy() {
            name if name.starts_with("emul") => each(path, file, emul),
            name if name.starts_with("encode") => each(path, file, encode),
            name if name.starts_with("rewrite") => each(path, file, rewrite),
            name if name.starts_with("single_braid") => each(path, file, single_braid),
            name if name.starts_with("nist1_128") => each(path, file, signed::<Nist128>),
            name if name.starts_with("nist1_256") => each(path, file, signed::<Nist256>),
            _ => Tally::SKIPPED,
        })
    })
}

fn each<Case: DeserializeOwned>(path: &Path, file: &str, check: fn(&Case) -> Result<()>) -> Tally {
    tally_numbered(file, cases::read(path), |name, case| Tally::of(name, check(case)))
}

fn letters(packed: &[u8]) -> Result<impl Iterator<Item = Letter<STRANDS>>> {
    Ok(PackedWord::parse(packed, MAX_LETTERS)?.letters())
}

fn elements<F: Field, const N: usize>(bytes: &[u8]) -> Result<[F; N]> {
    let elements: Option<Vec<_>> = bytes.iter().map(|byte| F::new(*byte)).collect();
    Ok(elements.context("an element is outside the field")?[..].try_into()?)
}

fn t_values<F: Field>(bytes: &[u8]) -> Result<TValues<F, STRANDS>> {
    TValues::new(elements(bytes)?).context("a T-value is zero")
}

fn state<F: Field>(matrix: &[u8], labels: &[u8]) -> Result<State<F, STRANDS>> {
    let matrix: [F; STRANDS * STRANDS] = elements(matrix)?;
    Ok(State {
        matrix: Matrix::from_fn(|row, column| matrix[row * STRANDS + column]),
        permutation: Permutation::new(labels.try_into()?).context("not a permutation")?,
    })
}

fn emul(case: &EmulCase) -> Result<()> {
    fn over<F: Field>(case: &EmulCase) -> Result<()> {
        let mut result = state::<F>(&case.m_in, &case.p_in)?;
        result.e_multiply(&t_values(&case.t)?, letters(&case.braid)?);
        ensure!(result == state(&case.m_out, &case.p_out)?, "another matrix or permutation");
        Ok(())
    }

    match case.q {
        32 => over::<Gf32>(case),
        256 => over::<Gf256>(case),
        q => bail!("there is no field of {q} elements here"),
    }
}

fn encode(case: &EncodeCase) -> Result<()> {
    ensure!(walnut::encode(&case.digest).eq(letters(&case.braid)?), "another encoding");
    Ok(())
}

fn rewrite(case: &RewriteCase) -> Result<()> {
    let mut buffer = vec![0; PackedWord::<STRANDS>::encoded_len(MAX_LETTERS)];
    let mut compare = |word: &LongWord, expected: &[u8], name: &str| {
        ensure!(PackedWord::encode(word, &mut buffer)? == expected, "`{name}` differs");
        Ok(())
    };
    let given = LongWord::from_letters(letters(&case.braid)?)?;

    let mut word = given.clone();
    word.reduce_freely();
    compare(&word, &case.free, "free")?;

    word = given.clone();
    word.reduce_handles()?;
    compare(&word, &case.dehornoy, "dehornoy")?;

    word = LongWord::from_letters(NormalForm::<STRANDS, 16_384>::of(given.letters())?.letters())?;
    compare(&word, &case.bkl, "bkl")?;

    word.reduce_freely();
    word.reduce_handles()?;
    compare(&word, &case.bkl_free_dehornoy, "bkl_free_dehornoy")
}

fn single_braid(case: &SignatureCase) -> Result<()> {
    if let (Some(t), Some(matrix), Some(perm)) = (&case.t, &case.matrix, &case.perm) {
        let computed = State::<Gf32, STRANDS>::of(&t_values(t)?, letters(&case.sk)?);
        ensure!(computed == state(matrix, perm)?, "the secret gives another matrix or permutation");
    }
    signed::<SingleBraid>(case)
}

/// Signing is randomised, so the key's own signature can only be verified, not compared.
fn signed<V: ParameterSet>(case: &SignatureCase) -> Result<()> {
    let public = VerifyingKey::<V>::new(&case.pk)?;
    let digest = match (&case.msg, &case.digest) {
        (Some(message), _) => {
            public.verify(message, &case.sig)?;
            V::digest(message)
        }
        (None, Some(digest)) => {
            digest[..].try_into().ok().context("the digest's length is wrong")?
        }
        (None, None) => bail!("there is neither a message nor a digest"),
    };
    public.verify_digest(&digest, &case.sig)?;
    for reject in &case.rejects {
        ensure!(public.verify(&reject.msg, &reject.sig).is_err(), "accepted: {}", reject.why);
    }

    let private = PrivateKey::from_braids(&case.sk, &public)?;
    let (mut workspace, mut buffer) = (Nist256Workspace::new(), [0; MAX_SIGNATURE_LEN]);
    let mut signer = SigningKey::new(&private, &mut workspace);
    let ours = signer.sign_digest(&digest, &mut SeededRng::new(1), &mut buffer)?;
    public.verify_digest(&digest, ours).context("our own signature")
}
