//! Turns the assembly kernel on for Thumb-2, which stable rustc shows only in the target's name.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(thumb2)");

    let target = env::var("TARGET").expect("cargo sets TARGET");
    let is_thumb2 =
        matches!(target.split('-').next(), Some("thumbv7m" | "thumbv7em" | "thumbv8m.main"));
    if is_thumb2 && env::var_os("CARGO_CFG_PQMOTE_PORTABLE").is_none() {
        println!("cargo::rustc-cfg=thumb2");
    }
}
