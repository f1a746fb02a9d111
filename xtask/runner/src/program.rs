//! What a program is: a name, and one expression over some files of a scheme's folder.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use pqmote_boards::linker::Memory;

use crate::project::root;

/// An expression that is compiled into a program, and not into xtask. [`code!`](crate::code!) makes one.
#[derive(Clone, Copy)]
pub struct Code {
    /// The file that declares it, from the root of the checkout.
    pub declared_in: &'static str,
    /// The modules that it needs from that file's folder, with spaces between them. They become
    /// siblings, beside the folder's `inputs`.
    pub modules: &'static str,
    /// It sees the items of the last module, of `pqmote` and its prelude, and of `pqmote_runtime`.
    pub expression: &'static str,
}

/// A [`Code`] of these modules and this expression.
#[macro_export]
macro_rules! code {
    ($modules:literal, $expression:expr) => {
        $crate::Code {
            declared_in: file!(),
            modules: $modules,
            expression: stringify!($expression),
        }
    };
}

impl Code {
    /// The files of its modules.
    pub fn files(&self) -> Vec<PathBuf> {
        let folder = root().join(self.declared_in).with_file_name("");
        let inputs = Some("inputs").filter(|_| folder.join("inputs.rs").is_file());
        let modules = inputs.into_iter().chain(self.modules.split_whitespace());
        modules.map(|module| folder.join(module).with_extension("rs")).collect()
    }

    /// It and its modules, as one block of Rust.
    pub fn source(&self) -> Result<String> {
        self.source_with(self.expression)
    }

    /// The same, with another expression.
    pub fn source_with(&self, expression: &str) -> Result<String> {
        let (mut modules, mut last) = (String::new(), String::new());
        for file in self.files() {
            let name = stem(&file)?;
            modules += &format!("    #[path = {file:?}]\n    pub mod {name};\n");
            last = format!(", scheme::{name}::*");
        }
        Ok(format!(
            "{{\nmod scheme {{\n{modules}}}\n#[allow(unused_imports)]\n\
             use {{pqmote::*, pqmote::prelude::*, pqmote_runtime::*{last}}};\n{expression}\n}}"
        ))
    }
}

fn stem(file: &Path) -> Result<&str> {
    file.file_stem().and_then(|stem| stem.to_str()).context("a module has no name")
}

/// One binary. It holds only what its code calls, so its size is its own.
#[derive(Clone, Copy)]
pub struct Program {
    /// The binary's, in messages and on disk.
    pub name: &'static str,
    /// What `main` does. It never returns.
    pub code: Code,
    /// The features of `benches/rig/programs` that it needs, with commas between them.
    pub features: &'static str,
    pub memory: Memory,
}

/// A [`Program`] of this name, and the [`code!`](crate::code!) of the other arguments.
#[macro_export]
macro_rules! program {
    ($name:expr, $modules:literal, $main:expr) => {
        $crate::Program::new($name, $crate::code!($modules, $main))
    };
}

impl Program {
    pub const fn new(name: &'static str, code: Code) -> Self {
        Self { name, code, features: "", memory: Memory::Whole }
    }

    /// A program whose `main` was put together from the code of several schemes.
    pub fn joined(name: &'static str, main: String) -> Self {
        Self::new(name, Code { declared_in: file!(), modules: "", expression: main.leak() })
    }

    pub const fn with(self, features: &'static str) -> Self {
        Self { features, ..self }
    }

    pub const fn linked_as(self, memory: Memory) -> Self {
        Self { memory, ..self }
    }

    /// The binary's file. A program uses a part of each module, so the rest counts as dead.
    pub(crate) fn source(&self, is_for_a_chip: bool) -> Result<String> {
        let main = self.code.source()?;
        Ok(match is_for_a_chip {
            true => format!(
                "#![no_std]\n#![no_main]\n#![allow(dead_code)]\n\
                 #[pqmote_runtime::arch::entry]\nfn main() -> ! {{ program() }}\n\
                 #[inline(always)]\nfn program() -> ! {main}\n"
            ),
            false => format!("#![allow(dead_code)]\nfn main() {main}\n"),
        })
    }
}
