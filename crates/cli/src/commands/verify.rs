//! `pqmote verify`.

use std::path::Path;

use anyhow::Result;
use pqmote::lms::Form;
use pqmote::sig::{Context, VerifyError};

use crate::args::Verify;
use crate::format::{Kind, signature};
use crate::input;
use crate::message::Message;
use crate::report::{self, Invalid};
use crate::scheme::lms::names;
use crate::scheme::{Algorithm, PublicKey};
use crate::storage::{TooLarge, read_small, with_suffix};

pub fn run(args: &Verify) -> Result<()> {
    let context = args.context.bytes()?;
    let signature_path = args.sig.clone().unwrap_or_else(|| with_suffix(&args.file, ".sig"));
    let key = input::read_public_key_of(args.alg, &args.public_key).map_err(|error| {
        let error = Kind::PublicKey.hint_at_swap(error, &args.file);
        Kind::PublicKey.hint_at_swap(error, &signature_path)
    })?;
    key.check_algorithm(args.alg, &args.public_key)?;
    let context = key.algorithm().context(&context)?;

    let mut message = Message::open(&args.file)?;
    judge(&key, &mut message, &signature_path, context)
        .map_err(|error| Kind::Signature.hint_at_swap(error, &args.file))?;
    report::done(format!("{}: the signature is valid.", args.file.display()));
    Ok(())
}

fn judge(key: &PublicKey, message: &mut Message, path: &Path, context: Context<'_>) -> Result<()> {
    let invalid =
        |cause: String| Invalid(format!("{} is not a valid signature: {cause}", path.display()));
    let file = match read_small(path) {
        Err(error) if error.is::<TooLarge>() => return Err(invalid(TooLarge.to_string()).into()),
        other => other?,
    };
    let malformed =
        |cause| Kind::Signature.mistaken_for(&file, path).map_or_else(|| invalid(cause), Invalid);
    let raw = signature::decode(&file).map_err(|error| malformed(format!("{error:#}")))?;
    let converted = key.converted(&raw);
    key.verify(message, converted.as_ref().unwrap_or(&raw), context)?.map_err(
        |error| match error {
            VerifyError::Malformed(cause) => malformed(match misfit(key, &raw) {
                Some(why) => format!("{why} ({cause})"),
                None => cause.to_string(),
            }),
            _ if context == Context::EMPTY => {
                invalid("it does not match the file and the key".into())
            }
            _ => invalid("it does not match the file, the key and the context".into()),
        },
    )?;
    if converted.is_some() {
        let form = if key.algorithm() == Algorithm::Lms {
            "in its key's form, HSS or bare"
        } else {
            "as r and s in 64 bytes, not in DER"
        };
        report::note(format!("a device takes this signature only {form}"));
    }
    Ok(())
}

/// Why a well-formed signature cannot be this key's.
fn misfit(key: &PublicKey, raw: &[u8]) -> Option<String> {
    let (PublicKey::Lms(key), Some(info)) = (key, signature::describe(raw)) else {
        let ours = key.algorithm().name();
        let theirs = signature::name_schemes(raw).filter(|names| !names.contains(ours))?;
        return Some(format!("it looks like one of {theirs}, and the key is of {ours}"));
    };
    Some(match (info.params().form(), key.form) {
        (Form::Bare, Form::Hss) if key.info.level_count > 1 => {
            "it is a bare LMS signature, and the key is an HSS key of several levels".into()
        }
        (Form::Hss, Form::Bare) if info.levels().len() > 1 => {
            "it is an HSS signature of several levels, and the key is a bare LMS key".into()
        }
        _ => format!(
            "it is from a key with other parameters (`{}`)",
            names::options(info.hash(), &info.params())
        ),
    })
}
