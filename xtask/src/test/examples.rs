//! Each program in `examples` runs with `cargo run`, and prints what it should.

use std::fs;
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::outside::TARGETS;
use super::source::DENY_WARNINGS;
use pqmote_runner::project::{build_dir, capture, cargo, root, run};
use pqmote_runner::setup;

const VERDICTS: [&str; 2] = ["the signed image: Ok(())", "another image: Err(Mismatch)"];

const PROGRAMS: [(&str, &[&str]); 6] = [
    ("verify", &VERDICTS),
    ("sign", &["the report: Ok(())", "another report: Err(Mismatch)"]),
    ("key-exchange", &["the keys are equal: true"]),
    ("hash-unit", &[VERDICTS[0], "the unit computed 516 digests", VERDICTS[1]]),
    ("link", &["received: 21.5 C", "sent: Acknowledged"]),
    ("tls-client", &["the server read: hello"]),
];

fn cargo_for(target: &str, arguments: &str) -> Result<Command> {
    let mut cargo = cargo(&format!("{arguments} --quiet --locked"));
    cargo.current_dir(root().join("examples")).env("CARGO_TARGET_DIR", build_dir("examples")?);
    setup::for_target(&mut cargo, target)?;
    Ok(cargo)
}

pub fn each_runs() -> Result<()> {
    let count = fs::read_dir(root().join("examples/src/bin"))?.count();
    ensure!(count == PROGRAMS.len(), "`examples` has {count} programs, and this step runs fewer");
    setup::component("clippy", "clippy")?;
    run(cargo_for(TARGETS[0].0, "clippy")?.args(DENY_WARNINGS))?;
    for (target, qemu) in TARGETS {
        setup::qemu(qemu)?;
        run(&mut cargo_for(target, "build")?)?;
        for (program, expected) in PROGRAMS {
            let ran = capture(
                &mut cargo_for(target, &format!("run --bin {program}"))?,
                Duration::from_secs(120),
            )?;
            // QEMU prints a guest's output on either stream, by its release.
            let said = format!("{}{}", String::from_utf8_lossy(&ran.stdout), ran.stderr);
            let has_lines = expected.iter().all(|line| said.lines().any(|it| it == *line));
            ensure!(
                has_lines && ran.status.is_some_and(|it| it.success()),
                "{program} on {target}:\n{said}"
            );
        }
        println!("{target}: {count} examples run");
    }
    Ok(())
}
