//! Chooses the multiplier and the kernels from the target's name: stable rustc has no target
//! features for Thumb.

use std::env;

/// Targets whose usual cores multiply 32 by 32 bits into 64 in a fixed time. Cortex-M3 does not,
/// and Cortex-M0 has no such instruction.
const FIXED_TIME: [&str; 6] =
    ["thumbv7em-", "thumbv8m.main-", "riscv32im", "riscv64", "x86_64-", "aarch64-"];

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(arm_dsp, long_multiply)");
    let target = env::var("TARGET").expect("cargo sets TARGET");
    let is_refused = env::var_os("CARGO_CFG_PQMOTE_SHORT_MULTIPLY").is_some();
    if !is_refused && FIXED_TIME.iter().any(|prefix| target.starts_with(prefix)) {
        println!("cargo::rustc-cfg=long_multiply");
        // Not thumbv8m.main: the extension is optional there, and the name does not tell.
        if target.starts_with("thumbv7em-") && env::var_os("CARGO_CFG_PQMOTE_PORTABLE").is_none() {
            println!("cargo::rustc-cfg=arm_dsp");
        }
    }
}
