//! Turns a board's row of the table into what the linker needs.

use crate::{Board, Boot, ESP32C3_DATA, Region, update};

/// The part of a board's memory that a program is linked for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Memory {
    /// All of it.
    Whole,
    /// The update demo's bootloader has little RAM, and knows where applications run.
    Bootloader,
    /// Its applications have that RAM, and a flash of their own.
    Application,
}

/// The linker's arguments, but for the folder of `memory.x`.
pub fn arguments(board: &Board) -> Vec<&'static str> {
    // Whether `memclr4` and `memclr8` are one routine or two depends on how `core` was built.
    // Folding identical code takes that out of the flash figures.
    let mut arguments = vec!["--icf=all", "--nmagic", "-Tlink.x", "-Tdefmt.x"];
    if !board.target.starts_with("riscv") {
        // A Cortex-M0 reaches it with a short branch, so it must not be folded into a far twin.
        arguments.push("--keep-unique=_HardFault");
    }
    arguments
}

/// The text of `memory.x`, if the board has such a part.
pub fn script(board: &Board, memory: Memory) -> Option<String> {
    let small = Board { ram: Region { len: update::RAM_LEN, ..board.ram }, ..*board };
    let mut script = match memory {
        Memory::Whole => memory_map(board),
        Memory::Bootloader => {
            let Region { start, len } = board.application_flash()?;
            let (map, end) = (memory_map(&small), start + len);
            format!("{map}_application_start = {start:#x};\n_application_end = {end:#x};\n")
        }
        Memory::Application => memory_map(&Board { flash: board.application_flash()?, ..small }),
    };
    if board.target.starts_with("riscv") {
        script += &riscv_regions(board);
    }
    Some(script + boot_header(board.boot()))
}

/// `FLASH` starts after a boot header that must come first, and ends before separate constants.
fn memory_map(board: &Board) -> String {
    let Board { flash, ram, input, .. } = board;
    let (header, code_end) = match board.boot() {
        Boot::Plain | Boot::Rp2350 => (0, flash.len),
        Boot::Rp2040 => (256, flash.len),
        Boot::Esp32c3 => (8, flash.len / 2),
    };
    let regions = [
        ("HEADER", flash.start, header),
        ("FLASH", flash.start + header, code_end - header),
        ("CONSTANTS", ESP32C3_DATA + code_end, flash.len - code_end),
        ("RAM", ram.start, ram.len),
    ];
    let regions: String = (regions.iter().filter(|(_, _, len)| *len > 0))
        .map(|(name, start, len)| format!("  {name} : ORIGIN = {start:#x}, LENGTH = {len}\n"))
        .collect();
    format!(
        "MEMORY {{\n{regions}}}
_ram_origin = ORIGIN(RAM);
_input_start = {:#x};
_input_end = _input_start + {};
",
        input.start, input.len
    )
}

fn riscv_regions(board: &Board) -> String {
    // The ESP32-C3's instruction bus reads only whole words.
    let constants = if board.boot() == Boot::Esp32c3 { "CONSTANTS" } else { "FLASH" };
    let aliases = [("TEXT", "FLASH"), ("RODATA", constants)]
        .into_iter()
        .chain(["DATA", "BSS", "HEAP", "STACK"].map(|region| (region, "RAM")))
        .map(|(region, memory)| format!("REGION_ALIAS(\"REGION_{region}\", {memory});\n"));
    // Nothing unwinds. Whether `core` has these tables depends on how it was built.
    aliases.collect::<String>() + "SECTIONS { /DISCARD/ : { *(.eh_frame) } }\n"
}

fn boot_header(boot: Boot) -> &'static str {
    match boot {
        Boot::Plain => "",
        // The board's module takes it from the crate `rp2040-boot2`.
        Boot::Rp2040 => "SECTIONS { .boot : { KEEP(*(.boot)) } > HEADER }\n",
        // A block that is its own successor, with one item: a secure Arm program for the RP2350.
        Boot::Rp2350 => {
            "SECTIONS {
  .boot : { LONG(0xFFFFDED3) LONG(0x10210142) LONG(0x1FF) LONG(0) LONG(0xAB123579) } > FLASH
} INSERT AFTER .vector_table;
_stext = ALIGN(ADDR(.boot) + SIZEOF(.boot), 32);
"
        }
        Boot::Esp32c3 => "SECTIONS { .boot : { LONG(0xAEDB041D) LONG(0xAEDB041D) } > HEADER }\n",
    }
}
