//! What a target gets. Stable rustc shows no target features for Thumb, so its name decides.

/// The user's `--cfg pqmote_portable` and `--cfg pqmote_short_multiply`, and what their CPU has.
#[derive(Clone, Copy)]
pub(crate) struct Flags {
    pub portable: bool,
    pub short_multiply: bool,
    /// See [`name_a_core_with_dsp`].
    pub dsp: bool,
}

/// Whether the compiler's `options` forbid what the Arm kernels do: they load unaligned words, use r9
/// and are not position-independent.
pub(crate) fn rule_out_arm_kernels(options: &str) -> bool {
    let settings =
        ["relocation-model=ropi", "relocation-model=rwpi", "+reserve-r9", "+strict-align"];
    settings.iter().any(|setting| options.contains(setting))
}

/// Whether the compiler's `options` promise the DSP extension, which is optional in Armv8-M. As in
/// rustc, the last word on the CPU counts, and then the last on the feature.
pub(crate) fn name_a_core_with_dsp(options: &str) -> bool {
    let values =
        |name| options.split('\x1f').filter_map(move |option| Some(option.split_once(name)?.1));
    let cores = ["cortex-m33", "cortex-m35p", "cortex-m52", "cortex-m55", "cortex-m85", "star-mc1"];
    let by_core = values("target-cpu=").next_back().is_some_and(|core| cores.contains(&core));
    let mut features = values("target-feature=").flat_map(|list| list.split(','));
    features.rfind(|it| ["+dsp", "-dsp"].contains(it)).map_or(by_core, |it| it == "+dsp")
}

/// Each field is the `cfg` of that name in [`configure`](crate::configure).
pub(crate) struct Choices {
    pub kernel: &'static str,
    long_multiply: bool,
    arm_dsp: bool,
    vector_unit: bool,
    unaligned_loads: bool,
}

impl Choices {
    /// `features` are the target's, joined by commas.
    pub(crate) fn new(target: &str, features: &str, flags: Flags) -> Self {
        let core = target.split('-').next().unwrap_or_default();
        let has = |feature| features.split(',').any(|it| it == feature);
        let is_thumb2 = matches!(core, "thumbv7m" | "thumbv7em" | "thumbv8m.main");
        let has_dsp = core == "thumbv7em" || core == "thumbv8m.main" && flags.dsp;
        let is_host = matches!(core, "x86_64" | "aarch64");

        let kernel = match core {
            _ if flags.portable => "portable",
            _ if is_thumb2 => "thumb2",
            "thumbv6m" | "thumbv8m.base" => "thumb1",
            // Not RV32E: the kernels need all 32 registers.
            _ if core.starts_with("riscv32i") || core.starts_with("riscv32g") => "rv32",
            // Not operating systems and firmware, which may not touch the vector registers.
            "x86_64" if has("sse2") => "x86_64",
            _ => "portable",
        };

        // Only where the usual cores take a fixed time. Cortex-M3 finishes early on small operands,
        // and a core with no such instruction calls a library routine.
        let is_fixed_time = is_host
            || matches!(core, "thumbv7em" | "thumbv8m.main")
            || core.starts_with("riscv32im")
            || core.starts_with("riscv64");
        let long_multiply = is_fixed_time && !flags.short_multiply;

        Self {
            kernel,
            long_multiply,
            // The kernels' products have 48 or 64 bits.
            arm_dsp: has_dsp && long_multiply && !flags.portable,
            vector_unit: (has("sse2") || has("neon")) && !flags.portable,
            unaligned_loads: is_thumb2 || is_host,
        }
    }

