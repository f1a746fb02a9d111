//! The cases, and the table that compares them.
//!
//! The host records a handshake, and the chip repeats one side of it byte for byte. The firmware is
//! slow to build, so CI runs only the host's handshakes, when it checks the report.

use anyhow::{Result, ensure};
use pqmote::multivariate::{Rainbow31, Tts};
use pqmote::sig::p256;
use pqmote::tls::Status;
use pqmote_checks::bench::{Case, Figures, Samples, Values};
use pqmote_checks::text::{self, grouped};
use pqmote_runner::{Program, Sample, program};
use pqmote_testkit::{ReplayRng, SeededRng};

use super::handshake::Side;
use super::inputs::{Recording, Suite};
use crate::multivariate::KeyPair;

const PROGRAM: Program =
    program!("thesis-tls", "bindings handshake chip/side", harness::run(repeat)).with("tls");

const BOARD: &str = "qemu-m4";
const CLIENT: usize = 0;
const SERVER: usize = 1;

macro_rules! suites {
    ($($name:literal, $title:literal: $suite:ident;)*) => {
        const SUITES: &[(&str, Suite)] = &[$(($title, Suite::$suite)),*];

        pub const CASES: &[Case] = &[$(
            Case::new(PROGRAM, || side(Suite::$suite, CLIENT))
                .named(concat!("thesis-", $name, "-client")),
            Case::new(PROGRAM, || side(Suite::$suite, SERVER))
                .named(concat!("thesis-", $name, "-server")),
        )*];
    };
}

suites! {
    "x25519-p256", "X25519, P-256": X25519P256;
    "param1-tts", "`param1`, TTS": Param1Tts;
    "param1-rainbow", "`param1`, Rainbow": Param1Rainbow;
    "param3-tts", "`param3`, TTS": Param3Tts;
    "param3-rainbow", "`param3`, Rainbow": Param3Rainbow;
}

fn side(suite: Suite, role: usize) -> Result<Samples> {
    Ok(Samples::mean_of(vec![recorded(suite)?[role].clone()]))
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

/// Each side's sample.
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

    Ok([(CLIENT, &[][..]), (SERVER, &private)].map(|(role, private_key)| {
        Sample::of(Recording {
            suite,
            is_client: role == CLIENT,
            received: &sent[1 - role],
            public_key: &public,
            private_key,
            random: &random[role],
            sent: &sent[role],
        })
    }))
}

/// The comparison, from the figures of a case on a board.
pub fn table(figures: impl Fn(&'static str, &'static str) -> Result<Values>) -> Result<String> {
    let (mut rows, mut classical) = (Vec::new(), None);
    for (&(title, suite), sides) in SUITES.iter().zip(CASES.chunks(2)) {
        let [client, server] = [CLIENT, SERVER].map(|role| figures(sides[role].name, BOARD));
        let [(client_time, client_ram), (server_time, server_ram)] =
            [client?, server?].map(|it| (it.count, it.stack));
        let times = [client_time, client_time + server_time].map(|time| time as f64);
        let base = *classical.get_or_insert(times);
        let [alone, both] = [0, 1].map(|at| format!("{:.1}", times[at] / base[at]));
        let wire = recorded(suite)?
            .iter()
            .flat_map(Sample::read)
            .map(|it: Recording| it.sent.len() as u64)
            .sum();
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
    Ok(text::table(&titles, 1, rows))
}

/// Prints the comparison, if all of it was measured.
pub fn print_table(all: &[Figures]) -> Result<()> {
    let find = |name, board| all.iter().find(|it| it.case.name == name && it.board.name == board);
    if CASES.iter().all(|case| find(case.name, BOARD).is_some()) {
        print!(
            "\n{}",
            table(|name, board| Ok(find(name, board).map(|it| it.values).unwrap_or_default()))?
        );
    }
    Ok(())
}
