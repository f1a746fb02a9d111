//! Chooses the kernels from the target's name: stable rustc exposes no target features for Thumb.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(arm_dsp)");
    let target = env::var("TARGET").expect("cargo sets TARGET");
    // Not thumbv8m.main: the extension is optional there, and the name does not tell.
    if target.starts_with("thumbv7em-") && env::var_os("CARGO_CFG_PQMOTE_PORTABLE").is_none() {
        println!("cargo::rustc-cfg=arm_dsp");
    }
}
