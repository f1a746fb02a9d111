//! Chooses the drivers. xtask sets `PQMOTE_DRIVER` to the `module` of the board's row.

use std::env;

fn main() {
    println!("cargo::rustc-check-cfg=cfg(board, values(any()))");
    println!("cargo::rerun-if-changed=build.rs");
    if env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "none") {
        println!("cargo::rerun-if-env-changed=PQMOTE_DRIVER");
        match env::var("PQMOTE_DRIVER") {
            Ok(module) => println!("cargo::rustc-cfg=board={module:?}"),
            Err(_) => println!("cargo::error=PQMOTE_DRIVER is not set: build with `cargo xtask`"),
        }
    }
}
