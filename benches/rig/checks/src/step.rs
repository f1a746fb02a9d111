//! One step of `cargo xtask test`.

use std::fmt;

use anyhow::Result;

#[derive(Clone, Copy)]
pub struct Step {
    pub name: &'static str,
    pub run: fn() -> Result<()>,
    /// If so, it runs only when it is named.
    pub is_too_slow_for_ci: bool,
    pub command: UseOfCommand,
}

/// Cargo puts every build of the `pqmote` command at one path, so some steps cannot run together.
#[derive(Clone, Copy, PartialEq)]
pub enum UseOfCommand {
    None,
    /// It builds and runs the usual one.
    Shared,
    /// It puts another build there.
    Exclusive,
}

impl Step {
    pub const fn new(name: &'static str, run: fn() -> Result<()>) -> Self {
        Self { name, run, is_too_slow_for_ci: false, command: UseOfCommand::None }
    }

    pub const fn only_by_name(self) -> Self {
        Self { is_too_slow_for_ci: true, ..self }
    }

    pub const fn with_the_command(self) -> Self {
        Self { command: UseOfCommand::Shared, ..self }
    }

    pub const fn with_another_command(self) -> Self {
        Self { command: UseOfCommand::Exclusive, ..self }
    }
}

/// Why a step cannot run on this machine. It is reported, and only `--strict` fails on it.
#[derive(Debug)]
pub struct Skipped(pub &'static str);

impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}
