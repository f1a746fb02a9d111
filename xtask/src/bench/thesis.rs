//! TLS with the suites of the 2016 thesis, beside X25519 with P-256.
//!
//! The host records a handshake, and the chip repeats one side of it byte for byte. The firmware is
//! slow to build, so CI runs only the host's handshakes, when it checks the report.

use anyhow::{Result, ensure};
use pqmote::multivariate::{Rainbow31, Tts};
use pqmote::sig::p256;
use pqmote::tls::Status;
use pqmote_testkit::{ReplayRng, SeededRng};
use pqmote_thesis::{Side, Suite};

use super::cases::{Case, Samples};
use super::multivariate::KeyPair;
use super::{Figures, Values, grouped};
use crate::firmware::{OptLevel, Sample};
use crate::report::page;

const BOARD: &str = "qemu-m4";
const CLIENT: usize = 0;
const SERVER: usize = 1;

/// In the order of [`Suite::ALL`].
const TITLES: [&str; 5] =
    ["X25519, P-256", "`param1`, TTS", "`param1`, Rainbow", "`param3`, TTS", "`param3`, Rainbow"];

macro_rules! cases {
    ($($name:literal: $suite:ident),*) => {
        &[$(
            side::<{ Suite::$suite as usize }, CLIENT>(concat!("thesis-", $name, "-client")),
            side::<{ Suite::$suite as usize }, SERVER>(concat!("thesis-", $name, "-server")),
        )*]
    };
}

pub const CASES: &[Case] = cases! {
    "x25519-p256": X25519P256,
    "param1-tts": Param1Tts,
    "param1-rainbow": Param1Rainbow,
    "param3-tts": Param3Tts,
    "param3-rainbow": Param3Rainbow
};

const fn side<const SUITE: usize, const ROLE: usize>(name: &'static str) -> Case {
    let inputs = || Ok(Samples::mean_of(vec![recorded(Suite::ALL[SUITE])?[ROLE].clone()]));
    let (program, opt) = ("thesis-tls", OptLevel::Speed);
    Case { name, profile: "fast", program, opt, inputs, boards: &[], budgets: &[] }
}

/// The server's private and public key.
fn keys(suite: Suite) -> Result<[Vec<u8>; 2]> {
    let KeyPair { private, public, .. } = match suite {
        Suite::X25519P256 => {
            let private = SeededRng::new(0).bytes(p256::PRIVATE_KEY_LEN);
            let public = p256::SigningKey::from_bytes(&private)?.public_key();
            return Ok([private, public.into()]);
        }
        Suite::Param1Tts | Suite::Param3Tts => KeyPair::seeded::<Tts>(0)?,
        Suite::Param1Rainbow | Suite::Param3Rainbow => KeyPair::seeded::<Rainbow31>(0)?,
    };
    Ok([private, public])
}

/// Each side's sample, in the order of the fields that `benches/rig/firmware/src/bin/thesis-tls.rs` reads.
fn recorded(suite: Suite) -> Result<[Sample; 2]> {
    let ([private, public], random) = (keys(suite)?, [1, 2].map(|n| SeededRng::new(n).bytes(32)));
    // A side that is played again with more input sends the same bytes, and then more.
    let (mut sent, mut status) = ([vec![], vec![]], [Status::Handshaking; 2]);
    for role in [CLIENT, SERVER, CLIENT, SERVER] {
        let mut bytes = Vec::new();
        let side = Side {
            public_key: &public,
            rng: ReplayRng(&random[role]),
            received: &sent[1 - role],
            send: &mut |more| bytes.extend(more),
        };
        status[role] =
            if role == CLIENT { side.client(suite) } else { side.server(suite, &private)? }?;
        sent[role] = bytes;
    }
    ensure!(status == [Status::Open; 2], "the handshake ended in {status:?}");

    Ok([(CLIENT, b'C', &[][..]), (SERVER, b'S', &private)].map(|(role, letter, private)| {
        [&[letter, suite as u8], &sent[1 - role][..], &public, private, &random[role], &sent[role]]
            .map(Vec::from)
            .into()
    }))
}

/// The comparison, from the figures of a case on a board.
pub fn table(figures: impl Fn(&'static str, &'static str) -> Result<Values>) -> Result<String> {
    let (mut rows, mut classical) = (Vec::new(), None);
    for ((title, suite), sides) in TITLES.into_iter().zip(Suite::ALL).zip(CASES.chunks(2)) {
        let [client, server] = [CLIENT, SERVER].map(|role| figures(sides[role].name, BOARD));
        let [(client_time, client_ram), (server_time, server_ram)] =
            [client?, server?].map(|it| (it.count, it.stack));
        let times = [client_time, client_time + server_time].map(|time| time as f64);
        let base = *classical.get_or_insert(times);
        let [alone, both] = [0, 1].map(|at| format!("{:.1}", times[at] / base[at]));
        let wire = recorded(suite)?.iter().map(|sample| sample[1].len() as u64).sum();
        let [a, b, c, d, e] = [client_time, server_time, client_ram, server_ram, wire].map(grouped);
        rows.push(vec![title.into(), a, b, alone, both, c, d, e]);
    }
    let titles = [
        "Suite",
        "Client instructions",
        "Server instructions",
        "Ratio, client",
        "Ratio, both",
        "Client RAM",
        "Server RAM",
        "Bytes sent",
    ];
    Ok(page::table(&titles, 1, rows))
}

/// Prints the comparison, if all of it was measured.
pub(super) fn print_table(all: &[Figures]) -> Result<()> {
    let find = |name, board| all.iter().find(|it| it.case.name == name && it.board.name == board);
    if CASES.iter().all(|case| find(case.name, BOARD).is_some()) {
        print!(
            "\n{}",
            table(|name, board| Ok(find(name, board).map(|it| it.values).unwrap_or_default()))?
        );
    }
    Ok(())
}
