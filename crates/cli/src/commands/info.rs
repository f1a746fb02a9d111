//! `pqmote info`. It takes no lock, changes nothing and shows no secret.

use std::path::Path;

use anyhow::{Result, anyhow, bail};
use pqmote::hash::{Hash, HashFunction};
use pqmote::lms::{Form, Params, SignatureInfo};
use serde_json::{Value, json};

use crate::args::Info;
use crate::input::{self, Kind, private_key, public_key, signature};
use crate::lms::{self, Ledger, PublicKey, names, with_hash};
use crate::report;

type Facts = Vec<(&'static str, Value)>;

pub fn run(args: &Info) -> Result<()> {
    let facts = facts(&input::read_small(&args.file)?, &args.file)?;
    report::output(if args.json {
        let object = facts.into_iter().map(|(name, value)| (name.into(), value)).collect();
        format!("{:#}\n", Value::Object(object))
    } else {
        let line = |(name, value): &(&str, Value)| {
            let text = value.as_str().map_or_else(|| value.to_string(), String::from);
            format!("{:<18}{text}\n", format!("{name}:"))
        };
        facts.iter().map(line).collect()
    })
}

fn facts(file: &[u8], path: &Path) -> Result<Facts> {
    if matches!(Kind::of(file), Some(Kind::PrivateKey | Kind::CiscoPrivateKey)) {
        return of_private_key(&private_key::decode(file, path)?.into_lms(path)?, path);
    }
    let as_key = match public_key::decode(file) {
        Ok(key) => return of_public_key(&key),
        Err(error) => error,
    };
    let unknown = format!("{} is damaged, or is not a key or a signature", path.display());
    let raw = signature::decode(file).map_err(|error| anyhow!("{unknown}: {error:#}"))?;
    match (signature::describe(&raw), SignatureInfo::parse(&raw, Form::Hss)) {
        (Some(info), _) | (_, Ok(info)) => of_signature(&info),
        (None, Err(cause)) => {
            bail!("{unknown}. As a public key, {as_key:#}; as a signature, {cause}")
        }
    }
}

fn of_scheme(kind: &str, hash: HashFunction, form: Form) -> Facts {
    names::warn_if_non_standard(hash);
    vec![
        ("kind", json!(kind)),
        ("algorithm", json!("lms")),
        ("hash", json!(names::hash(hash))),
        ("form", json!(names::form(form))),
    ]
}

fn of_params(function: HashFunction, params: &Params) -> Result<Facts> {
    fn signature_len<H: Hash>(_: H, params: &Params) -> usize {
        params.signature_len::<H>()
    }
    Ok(vec![
        ("levels", json!(names::levels(params.levels()))),
        ("capacity", json!(params.capacity())),
        ("signature_bytes", json!(with_hash!(function, |hash| Ok(signature_len(hash, params)))?)),
    ])
}

fn of_key_bytes(key: &PublicKey) -> [(&'static str, Value); 2] {
    let raw = key.as_bytes();
    [("public_key_bytes", json!(raw.len())), ("public_key", json!(hex::encode(raw)))]
}

fn of_private_key(key: &lms::Key, path: &Path) -> Result<Facts> {
    let (secret, share) = (&key.secret, key.share);
    match Ledger::peek(&key.public) {
        Ok(history) => {
            lms::outdated(path, share, history.correct(share)).into_iter().for_each(report::warn)
        }
        Err(error) => report::warn(format!("{error:#}")),
    }
    let mut facts = of_scheme("private key", secret.hash, secret.params.form());
    facts.extend(of_params(secret.hash, &secret.params)?);
    facts.extend(of_key_bytes(&key.public));
    facts.extend([
        ("first_index", json!(share.first)),
        ("next_index", json!(share.next)),
        ("end_index", json!(share.end)),
        ("remaining", json!(share.remaining())),
    ]);
    Ok(facts)
}

fn of_public_key(key: &PublicKey) -> Result<Facts> {
    let (info, mut facts) = (key.info, of_scheme("public key", key.info.hash, key.form));
    facts.push(("level_count", json!(info.level_count)));
    facts.push(("top_level", json!(names::levels(&[info.top]))));
    // A public key says nothing of the levels below its top.
    if info.level_count == 1 {
        let shape = if key.form == Form::Bare { Params::bare } else { Params::single };
        facts.extend(of_params(info.hash, &shape(info.top))?);
    }
    facts.extend(of_key_bytes(key));
    Ok(facts)
}

fn of_signature(info: &SignatureInfo<'_>) -> Result<Facts> {
    let mut facts = of_scheme("signature", info.hash(), info.params().form());
    facts.extend(of_params(info.hash(), &info.params())?);
    facts.push(("index", json!(info.index())));
    facts.push(("leaves", info.levels().iter().map(|level| level.leaf).collect()));
    Ok(facts)
}
