//! What a linked firmware puts in flash and in RAM.

use std::ops::Range;

use anyhow::{Context, Result, anyhow, ensure};
use object::elf::{self, FileHeader32, PT_LOAD, ProgramHeader32, SectionHeader32};
use object::pod::{bytes_of, bytes_of_slice};
use object::read::elf::{ElfFile32, ProgramHeader};
use object::{LittleEndian, Object, ObjectSection, ObjectSymbol, SymbolKind, U32};
use pqmote_boards::Board;

pub(crate) struct Sizes {
    pub flash: u64,
    pub static_ram: u64,
}

pub(crate) fn sizes(elf: &[u8]) -> Result<Sizes> {
    let file = ElfFile32::<LittleEndian>::parse(elf)?;
    let ram = [".data", ".bss", ".uninit"].iter().filter_map(|name| file.section_by_name(name));
    Ok(Sizes {
        flash: loaded(elf)?.iter().map(|(_, bytes)| bytes.len() as u64).sum(),
        static_ram: ram.map(|section| section.size()).sum(),
    })
}

/// The address of each function's first instruction.
pub fn function_starts(elf: &[u8]) -> Result<Vec<u32>> {
    let file = ElfFile32::<LittleEndian>::parse(elf)?;
    let functions = file.symbols().filter(|symbol| symbol.kind() == SymbolKind::Text);
    // The lowest bit marks Thumb code.
    Ok(functions.map(|symbol| symbol.address() as u32 & !1).collect())
}

/// Where the functions lie that have `part` in their mangled name.
pub(crate) fn functions_named(elf: &[u8], part: &str) -> Result<Vec<Range<u64>>> {
    let file = ElfFile32::<LittleEndian>::parse(elf)?;
    let named = file.symbols().filter(|symbol| symbol.name().is_ok_and(|name| name.contains(part)));
    let starts = named.map(|symbol| (symbol.address() & !1, symbol.size()));
    Ok(starts.map(|(start, len)| start..start + len).collect())
}

/// What a firmware holds of `core`'s panic machinery.
#[derive(Debug)]
pub struct Panics {
    /// The handler, and the functions that lead to it.
    pub symbols: Vec<String>,
    /// Each panic as `file:line`, if the handler looks at them.
    pub places: Vec<String>,
}

pub fn panics(elf: &[u8]) -> Result<Panics> {
    let (file, segments) = (ElfFile32::<LittleEndian>::parse(elf)?, loaded(elf)?);
    ensure!(file.symbol_by_name("_stack_start").is_some(), "the firmware has no symbols");
    let symbols = (file.symbols().filter_map(|symbol| symbol.name().ok()))
        .map(|name| format!("{:#}", rustc_demangle::demangle(name)))
        .filter(|name| name.contains("rust_begin_unwind") || name.contains("core::panicking"));

    let text = |address: u32, len: u32| {
        let bytes = segments.iter().find_map(|(start, bytes)| {
            bytes.get(address.checked_sub(*start)? as usize..)?.get(..len as usize)
        });
        str::from_utf8(bytes?).ok()
    };
    // A `Location` starts with the address and the length of its file's name, and the line.
    let places = (segments.iter().flat_map(|(_, bytes)| bytes.as_chunks().0.array_windows()))
        .filter_map(|words: &[_; 3]| {
            let [address, len, line] = words.map(u32::from_le_bytes);
            let file = text(address, len).filter(|file| file.ends_with(".rs"))?;
            Some(format!("{file}:{line}"))
        });
    Ok(Panics { symbols: symbols.collect(), places: places.collect() })
}

/// The bytes that a programmer would write, each with its address.
pub(crate) fn loaded(elf: &[u8]) -> Result<Vec<(u32, &[u8])>> {
    let file = ElfFile32::<LittleEndian>::parse(elf)?;
    (file.elf_program_headers().iter())
        .filter(|segment| {
            segment.p_type(LittleEndian) == PT_LOAD && segment.p_filesz(LittleEndian) > 0
        })
        .map(|segment| {
            let bytes =
                segment.data(LittleEndian, elf).map_err(|()| anyhow!("a segment is cut short"))?;
            Ok((segment.p_paddr(LittleEndian), bytes))
        })
        .collect()
}

