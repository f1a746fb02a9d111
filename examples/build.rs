//! Turns the board's row of the table into a linker script and the choice of its module.

use std::path::PathBuf;
use std::{env, fs};

use pqmote_boards::Board;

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

    let Board { flash, ram, input, .. } = board;
    let mut script = format!(
        "MEMORY {{
  FLASH : ORIGIN = {:#x}, LENGTH = {}
  RAM : ORIGIN = {:#x}, LENGTH = {}
}}
_ram_origin = ORIGIN(RAM);
_input_start = {:#x};
_input_end = _input_start + {};
",
        flash.start, flash.len, ram.start, ram.len, input.start, input.len
    );
    if target.starts_with("riscv") {
        for (region, memory) in [
            ("TEXT", "FLASH"),
            ("RODATA", "FLASH"),
            ("DATA", "RAM"),
            ("BSS", "RAM"),
            ("HEAP", "RAM"),
            ("STACK", "RAM"),
        ] {
            script += &format!("REGION_ALIAS(\"REGION_{region}\", {memory});\n");
        }
        // Nothing unwinds. Whether `core` has these tables depends on how it was built.
        script += "SECTIONS { /DISCARD/ : { *(.eh_frame) } }\n";
    } else {
        // A Cortex-M0 reaches it with a short branch, so it must not be folded into a far twin.
        println!("cargo::rustc-link-arg=--keep-unique=_HardFault");
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(out.join("memory.x"), script).expect("OUT_DIR is writable");
    println!("cargo::rustc-link-search={}", out.display());
    // Whether `memclr4` and `memclr8` are one routine or two depends on how `core` was built.
    // Folding identical code takes that out of the flash figures.
    for argument in ["--icf=all", "--nmagic", "-Tlink.x", "-Tdefmt.x"] {
        println!("cargo::rustc-link-arg={argument}");
    }
}
