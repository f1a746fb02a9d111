//! What a probe has found, as `--json` prints it.

use anyhow::{Error, Result};
use pqmote_tls::{FULL_RECORD_LEN, Negotiated, RECORD_OVERHEAD};
use serde_json::{Value, json};

use crate::args::tls::Probe;
use crate::tls::chain::Path;
use crate::tls::needs::{self, Algorithms, SEND_LEN};
use crate::tls::{Setup, Trust, Visit};

/// For records of 1 KiB.
const SHORT_RECEIVE_LEN: usize = 1024 + RECORD_OVERHEAD;
const DEFAULT_INTERMEDIATES: usize = 3;

pub fn of_failure(error: &Error) -> Value {
    json!({
        "error": error.to_string(),
        "group": null, "suite": null, "alpn": null, "resumed": false, "features": [], "buffers": null,
    })
}

/// Connects again, to resume if that was asked for, and to see whether the server shortens its records.
pub fn gather(args: &Probe, setup: &Setup, first: &Visit, agreed: &Negotiated) -> Result<Value> {
    let (resumed, why_not) = match args.resume.then(|| resume(args, setup, first)).transpose() {
        Ok(resumed) => (resumed, None),
        Err(why) => (None, Some(why)),
    };
    let short = Visit::make(&args.address, setup, SHORT_RECEIVE_LEN, &[], false);
    let shortens =
        short.is_ok_and(|it| it.outcome.is_ok_and(|agreed| agreed.max_fragment_len.is_some()));

    let (path, constructor) = match &setup.trust {
        Trust::Anchors(anchors) => (Path::find(&first.chain, anchors)?, "x509"),
        Trust::Pin { is_raw: true, .. } => (Path::default(), "pinned_with_host"),
        Trust::Pin { .. } => (Path::default(), "pinned_in_certificate"),
    };
    let Algorithms { features, schemes } = Algorithms::new(setup, agreed, &path)?;
    let visits = Vec::from_iter([first].into_iter().chain(&resumed));
    let ticket_len =
        visits.iter().filter_map(|visit| Some(visit.ticket.as_ref().ok()?.len())).max();
    let bytes = |visit: &Visit| json!({ "sent": visit.sent, "received": visit.received });
    let intermediates = first.chain.len() - 1;
    Ok(json!({
        "group": agreed.group.to_string(),
        "suite": agreed.suite.to_string(),
        "signature": agreed.peer_scheme.map(|scheme| scheme.to_string()),
        "alpn": first.alpn,
        "client_was_asked": agreed.client_was_asked,
        "resumed": resumed.is_some(),
        "not_resumed_because": why_not,
        "bytes": { "full": bytes(first), "resumed": resumed.as_ref().map(bytes) },
        "features": features,
        "client": format!("Client<{}, {}>", needs::group(agreed.group).0, needs::suite(agreed.suite).0),
        "config": format!("ClientConfig::{constructor}"),
        "anchors": path.anchors,
        "max_intermediates": (constructor == "x509" && intermediates > DEFAULT_INTERMEDIATES).then_some(intermediates),
        "schemes": schemes,
        "buffers": {
            "receive": if shortens { SHORT_RECEIVE_LEN } else { FULL_RECORD_LEN },
            "send": SEND_LEN,
            "handshake": needs::buffer_len(setup, &visits, false)?,
            "shared": needs::buffer_len(setup, &visits, true)?,
            "ticket": ticket_len.filter(|_| args.resume).map(needs::with_room_to_grow),
        },
    }))
}

/// Or else says why not.
fn resume(args: &Probe, setup: &Setup, first: &Visit) -> Result<Visit, String> {
    let ticket = first.ticket.as_ref().map_err(ToString::to_string)?;
    let second = Visit::make(&args.address, setup, FULL_RECORD_LEN, ticket, true);
    let second = second.map_err(|error| format!("{error:#}"))?;
    match &second.outcome {
        Ok(agreed) if agreed.is_resumed => Ok(second),
        Ok(_) => Err("the server did not take its own ticket".into()),
        Err(failure) => Err(super::explain(args, &second, failure).to_string()),
    }
}
