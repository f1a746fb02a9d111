//! `pqmote tls probe`.

mod findings;
mod text;

use std::path::Path;
use std::time::SystemTime;

use anyhow::{Context, Error, Result, anyhow, bail};
use pqmote_tls::{Alert, CertificateError, FULL_RECORD_LEN, GroupId};
use serde_json::{Value, json};

use crate::args::tls::Probe;
use crate::format::certificates;
use crate::format::private_key::PrivateKey;
use crate::report::{self, Invalid};
use crate::source::Content;
use crate::storage::read_small;
use crate::tls::{Doubt, Failure, OwnIdentity, Setup, Trust, Visit, chain, schemes};

pub fn run(args: &Probe) -> Result<()> {
    let mut setup = set_up(args)?;
    let first = first_visit(args, &mut setup)?;
    let is_raw = matches!(setup.trust, Trust::Pin { is_raw: true, .. });
    let shown =
        Vec::from_iter(first.chain.iter().filter(|_| !is_raw).map(|der| chain::describe(der)));
    let print = |mut found: Value| {
        found["chain"] = json!(shown);
        report::output(if args.json { format!("{found:#}\n") } else { text::of(&found) })
    };
    let agreed = match &first.outcome {
        Ok(agreed) => agreed,
        Err(failure) => {
            let error = explain(args, &first, failure);
            print(findings::of_failure(&error))?;
            return Err(error);
        }
    };
    print(findings::gather(args, &setup, &first, agreed)?)?;
    if matches!(agreed.group, GroupId::X25519 | GroupId::SECP256R1) {
        report::warn(
            "the server chose no post-quantum group, so a quantum computer could read this traffic later",
        );
    }
    match first.doubt {
        Some(Doubt::Closed) => report::warn(
            "the server asked for the client's certificate and then closed the connection, which is how some refuse one",
        ),
        Some(Doubt::Silent) => report::note(
            "the server has neither refused the client's certificate nor sent anything that confirms it",
        ),
        None => {}
    }
    if args.cert.is_some() && !agreed.client_was_asked {
        report::note("the server did not ask for the client's certificate");
    }
    Ok(())
}

/// A pinned key is sought in a certificate, and then as a raw key.
fn first_visit(args: &Probe, setup: &mut Setup) -> Result<Visit> {
    let visit =
        |setup: &Setup| Visit::make(&args.address, setup, FULL_RECORD_LEN, &[], args.resume);
    let first = visit(setup)?;
    let is_turned_away = matches!(first.outcome, Err(Failure::Tls(pqmote_tls::Error::Alert(_))))
        && first.chain.is_empty();
    match &mut setup.trust {
        Trust::Pin { is_raw, .. } if is_turned_away => *is_raw = true,
        _ => return Ok(first),
    }
    Ok(visit(setup).ok().filter(|raw| !raw.chain.is_empty()).unwrap_or(first))
}

fn set_up(args: &Probe) -> Result<Setup> {
    let trust = match (&args.ca, &args.pin) {
        (Some(path), _) => Trust::Anchors(read_certificates(path)?),
        (_, Some(path)) => {
            read_pin(path).with_context(|| format!("cannot pin {}", path.display()))?
        }
        _ => bail!("give --ca or --pin"),
    };
    let identity = match args.cert.as_ref().zip(args.key.as_ref()) {
        None => None,
        Some((chain, source)) => {
            let name = source.name().display();
            let Content::Bytes(file) = source.read()? else {
                bail!("the probe does not sign with a token, as {name} is")
            };
            match source.open(&file)?.0 {
                PrivateKey::Stateless(key) => {
                    Some(OwnIdentity { key, chain: read_certificates(chain)? })
                }
                PrivateKey::Kem(_) => bail!("{name} is a key of ML-KEM, which signs nothing"),
                _ => bail!("{name} is an LMS key, which cannot sign a TLS handshake"),
            }
        }
    };
    let name = args.name.as_ref().unwrap_or(&args.address.host).clone();
    let now = SystemTime::UNIX_EPOCH.elapsed().context("this machine's clock is before 1970")?;
    Ok(Setup { name, trust, identity, protocols: args.alpn.clone(), now })
}

fn read_certificates(path: &Path) -> Result<Vec<Vec<u8>>> {
    certificates::decode(&read_small(path)?)
        .with_context(|| format!("cannot read certificates from {}", path.display()))
}

fn read_pin(path: &Path) -> Result<Trust> {
    let info = certificates::decode_pin(&read_small(path)?)?;
    let row = schemes::row(schemes::algorithm(&info.algorithm, None)?)
        .filter(|row| row.handshake.is_some());
    let row = row.with_context(|| {
        format!("pqmote verifies no handshake with its algorithm, {}", info.algorithm.oid)
    })?;
    Ok(Trust::Pin { row, key: info.subject_public_key.raw_bytes().into(), is_raw: false })
}

/// A server that has said nothing has not been judged.
fn explain(args: &Probe, visit: &Visit, failure: &Failure) -> Error {
    use pqmote_tls::Error::{Alert as Alerted, Certificate, Truncated, UnexpectedMessage};
    let has_shown = !visit.chain.is_empty();
    let cause = match failure {
        Failure::Io(error) => error.to_string(),
        Failure::Tls(Truncated) => "it hung up".into(),
        Failure::Tls(UnexpectedMessage) if !matches!(visit.incoming[..], [20..=23, ..]) => {
            "it does not speak TLS".into()
        }
        Failure::Tls(Alerted(Alert::PROTOCOL_VERSION)) => {
            pqmote_tls::Error::UnsupportedVersion.to_string()
        }
        Failure::Tls(Alerted(Alert::NO_APPLICATION_PROTOCOL)) => {
            "it takes no protocol of --alpn".into()
        }
        Failure::Tls(Alerted(alert)) if has_shown && args.cert.is_none() => {
            format!(
                "it sent the alert {alert}: give the client's certificate with --cert and --key"
            )
        }
        Failure::Tls(Alerted(alert)) if has_shown => {
            format!("it refused the client's certificate, with the alert {alert}")
        }
        Failure::Tls(Alerted(alert)) => {
            format!(
                "it sent the alert {alert}, although every group, suite and scheme of pqmote was offered"
            )
        }
        Failure::Tls(error @ Certificate(CertificateError::WrongName)) => {
            format!("{error}: --name sets the one to expect")
        }
        Failure::Tls(error) => error.to_string(),
    };
    match visit.incoming.is_empty() {
        true => anyhow!("{} did not answer the TLS hello: {cause}", args.address),
        false => Invalid(format!("no connection with {}: {cause}", args.address)).into(),
    }
}
