//! A boot under QEMU that logs what it executes.

use std::{fs, slice};

use anyhow::{Result, ensure};
use tempfile::NamedTempFile;

use crate::{Firmware, Sample, boot, input, outcome};

/// The function that calls the operation, as its mangled name has it.
pub const METER: &str = "5meter7measure";

impl Firmware {
    /// QEMU's log of a run with these options. The program must accept the sample.
    pub fn trace(&self, sample: &Sample, options: &[&str]) -> Result<String> {
        Ok(fs::read_to_string(self.trace_to_file(sample, options)?)?)
    }

    /// As [`Self::trace`], for a log that may not fit in memory.
    pub fn trace_to_file(&self, sample: &Sample, options: &[&str]) -> Result<NamedTempFile> {
        let file = NamedTempFile::new()?;
        let path = file.path().to_string_lossy();
        let input = input::encode(slice::from_ref(sample));
        let lines = boot::run_with(self, &input, &[options, &["-D", &path]].concat())?;
        let is_accepted = matches!(&lines[..], [line] if outcome(line)?.refusal.is_none());
        ensure!(is_accepted, "the sample was not accepted: {lines:?}");
        Ok(file)
    }
}
