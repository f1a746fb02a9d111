//! Links with the runtime's script, and the `memory.x` of the target's architecture.

use std::{env, fs};

fn main() {
    let out = env::var("OUT_DIR").expect("cargo sets it");
    let architecture = env::var("CARGO_CFG_TARGET_ARCH").expect("cargo sets it");
    fs::copy(format!("memory/{architecture}/memory.x"), format!("{out}/memory.x"))
        .expect("`memory` has a folder for the target's architecture");
    println!("cargo::rustc-link-search={out}");
    println!("cargo::rustc-link-arg=-Tlink.x");
    println!("cargo::rerun-if-changed=memory");
}