/// The firmware as a raw binary. All of it must lie in the board's flash.
pub fn flash_image(elf: &[u8], board: &Board) -> Result<Vec<u8>> {
    let mut image = Vec::new();
    for (address, bytes) in loaded(elf)? {
        let [address, first] = [address, board.flash.start].map(|it| board.programming_address(it));
        let start = address.wrapping_sub(first) as usize;
        let end = start + bytes.len();
        ensure!(
            end <= board.flash.len as usize,
            "{address:#x} is outside the flash of {}",
            board.name
        );
        image.resize(image.len().max(end), 0xFF);
        image[start..end].copy_from_slice(bytes);
    }
    Ok(image)
}

/// The firmware and its input in one file, with each load address as a probe needs it.
///
/// Two files would take two sessions of the probe. A recent nRF52840 locks its debug port between
/// them, and unlocking it erases the chip.
pub(crate) fn for_programming(linked: &[u8], input: &[u8], board: &Board) -> Result<Vec<u8>> {
    let file = ElfFile32::<LittleEndian>::parse(linked)?;
    let word = |value: u32| U32::new(LittleEndian, value);
    let mut whole = linked.to_vec();
    let mut append = |bytes: &[u8]| {
        let at = whole.len().next_multiple_of(4);
        whole.resize(at, 0);
        whole.extend(bytes);
        word(at as u32)
    };
    let (offset, address, len) = (append(input), word(board.input.start), word(input.len() as u32));

    let mut segments = file.elf_program_headers().to_vec();
    segments.push(ProgramHeader32 {
        p_type: word(PT_LOAD),
        p_offset: offset,
        p_vaddr: address,
        p_paddr: address,
        p_filesz: len,
        p_memsz: len,
        p_flags: word(elf::PF_R),
        p_align: word(4),
    });
    for ProgramHeader32 { p_paddr, .. } in &mut segments {
        *p_paddr = word(board.programming_address(p_paddr.get(LittleEndian)));
    }
    // probe-rs leaves out a segment that holds no section.
    let mut sections = Vec::from_iter(file.elf_section_table().iter().copied());
    let blank = *sections.first().context("the firmware has no sections")?;
    sections.push(SectionHeader32 {
        sh_type: word(elf::SHT_PROGBITS),
        sh_flags: word(elf::SHF_ALLOC),
        sh_addr: address,
        sh_offset: offset,
        sh_size: len,
        ..blank
    });

    let mut header = FileHeader32 {
        e_phoff: append(bytes_of_slice(&segments)),
        e_shoff: append(bytes_of_slice(&sections)),
        ..*file.elf_header()
    };
    header.e_phnum.set(LittleEndian, segments.len().try_into()?);
    header.e_shnum.set(LittleEndian, sections.len().try_into()?);
    whole[..size_of_val(&header)].copy_from_slice(bytes_of(&header));
    Ok(whole)
}

/// What a probe writes, each part with its address: the segments that hold a section.
pub fn programmed(linked: &[u8], input: &[u8], board: &Board) -> Result<Vec<(u32, Vec<u8>)>> {
    let whole = for_programming(linked, input, board)?;
    let file = ElfFile32::<LittleEndian>::parse(&*whole)?;
    let sections = Vec::from_iter(file.sections().filter_map(|section| section.data().ok()));
    let has_section = |bytes: &[u8]| {
        sections.iter().any(|section| bytes.as_ptr_range().contains(&section.as_ptr()))
    };
    let written = loaded(&whole)?.into_iter().filter(|(_, bytes)| has_section(bytes));
    Ok(written.map(|(address, bytes)| (address, bytes.into())).collect())
}

/// The first instruction's address, and the stack pointer's first value.
pub fn entry_and_stack(elf: &[u8]) -> Result<[u32; 2]> {
    let file = ElfFile32::<LittleEndian>::parse(elf)?;
    let stack = file.symbol_by_name("_stack_start").ok_or(anyhow!("the firmware has no stack"))?;
    Ok([file.entry() as u32, stack.address() as u32])
}
