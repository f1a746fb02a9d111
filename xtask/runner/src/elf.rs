//! What a linked firmware puts in flash and in RAM.

use std::ops::Range;

use anyhow::{Result, anyhow, ensure};
use object::elf::{PT_LOAD, ProgramHeader32};
use object::pod::slice_from_bytes_mut;
use object::read::elf::{ElfFile32, ProgramHeader};
use object::{LittleEndian, Object, ObjectSection, ObjectSymbol, SymbolKind};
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

/// The same firmware, with each segment's load address as a probe needs it.
pub(crate) fn for_programming(mut elf: Vec<u8>, board: &Board) -> Result<Vec<u8>> {
    let header = *ElfFile32::<LittleEndian>::parse(&*elf)?.elf_header();
    let (start, count) = (header.e_phoff.get(LittleEndian), header.e_phnum.get(LittleEndian));
    let (segments, _) = slice_from_bytes_mut::<ProgramHeader32<LittleEndian>>(
        &mut elf[start as usize..],
        count.into(),
    )
    .map_err(|()| anyhow!("the segment table is cut short"))?;
    for ProgramHeader32 { p_paddr, .. } in segments {
        p_paddr.set(LittleEndian, board.programming_address(p_paddr.get(LittleEndian)));
    }
    Ok(elf)
}

/// Where a probe starts to write each of the firmware's segments.
pub fn programmed_at(elf: &[u8], board: &Board) -> Result<Vec<u32>> {
    let elf = for_programming(elf.into(), board)?;
    Ok(loaded(&elf)?.iter().map(|(address, _)| *address).collect())
}

/// The first instruction's address, and the stack pointer's first value.
pub fn entry_and_stack(elf: &[u8]) -> Result<[u32; 2]> {
    let file = ElfFile32::<LittleEndian>::parse(elf)?;
    let stack = file.symbol_by_name("_stack_start").ok_or(anyhow!("the firmware has no stack"))?;
    Ok([file.entry() as u32, stack.address() as u32])
}
