//! All the code of a linked firmware, whether or not any input runs it.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};
use object::read::elf::ElfFile32;
use object::{
    Architecture, LittleEndian, Object, ObjectSection, ObjectSymbol, SectionKind, SymbolKind,
};
use rustc_demangle::demangle;

use super::decode::{Decoder, Effect, Encoding, Slow};

pub struct Listing {
    /// The name of each function and of each constant, by its start.
    names: BTreeMap<u32, String>,
    instructions: BTreeMap<u32, Effect>,
    /// Each aligned word of data, with its address. Any of them may be a function pointer.
    words: Vec<(u32, u32)>,
}

impl Listing {
    pub fn read(elf: &[u8]) -> Result<Self> {
        let file = ElfFile32::<LittleEndian>::parse(elf)?;
        let decoder = Decoder::new(match file.architecture() {
            Architecture::Arm => Encoding::Thumb,
            _ => Encoding::Rv32,
        })?;
        let (mut names, mut instructions, mut words) = (BTreeMap::new(), BTreeMap::new(), vec![]);
        for section in file.sections() {
            let is_code = match section.kind() {
                SectionKind::Text => true,
                SectionKind::Data | SectionKind::ReadOnlyData | SectionKind::ReadOnlyString => {
                    false
                }
                _ => continue,
            };
            let (base, bytes) = (section.address() as u32, section.data()?);
            names.insert(base, section.name()?.into());
            // The symbols `$t` and `$x` start a run of instructions, and `$d` one of data.
            let mut runs = BTreeMap::from([(base, is_code)]);
            for symbol in file.symbols().filter(|it| it.section_index() == Some(section.index())) {
                let (at, name) = (symbol.address() as u32, symbol.name()?);
                if name.starts_with('$') {
                    runs.insert(at, !name.starts_with("$d"));
                } else if matches!(symbol.kind(), SymbolKind::Text | SymbolKind::Data) {
                    // The lowest bit marks Thumb code.
                    names.insert(at & !1, format!("{:#}", demangle(name)));
                }
            }
            let ends = runs.keys().skip(1).copied().chain([base + bytes.len() as u32]);
            for ((&start, &is_code), end) in runs.iter().zip(ends) {
                let start = if is_code { start } else { start.next_multiple_of(4).min(end) };
                let run = &bytes[(start - base) as usize..(end - base) as usize];
                if is_code {
                    instructions.extend(decoder.decode(start, run)?);
                } else {
                    let values = run.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word));
                    words.extend((start..).step_by(4).zip(values));
                }
            }
        }
        Ok(Self { names, instructions, words })
    }

    pub fn instruction_count(&self) -> u64 {
        self.instructions.len() as u64
    }

    /// What the instruction that starts at `pc` does, if one does.
    pub fn effect_at(&self, pc: u32) -> Option<Effect> {
        self.instructions.get(&pc).copied()
    }

    /// Each function that has a slow instruction, and each function or constant that has the address
    /// of a library routine for one. The routines themselves are left out.
    pub fn slow_operations(&self) -> Result<BTreeSet<(&str, Slow)>> {
        let routines: BTreeMap<_, _> = (self.names.iter())
            .filter_map(|(&start, name)| Some((start, Slow::of_routine(name)?)))
            .collect();
        let (mut found, mut unseen) = (BTreeSet::new(), routines.clone());
        let pointers = self.words.iter().map(|&(at, word)| (at, Effect::Refers(word)));
        for (at, effect) in self.instructions.iter().map(|(&at, &it)| (at, it)).chain(pointers) {
            let slow = match effect {
                Effect::Slow(slow) => slow,
                Effect::Refers(target) => {
                    let Some(&slow) = routines.get(&(target & !1)) else { continue };
                    unseen.remove(&(target & !1));
                    slow
                }
                Effect::Other => continue,
            };
            let (start, name) = self.names.range(..=at).next_back().context("code has no name")?;
            if !routines.contains_key(start) {
                found.insert((name.as_str(), slow));
            }
        }
        // The linker keeps only what something refers to.
        let unseen: Vec<_> = unseen.keys().map(|start| &self.names[start]).collect();
        ensure!(unseen.is_empty(), "these are linked, but no caller was found: {unseen:?}");
        Ok(found)
    }
}
