//! Turns the board's row of the table into a linker script and the choice of its module.

use std::path::{Path, PathBuf};
use std::{env, fs};

use pqmote_boards::{Board, Boot, ESP32C3_DATA, Region, update};

fn main() {
    println!("cargo::rerun-if-env-changed=PQMOTE_BOARD");
    let modules: Vec<_> = Board::all().map(|board| format!("{:?}", board.module)).collect();
    println!("cargo::rustc-check-cfg=cfg(board, values({}))", modules.join(", "));

    let target = env::var("TARGET").expect("cargo sets TARGET");
    let name = env::var("PQMOTE_BOARD").ok();
    let fits =
        |board: &&Board| board.target == target && name.as_ref().is_none_or(|n| n == board.name);
    let Some(board) = Board::all().find(fits) else {
        let choices: Vec<_> = Board::all().map(|b| format!("{} ({})", b.name, b.target)).collect();
        println!("cargo::error=set PQMOTE_BOARD and --target to one of: {}", choices.join(", "));
        return;
    };
    println!("cargo::rustc-cfg=board={:?}", board.module);
    if env::var_os("CARGO_FEATURE_HOST").is_some() && !board.has_uart() {
        println!("cargo::error=this program needs a UART, and {} has no driver", board.name);
    }

    if !target.starts_with("riscv") {
        // A Cortex-M0 reaches it with a short branch, so it must not be folded into a far twin.
        println!("cargo::rustc-link-arg=--keep-unique=_HardFault");
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    // The linker takes the first `memory.x` on its path, so a program's own must come before ours.
    if env::var_os("CARGO_FEATURE_UPDATE").is_some() {
        place_update_example(board, &out);
    }
    write_script(&out, board, "");
    println!("cargo::rustc-link-arg=-L{}", out.display());
    // Whether `memclr4` and `memclr8` are one routine or two depends on how `core` was built.
    // Folding identical code takes that out of the flash figures.
    for argument in ["--icf=all", "--nmagic", "-Tlink.x", "-Tdefmt.x"] {
        println!("cargo::rustc-link-arg={argument}");
    }
}

/// The bootloader and its applications get little RAM, and the applications a flash of their own.
fn place_update_example(board: &Board, out: &Path) {
    let Some(flash) = board.application_flash() else {
        return println!("cargo::error=the update example has no flash driver for {}", board.name);
    };
    let bootloader = Board { ram: Region { len: update::RAM_LEN, ..board.ram }, ..*board };
    let application = Board { flash, ..bootloader };
    let (start, end) = (flash.start, flash.start + flash.len);
    let symbols = format!("_application_start = {start:#x};\n_application_end = {end:#x};\n");
    for (program, board, symbols) in [
        ("bootloader", &bootloader, &symbols[..]),
        ("application-v1", &application, ""),
        ("application-v2", &application, ""),
    ] {
        write_script(&out.join(program), board, symbols);
        println!("cargo::rustc-link-arg-bin={program}=-L{}", out.join(program).display());
    }
}

fn write_script(folder: &Path, board: &Board, symbols: &str) {
    let mut script = memory_map(board) + symbols;
    if board.target.starts_with("riscv") {
        script += &riscv_regions(board);
    }
    script += boot_header(board.boot());
    let written =
        fs::create_dir_all(folder).and_then(|()| fs::write(folder.join("memory.x"), script));
    written.expect("OUT_DIR is writable");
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
