//! The cases, their budgets and their inputs.

use std::cell::RefCell;

use anyhow::Result;
use pqmote_checks::bench::{Budget, Case, M4, NO_LIMIT, Samples};
use pqmote_runner::{OptLevel, Sample, program};

use super::device::{Device, Release};
use super::inputs::{LAYOUT, PowerOn};
use super::keys::Kind;

const IMAGE_LEN: usize = 16 << 10;

macro_rules! case {
    ($name:literal, $loader:ident, $kind:ident) => {{
        let program = program!(
            $name,
            "chip/flash chip/loader",
            harness::run(|input| measured(&$loader, input))
        );
        let case = Case::new(program.with("protocols"), || samples(Kind::$kind));
        Case { profile: "small", opt: OptLevel::Smallest, ..case.on(M4) }
    }};
}

pub const CASES: &[Case] = &[
    case!("boot-lms", LMS, Lms).within(&[Budget::in_cycles([NO_LIMIT, 8_000, 12_288])]),
    case!("boot-mldsa44", ML_DSA, MlDsa).within(&[Budget::in_cycles([NO_LIMIT, 10_000, 20_480])]),
];

fn samples(kind: Kind) -> Result<Samples> {
    let key = RefCell::new(kind.key(0)?);
    Samples::seeded(8, |number| {
        let release = Release::new(number, IMAGE_LEN).signed_by(&mut key.borrow_mut(), 0);
        let flash = Device::default().confirmed(&release).running(&release).flash()?;
        let end = LAYOUT.run.map_or(0, |run| run.end as usize);
        Ok(Sample::of(PowerOn { starts: false, flash: &flash[..end] }))
    })
}
