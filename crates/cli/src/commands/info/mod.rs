//! `pqmote info`. It takes no lock, changes nothing and shows no secret.

mod others;

use std::io::Cursor;
use std::path::Path;

use anyhow::{Result, bail};
use pqmote::hash::HashFunction;
use pqmote::lms::{Form, KEY_RECORD_LEN, Params, RecordError, SignatureInfo};
use serde_json::{Value, json};

use crate::args::Info;
use crate::custody::{Ledger, advice};
use crate::format::encrypted::{self, Protection, Sealed};
use crate::format::private_key::{self, PrivateKey};
use crate::format::{Kind, device, foreign, public_key, secret, signature};
use crate::mcuboot::ImageFile;
use crate::scheme::kem::Recipient;
use crate::scheme::lms::{self, PublicKey, names, with_hash};
use crate::scheme::{self, Scheme};
use crate::storage::read_small;
use crate::suit::EnvelopeFile;
use crate::{input, passphrase, report};

type Facts = Vec<(&'static str, Value)>;

pub fn run(args: &Info) -> Result<()> {
    let facts = match device::Tree::of_file(&args.file) {
        Some(tree) => of_device_tree(&tree, &args.file)?,
        None if Kind::of_file(&args.file) == Some(Kind::Envelope) => {
            of_envelope(&EnvelopeFile::read(&args.file)?)?
        }
        None if Kind::of_file(&args.file) == Some(Kind::McubootImage) => {
            others::of_image(&ImageFile::read(&args.file)?)?
        }
        None if let Some(facts) = others::of_long_file(&args.file)? => facts,
        None => facts(&read_small(&args.file)?, &args.file)?,
    };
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
    if let Some(record) = device::as_record(file) {
        return of_device_record(record, path);
    }
    if let Some(tree) = device::Tree::of(file, file.len() as u64) {
        return of_device_tree(&tree, path);
    }
    let kind = Kind::of(file);
    if kind == Some(Kind::Envelope) {
        return of_envelope(&EnvelopeFile::from_source(
            path,
            Box::new(Cursor::new(file.to_vec())),
        )?);
    }
    if kind == Some(Kind::McubootImage) {
        return others::of_image(&ImageFile::new(path, file.into())?);
    }
    if matches!(kind, Some(Kind::PrivateKey | Kind::CiscoPrivateKey | Kind::DeviceRecord)) {
        return of_secret(file, path);
    }
    if let Ok(key) = public_key::decode_recipient(file) {
        return Ok(of_recipient("public key", &key));
    }
    if let Some(facts) = others::of_small_file(file, path)? {
        return Ok(facts);
    }
    if let Some(other) = foreign::name(file).filter(|_| kind.is_none()) {
        let cause = public_key::decode(file).err().filter(|_| other.contains("X.509"));
        bail!(
            "{} is {other}, which pqmote does not take{}",
            path.display(),
            cause.map(|it| format!(": {it:#}")).unwrap_or_default()
        );
    }
    let unknown = format!("{} is not a key or a signature that pqmote reads", path.display());
    if kind == Some(Kind::Signature) {
        let raw = signature::decode(file)?;
        return signature::describe(&raw)
            .map_or_else(|| Ok(of_stateless_signature(&raw)), |info| of_signature(&info));
    }
    match public_key::decode(file) {
        Ok(scheme::PublicKey::Lms(key)) => of_public_key(&key),
        Ok(scheme::PublicKey::Stateless(scheme, raw)) => {
            let mut facts = of_stateless("public key", scheme, &raw);
            if secret::Findings::of(file).may_be_seed {
                report::warn(format!("{} {}", path.display(), secret::MAY_BE_SEED));
                facts.retain(|(name, _)| *name != "public_key");
            }
            Ok(facts)
        }
        Err(_)
            if signature::decode(file)
                .is_ok_and(|raw| raw.len() > 64 && signature::has_wrong_length(&raw)) =>
        {
            bail!(
                "{unknown}: it starts as an LMS signature, and is cut short or has trailing bytes"
            )
        }
        Err(cause) => bail!("{unknown}: {cause:#}"),
    }
}

fn of_secret(file: &[u8], path: &Path) -> Result<Facts> {
    let is_encrypted = private_key::is_encrypted(file);
    let mut facts = if is_encrypted
        && !passphrase::is_at_hand()
        && (!encrypted::is_encrypted(file) || Sealed::parse(file).is_ok())
    {
        report::note(format!("set {} to see more of this key", passphrase::VARIABLE));
        vec![("kind", json!("private key"))]
    } else {
        match input::open_private_key(file, path, &Protection::NONE)?.0 {
            PrivateKey::Stateless(key) => of_stateless("private key", key.scheme, &key.public),
            PrivateKey::Kem(key) => of_recipient("private key", &key.public),
            PrivateKey::Lms(key) => of_private_key(&key, path)?,
            PrivateKey::UnfinishedLms(secret) => [
                of_scheme("unfinished private key", secret.hash, secret.params.form()),
                of_params(secret.hash, &secret.params)?,
            ]
            .concat(),
        }
    };
    facts.push(("encrypted", json!(is_encrypted)));
    Ok(facts)
}

fn of_stateless(kind: &str, scheme: &'static Scheme, public_key: &[u8]) -> Facts {
    scheme.warn_if_broken();
    let mut facts = vec![
        ("kind", json!(kind)),
        ("algorithm", json!(scheme.name)),
        ("signature_size", json!(scheme.signature_len())),
    ];
    facts.extend(of_key_bytes(public_key));
    facts
}

fn of_recipient(kind: &str, key: &Recipient) -> Facts {
    let mut facts = vec![
        ("kind", json!(kind)),
        ("algorithm", json!(key.kem.name)),
        ("key_id", json!(key.id())),
    ];
    facts.extend(of_key_bytes(&key.raw));
    facts
}

fn of_stateless_signature(raw: &[u8]) -> Facts {
    signature::stateless_schemes(raw).iter().take(1).for_each(|scheme| scheme.warn_if_broken());
    vec![
        ("kind", json!("signature")),
        ("algorithm", json!(signature::name_schemes(raw))),
        ("signature_size", json!(raw.len())),
    ]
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
    Ok(vec![
        ("levels", json!(names::levels(params.levels()))),
        ("capacity", json!(params.capacity())),
        ("signature_size", json!(lms::signature_len(function, params)?)),
    ])
}

fn of_key_bytes(raw: &[u8]) -> [(&'static str, Value); 2] {
    [("public_key_size", json!(raw.len())), ("public_key", json!(hex::encode(raw)))]
}

fn of_private_key(key: &lms::Key, path: &Path) -> Result<Facts> {
    let (secret, share) = (&key.secret, key.share);
    match Ledger::peek(&key.public) {
        Ok(history) => advice::objection(path, share, &history).into_iter().for_each(report::warn),
        Err(error) => report::warn(format!("{error:#}")),
    }
    let mut facts = of_scheme("private key", secret.hash, secret.params.form());
    facts.extend(of_params(secret.hash, &secret.params)?);
    facts.extend(of_key_bytes(key.public.as_bytes()));
    facts.extend([
        ("first_index", json!(share.first)),
        ("next_index", json!(share.next)),
        ("end_index", json!(share.end)),
        ("remaining", json!(share.remaining())),
    ]);
    Ok(facts)
}

fn of_device_record(record: &[u8; KEY_RECORD_LEN], path: &Path) -> Result<Facts> {
    for (function, _) in names::HASHES {
        let loaded = with_hash!(function, |hash| {
            let loaded = pqmote::lms::PrivateKey::from_record(hash, record);
            Ok(loaded.map(|(key, indices)| (*key.params(), indices)))
        });
        let (params, indices) = match loaded {
            Ok(Ok(loaded)) => loaded,
            Err(_) | Ok(Err(RecordError::OtherHash)) => continue,
            Ok(Err(error)) => bail!("{}: {error}", path.display()),
        };
        let mut facts = of_scheme("device key record", function, params.form());
        facts.extend(of_params(function, &params)?);
        facts.extend([("first_index", json!(indices.start)), ("end_index", json!(indices.end))]);
        return Ok(facts);
    }
    bail!("{} is a device's key record, for a hash that this pqmote lacks", path.display())
}

fn of_device_tree(tree: &device::Tree, path: &Path) -> Result<Facts> {
    if tree.version != device::Tree::VERSION {
        bail!("{}: the device's tree has an unknown format version", path.display());
    }
    Ok(vec![
        ("kind", json!("device tree")),
        ("algorithm", json!("lms")),
        ("top_level", json!(names::levels(&[tree.level]))),
        ("uncached_height", json!(tree.uncached_height)),
    ])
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
    facts.extend(of_key_bytes(key.as_bytes()));
    Ok(facts)
}

fn of_signature(info: &SignatureInfo<'_>) -> Result<Facts> {
    let mut facts = of_scheme("signature", info.hash(), info.params().form());
    facts.extend(of_params(info.hash(), &info.params())?);
    facts.push(("index", json!(info.index())));
    facts.push(("leaves", info.levels().iter().map(|level| level.leaf).collect()));
    Ok(facts)
}

/// `suit show` has the rest.
fn of_envelope(file: &EnvelopeFile<'_>) -> Result<Facts> {
    let shown = file.describe()?.1.to_value();
    let mut facts = vec![("kind", json!("envelope"))];
    facts.extend(["sequence_number", "signatures"].map(|name| (name, shown[name].clone())));
    let mut signatures = shown["signatures"].as_array().into_iter().flatten();
    facts.extend(signatures.find_map(|it| it.get("index")).map(|index| ("index", index.clone())));
    Ok(facts)
}
