//! On every emulated board, each kernel agrees with its twin, and the meters read true.

use anyhow::{Result, bail, ensure};
use pqmote_checks::bench::EMULATED;
use pqmote_checks::boards;
use pqmote_runner::cycles::COUNTER_SLACK;
use pqmote_runner::{Code, Firmware, OptLevel, Program, Sample, code};

use super::inputs::SelfTest;
use crate::REGISTRY;

const CODE: Code = code!("chip/keccak chip/self_test", start);

pub fn program() -> Result<Program> {
    let kernels = |module| format!("({module:?}, {module}::KERNEL, {module}::kernels_agree),\n");
    let all: String = REGISTRY.schemes().flat_map(|it| it.dsp_self_test).map(kernels).collect();
    Ok(Program::joined("self-test", CODE.source_with(&format!("start(&[{all}])"))?))
}

pub fn check() -> Result<()> {
    for board in boards::all_of(EMULATED) {
        let has_dsp = ["qemu-m4", "qemu-m33"].contains(&board.name);
        let input = Sample::of(SelfTest { sha256_kernel: board.kernel.as_bytes(), has_dsp });
        let log = Firmware::build(board, program()?, OptLevel::Speed)?.log(&[input])?;
        let words: Vec<_> = log.iter().flat_map(|line| line.split(' ')).collect();
        let ["calibration", nops, stack] = words[..] else {
            bail!("{}: unexpected log {log:?}", board.name)
        };
        println!(
            "{}: each kernel agrees with its twin; 10000 nops read {nops}, 512 bytes read {stack}",
            board.name
        );
        ensure!(nops.parse::<u64>()?.abs_diff(10_000) <= COUNTER_SLACK, "the counter is off");
        // The call to the calibration routine may push a frame record.
        ensure!((512..=512 + 16).contains(&stack.parse::<u64>()?), "the stack meter is off");
    }
    Ok(())
}