    /// The `cfg`s with no value, and whether each is set.
    pub(crate) fn switches(&self) -> [(&'static str, bool); 4] {
        [
            ("long_multiply", self.long_multiply),
            ("arm_dsp", self.arm_dsp),
            ("vector_unit", self.vector_unit),
            ("unaligned_loads", self.unaligned_loads),
        ]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NO_FLAGS: Flags = Flags { portable: false, short_multiply: false, dsp: false };

    /// A target, its features, and its `kernel` and switches with no flag.
    #[rustfmt::skip]
    const KNOWN: [(&str, &str, &str); 11] = [
        ("thumbv6m-none-eabi", "", "thumb1"),
        ("thumbv8m.base-none-eabi", "", "thumb1"),
        ("thumbv7m-none-eabi", "", "thumb2 unaligned_loads"),
        ("thumbv7em-none-eabihf", "", "thumb2 long_multiply arm_dsp unaligned_loads"),
        ("thumbv8m.main-none-eabihf", "", "thumb2 long_multiply unaligned_loads"),
        ("riscv32imc-unknown-none-elf", "c,m", "rv32 long_multiply"),
        ("riscv32imac-unknown-none-elf", "a,c,m", "rv32 long_multiply"),
        ("riscv64gc-unknown-linux-gnu", "a,c,m", "portable long_multiply"),
        ("x86_64-unknown-none", "fxsr", "portable long_multiply unaligned_loads"),
        ("x86_64-unknown-linux-gnu", "fxsr,sse,sse2", "x86_64 long_multiply vector_unit unaligned_loads"),
        ("aarch64-apple-darwin", "aes,neon", "portable long_multiply vector_unit unaligned_loads"),
    ];

    fn described(target: &str, features: &str, flags: Flags) -> Vec<&'static str> {
        let choices = Choices::new(target, features, flags);
        let set = choices.switches().into_iter().filter(|(_, is_set)| *is_set);
        [choices.kernel].into_iter().chain(set.map(|(name, _)| name)).collect()
    }

    #[test]
    fn known_targets_get_their_kernels() {
        for (target, features, expected) in KNOWN {
            assert_eq!(described(target, features, NO_FLAGS).join(" "), expected, "{target}");
        }
    }

    #[test]
    fn any_other_target_gets_short_multiplies() {
        for (target, expected) in [
            ("riscv32i-unknown-none-elf", "rv32"),
            ("riscv32gc-unknown-linux-gnu", "rv32"),
            ("riscv32emc-unknown-none-elf", "portable"),
            ("armv7r-none-eabi", "portable"),
            ("thumbv4t-none-eabi", "portable"),
            ("powerpc-unknown-linux-gnu", "portable"),
            ("xtensa-esp32-none-elf", "portable"),
            ("wasm32-unknown-unknown", "portable"),
            ("my-thumbv7em-board", "portable"),
            ("", "portable"),
        ] {
            assert_eq!(described(target, "", NO_FLAGS), [expected], "{target}");
        }
    }

    #[test]
    fn the_short_multiply_flag_takes_away_only_what_has_long_products() {
        for (target, features, usual) in KNOWN {
            let kept = usual.split(' ').filter(|it| !["long_multiply", "arm_dsp"].contains(it));
            let flags = Flags { short_multiply: true, ..NO_FLAGS };
            assert_eq!(described(target, features, flags), Vec::from_iter(kept), "{target}");
        }
    }

    #[test]
    fn options_that_the_arm_kernels_would_break_are_noticed() {
        for (options, expected) in [
            ("-C\x1frelocation-model=ropi-rwpi", true),
            ("-Crelocation-model=rwpi", true),
            ("-Clink-arg=-Tlink.x\x1f-Ctarget-feature=+dsp,+strict-align", true),
            ("-Ctarget-feature=+reserve-r9", true),
            ("-Ctarget-feature=-strict-align\x1f-Crelocation-model=static", false),
            ("", false),
        ] {
            assert_eq!(rule_out_arm_kernels(options), expected, "{options:?}");
        }
    }

    #[test]
    fn armv8_m_gets_the_dsp_kernels_if_the_options_promise_them() {
        for (options, expected) in [
            ("", false),
            ("-C\x1ftarget-cpu=cortex-m33", true),
            ("-Ctarget-cpu=cortex-m33\x1f-Ctarget-cpu=generic", false),
            ("-Ctarget-feature=+dsp,-dsp\x1f-Ctarget-cpu=cortex-m55", false),
            ("-Ctarget-feature=+fp16,+dsp", true),
        ] {
            let flags = Flags { dsp: name_a_core_with_dsp(options), ..NO_FLAGS };
            assert_eq!(
                described("thumbv8m.main-none-eabi", "", flags).contains(&"arm_dsp"),
                expected,
                "{options:?}"
            );
            assert!(!described("thumbv7m-none-eabi", "", flags).contains(&"arm_dsp"));
        }
    }

    #[test]
    fn the_portable_flag_takes_away_every_kernel_and_leaves_the_multiplier() {
        for (target, features, usual) in KNOWN {
            let kept =
                usual.split(' ').filter(|it| ["long_multiply", "unaligned_loads"].contains(it));
            let expected: Vec<_> = ["portable"].into_iter().chain(kept).collect();
            let flags = Flags { portable: true, ..NO_FLAGS };
            assert_eq!(described(target, features, flags), expected, "{target}");
        }
    }
}
