//! A boot under QEMU that logs what it executes.

use std::{fs, slice};

use anyhow::{Result, ensure};

use super::{Firmware, Sample, input, outcome, runner};

impl Firmware {
    /// QEMU's log of a run with these options. The program must accept the sample.
    pub fn trace(&self, sample: &Sample, options: &[&str]) -> Result<String> {
        let file = tempfile::NamedTempFile::new()?;
        let path = file.path().to_string_lossy();
        let input = input::encode(slice::from_ref(sample));
        let lines = runner::run_with(self, &input, &[options, &["-D", &path]].concat())?;
        let is_accepted = matches!(&lines[..], [line] if outcome(line)?.refusal.is_none());
        ensure!(is_accepted, "the sample was not accepted: {lines:?}");
        Ok(fs::read_to_string(file.path())?)
    }
}
