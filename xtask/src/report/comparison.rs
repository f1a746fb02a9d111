//! Our figures beside those of the Rust peers.

use anyhow::{Context, Result};

use super::page;
use super::plot::{self, Group, Row, Scale};
use pqmote_checks::bench::{Comparison, Peer, Record};
use pqmote_checks::text::{grouped, table};
use pqmote_schemes::REGISTRY;

const BOARD: &str = "qemu-m4";

/// The crate's name, and the version that the firmware is built with.
fn release(peer: &Peer) -> Result<String> {
    let (lock, package) = (page::read("benches/rig/programs/Cargo.lock")?, peer.package);
    let rest = lock.split_once(&format!("name = \"{package}\"\nversion = \""));
    let version = rest.and_then(|(_, rest)| rest.split('"').next());
    Ok(format!("{package} {}", version.with_context(|| format!("{package} is not locked"))?))
}

pub fn versions() -> Result<String> {
    let peers =
        REGISTRY.comparisons().flat_map(|it| it.peers.iter().map(move |peer| (it.ours, peer)));
    let rows =
        peers.map(|(ours, peer)| Ok(vec![peer.case.name.into(), release(peer)?, ours.into()]));
    Ok(table(&["Case", "Crate", "On the inputs of"], 3, rows.collect::<Result<Vec<_>>>()?))
}

pub fn headline(record: &Record) -> Result<String> {
    let mut cases = Vec::from_iter(REGISTRY.comparisons().map(|it| (it.title, it.ours, "fast")));
    cases.insert(1, ("the same, `small` profile", cases[0].1, "small"));
    let suit = ("SUIT envelope and 50,000 B image, LMS", "suit-verify-lms-50k", "fast");
    let tls = "TLS 1.3 client with all its RAM: one ML-DSA-44 certificate, and none of its own";
    let mutual = "the same, with its own certificate and a server's chain of three";
    cases.extend([
        suit,
        ("A hardened boot loader and 16 KB image, LMS", "boot-lms", "small"),
        (tls, "tls-client-handshake", "fast"),
        (mutual, "tls-client-mutual-chain", "fast"),
    ]);
    let row = |(title, case, profile): (&str, _, _)| {
        let values = record.values(case, profile, BOARD)?;
        let [cycles, count, stack, flash] =
            [values.cycles()?, values.count, values.stack, values.flash].map(grouped);
        Ok(vec![title.into(), cycles, count, stack + " B", flash + " B"])
    };
    let rows: Result<Vec<_>> = cases.into_iter().map(row).collect();
    Ok(table(&["Cortex-M4", "Modelled cycles", "Instructions", "Stack", "Flash"], 1, rows?))
}

pub fn plot(record: &Record) -> Result<String> {
    let row = |name: String, case, stands_out| {
        let label = format!("{name} (O{})", REGISTRY.case(case)?.opt.name());
        let values = record.values(case, "fast", BOARD)?;
        Ok(Row { label, values: [values.cycles()?, values.stack, values.flash], stands_out })
    };
    let group = |comparison: &Comparison| {
        let peers = comparison.peers.iter().map(|peer| row(release(peer)?, peer.case.name, false));
        let rows = [row("pqmote".into(), comparison.ours, true)].into_iter().chain(peers);
        Ok(Group { title: comparison.title.into(), rows: rows.collect::<Result<_>>()? })
    };
    Ok(plot::bars(
        "pqmote and other Rust crates on an emulated Cortex-M4; shorter is better",
        ["Modelled cycles", "Stack, bytes", "Flash, bytes"],
        &REGISTRY.comparisons().map(group).collect::<Result<Vec<_>>>()?,
        Scale::PerPanel,
    ))
}
