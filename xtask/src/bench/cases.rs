//! The benchmark cases, and the budgets that they must meet.

use pqmote::hash::HashFunction;

use super::inputs::Inputs;
use crate::firmware::OptLevel;

pub struct Case {
    pub name: &'static str,
    pub profile: &'static str,
    pub program: &'static str,
    pub opt: OptLevel,
    pub inputs: Inputs,
    /// The emulated boards that it runs on by default.
    pub boards: &'static [&'static str],
    pub budgets: &'static [Budget],
}

/// Limits on instructions, stack and flash, which one build must meet together.
pub struct Budget {
    pub board: &'static str,
    pub limits: [u64; 3],
}

const ALL: &[&str] = &["qemu-m0", "qemu-m3", "qemu-m4", "qemu-rv32"];
const TUNED: &[&str] = &["qemu-m4", "qemu-rv32"];

const fn sha256(levels: &'static [(u32, u32)], expected_compressions: u64) -> Inputs {
    Inputs::Lms {
        hash: HashFunction::Sha256,
        levels,
        expected_compressions: Some(expected_compressions),
    }
}

const H10W4: Case = Case {
    name: "lms-verify-h10w4",
    profile: "fast",
    program: "lms-verify",
    opt: OptLevel::Size,
    inputs: sha256(&[(10, 4)], 563),
    boards: TUNED,
    budgets: &[],
};

pub const CASES: &[Case] = &[
    Case {
        boards: ALL,
        budgets: &[
            Budget { board: "qemu-m4", limits: [1_000_000, 768, 4_608] },
            Budget { board: "qemu-rv32", limits: [2_100_000, 1_024, 16_384] },
        ],
        ..H10W4
    },
    Case {
        profile: "small",
        program: "lms-verify-small",
        boards: ALL,
        budgets: &[Budget { board: "qemu-m4", limits: [2_900_000, 600, 2_400] }],
        ..H10W4
    },
    Case {
        name: "lms-verify-h10w8",
        inputs: sha256(&[(10, 8)], 4_487),
        budgets: &[Budget { board: "qemu-m4", limits: [7_850_000, 768, 4_608] }],
        ..H10W4
    },
    Case {
        name: "lms-verify-2xh5w4",
        inputs: sha256(&[(5, 4), (5, 4)], 1_106),
        budgets: &[Budget { board: "qemu-m4", limits: [1_970_000, 768, 4_608] }],
        ..H10W4
    },
    Case { name: "lms-stream-h10w4", program: "verify", ..H10W4 },
    Case { name: "lms-reader-h10w4", program: "lms-verify-reader", ..H10W4 },
    Case {
        name: "lms-shake256-h10w4",
        program: "lms-verify-shake",
        inputs: Inputs::Lms {
            hash: HashFunction::Shake256,
            levels: &[(10, 4)],
            expected_compressions: None,
        },
        ..H10W4
    },
    Case {
        name: "sha256-16k",
        program: "sha256",
        inputs: Inputs::Sha256 { len: 16 * 1024 },
        boards: ALL,
        ..H10W4
    },
];
