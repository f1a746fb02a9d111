//! What a probe has found, for a reader.

use serde_json::Value;

pub fn of(found: &Value) -> String {
    let mut lines = chain(&found["chain"]);
    if found["error"].is_null() {
        lines.extend(agreed(found).into_iter().chain(needs(found)));
    }
    lines.into_iter().map(|line| line + "\n").collect()
}

fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(all) => Vec::from_iter(all.iter().map(plain)).join(", "),
        Value::Null => "none".into(),
        other => other.to_string(),
    }
}

fn row(label: &str, value: impl AsRef<str>) -> String {
    format!("  {label:<13}{}", value.as_ref())
}

fn chain(chain: &Value) -> Vec<String> {
    let mut lines = Vec::new();
    for (index, it) in chain.as_array().into_iter().flatten().enumerate() {
        let [subject, issuer, key, start, end, len] =
            ["subject", "issuer", "key", "not_before", "not_after", "bytes"]
                .map(|field| plain(&it[field]));
        lines.extend((index == 0).then(|| "The server's chain".into()));
        match it["subject"].is_null() {
            true => lines.push(format!("  {index}  {len} bytes that are no certificate")),
            false => lines.extend([
                format!("  {index}  {subject}, issued by {issuer}"),
                format!("     {key} key, {len} bytes, valid from {start} to {end}"),
            ]),
        }
    }
    lines
}

fn agreed(found: &Value) -> Vec<String> {
    let mut lines = vec!["Agreed".into()];
    lines.extend(
        ["group", "suite", "signature", "alpn"].map(|field| row(field, plain(&found[field]))),
    );
    let bytes = |it: &Value| format!("{} bytes sent, {} received", it["sent"], it["received"]);
    lines.push(row("handshake", bytes(&found["bytes"]["full"])));
    lines.extend(
        found["bytes"]["resumed"]
            .is_object()
            .then(|| row("resumed", bytes(&found["bytes"]["resumed"]))),
    );
    lines.extend(
        found["not_resumed_because"].as_str().map(|why| row("resumed", format!("no: {why}"))),
    );
    lines
}

fn needs(found: &Value) -> Vec<String> {
    let mut lines = vec!["Firmware needs".into()];
    let present = |field: &&str| {
        found[field].as_array().map_or(!found[field].is_null(), |all| !all.is_empty())
    };
    let fields = ["features", "client", "config", "anchors", "schemes"].into_iter().filter(present);
    lines.extend(fields.map(|field| row(field, plain(&found[field]))));
    lines.extend(
        found["max_intermediates"]
            .as_u64()
            .map(|count| row("", format!("with_max_intermediates({count})"))),
    );
    let [receive, send, handshake, shared, ticket] =
        ["receive", "send", "handshake", "shared", "ticket"].map(|field| &found["buffers"][field]);
    lines.push(row("buffers", format!("receive {receive}, send {send}, handshake {handshake}")));
    lines.push(row("or shared", format!("receive {shared}, send {send}")));
    lines.extend(ticket.as_u64().map(|len| row("ticket", len.to_string())));
    lines
}
