//! Whole exchanges, with and without a retry.

use std::sync::LazyLock;

use anyhow::{Result, ensure};
use pqmote_testkit::tls::*;
use pqmote_testkit::x509::{Template, Usage};
use pqmote_tls::Status;

use super::{ONLY_A_LEAF, STREAMS};

/// What the side under test shows.
pub static OWN_CERTIFICATE: LazyLock<Vec<u8>> =
    LazyLock::new(|| issue(party(HOST, Usage::Any), &party("CA", Usage::Ca)));

/// What the client (0) or the server (1) sends.
pub fn exchanges(sender: usize) -> Vec<Vec<u8>> {
    let all = (0..=X509 | MUTUAL | SMALL_BUFFERS)
        .chain([
            STREAMS,
            OTHER_TRUST,
            OTHER_TRUST | X509,
            SHARED | X509 | MUTUAL,
            SHARED | SMALL_BUFFERS | MUTUAL,
        ])
        .flat_map(|it| [(it, false), (it, true)]);
    all.map(|(settings, retries)| record(settings, retries).expect("it works")[sender].clone())
        .collect()
}

/// A server that gives a ticket, and then takes it. Since every digest is the same, its second
/// flight can be that for an external key.
pub fn resumption() -> Vec<u8> {
    let [[_, full], [_, mut resumed]] =
        [X509, OTHER_TRUST].map(|settings| record(settings, false).expect("it works"));
    let protected =
        |content: &[u8]| [&[23, 3, 3, 0, content.len() as u8 + 16], content, &[0; 16]].concat();
    let ticket = protected(b"\x04\0\0\x0F\0\0\0\x09age.\x01n\0\x01t\0\0\x16");
    let (open, close_notify) = full.split_at(full.len() - protected(&[1, 0, 21]).len());
    resumed.drain(..3 + usize::from(resumed[2]));
    [open, &ticket, close_notify, &resumed].concat()
}

fn party(subject: &str, usage: Usage) -> Template<'_> {
    Template { subject, usage, algorithm: ALGORITHM, key: b"key" }
}

fn issue(subject: Template<'_>, issuer: &Template<'_>) -> Vec<u8> {
    subject.sign(issuer, |_| vec![0])
}

pub fn leaves() -> Vec<Vec<u8>> {
    let ca = party("CA", Usage::Ca);
    let anchor = issue(ca, &ca);
    let front = [X509 | ONLY_A_LEAF, 255, anchor.len() as u8];
    let seed = |usage| [&front[..], &anchor, &issue(party(HOST, usage), &ca)].concat();
    [Usage::Server, Usage::KeyUsage(0x80), Usage::KeyUsage(0x20)].map(seed).into()
}

/// What the client and the server send, each after the set-up.
fn record(settings: u8, retries: bool) -> Result<[Vec<u8>; 2]> {
    let (ca, issuer) = (party("CA", Usage::Ca), party("Issuer", Usage::Ca));
    let (anchor, intermediate) = (issue(ca, &ca), issue(issuer, &ca));
    let leaves =
        [Usage::Client, Usage::KeyUsage(0x80)].map(|usage| issue(party(HOST, usage), &issuer));
    let chains = leaves.each_ref().map(|leaf| [&leaf[..], &intermediate]);

    let front = [&[settings, 255, anchor.len().try_into()?], &anchor[..]].concat();
    let (setup, ..) = Setup::split(&front).expect("it is whole");
    let ([client_key, server_key], [ours, theirs]) =
        (&mut [ToyKey, ToyKey], &mut [setup.memory(), setup.memory()]);
    let client = &mut setup.client(client_key, &chains[0], &mut [], ours);
    let server = &mut setup.server(server_key, &chains[1], theirs);

    let (mut up, mut down) = (front.clone(), front.clone());
    // Small buffers would cut the list that is edited here.
    if retries && settings & SMALL_BUFFERS == 0 {
        // The server's first group vanishes from the list in the hello, and again in the second.
        // No Finished notices, since every digest is the same.
        for _ in 0..2 {
            let mut hello = Vec::new();
            while let bytes @ [_, ..] = client.outgoing() {
                let len = bytes.len();
                hello.extend(bytes);
                client.sent(len);
            }
            hide_first_group(&mut hello);
            ensure!(server.receive(&hello)? == hello.len(), "the hello was cut");
            up.extend(hello);
            carry(server, client, &mut down)?;
        }
    }
    for round in 0..6 {
        carry(client, server, &mut up)?;
        carry(server, client, &mut down)?;
        match round {
            1 | 3 => _ = (client.write(b"request")?, server.write(b"reply")?),
            2 => client.update_keys().and(server.update_keys())?,
            4 => {
                client.close();
                server.close();
            }
            _ => {}
        }
    }
    ensure!([client.status(), server.status()] == [Ok(Status::PeerClosed); 2], "no clean end");
    Ok([up, down])
}

/// The list is the last place where the second group comes right after the first.
fn hide_first_group(hello: &mut [u8]) {
    if let Some(at) = hello.windows(4).rposition(|bytes| bytes == [0xFE, 0, 0xFE, 1]) {
        hello[at + 1] = 0xFF;
    }
}
