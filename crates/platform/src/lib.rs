//! Chooses the kernels and the multiplier for a target. The other pqmote crates call it from their
//! build scripts, so it runs on the host and none of it is linked into a program.

mod choices;

use std::env;

use self::choices::{Choices, Flags, name_a_core_with_dsp, rule_out_arm_kernels};

/// Gives the crate that is being built these `cfg`s:
///
/// | `cfg` | Means |
/// | --- | --- |
/// | `kernel = "thumb1"`, `"thumb2"`, `"rv32"`, `"x86_64"` or `"portable"` | The instruction set of SHA-256, Keccak, NTRUEncrypt and WalnutDSA |
/// | `long_multiply` | A product of secrets may be wider than 32 bits |
/// | `arm_dsp` | The kernels for lattices and big numbers use Arm's DSP extension. It implies `long_multiply` |
/// | `vector_unit` | Loops over 16-bit lanes become vector instructions |
/// | `unaligned_loads` | A word at any address takes one load. Only speed depends on it |
///
/// A naked function is assembled for the bare target, whatever CPU the build names. So one that uses the
/// DSP extension starts with `env!("PQMOTE_ALLOW_DSP")`.
///
/// # Panics
///
/// Outside a build script.
pub fn configure() {
    let target = env::var("TARGET").expect("cargo sets TARGET");
    let features = env::var("CARGO_CFG_TARGET_FEATURE").unwrap_or_default();
    let options = env::var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default();
    let flags = Flags {
        portable: env::var_os("CARGO_CFG_PQMOTE_PORTABLE").is_some()
            || target.starts_with("thumb") && rule_out_arm_kernels(&options),
        short_multiply: env::var_os("CARGO_CFG_PQMOTE_SHORT_MULTIPLY").is_some(),
        dsp: name_a_core_with_dsp(&options),
    };
    let choices = Choices::new(&target, &features, flags);

    println!("cargo::rerun-if-changed=build.rs");
    let directive = if target.starts_with("thumbv8m") { ".cpu cortex-m33;" } else { "" };
    println!("cargo::rustc-env=PQMOTE_ALLOW_DSP={directive}");
    let kernels = r#""thumb1", "thumb2", "rv32", "x86_64", "portable""#;
    println!("cargo::rustc-check-cfg=cfg(kernel, values({kernels}))");
    println!("cargo::rustc-cfg=kernel={:?}", choices.kernel);
    for (name, is_set) in choices.switches() {
        println!("cargo::rustc-check-cfg=cfg({name})");
        if is_set {
            println!("cargo::rustc-cfg={name}");
        }
    }
}
