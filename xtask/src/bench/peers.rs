//! Other Rust crates, on the very inputs of our cases.

use anyhow::Result;

use super::cases::{self, Case, Samples};
use crate::firmware::OptLevel;

/// A crate, and its case.
pub struct Peer {
    pub package: &'static str,
    pub case: &'static str,
}

/// One of our cases, with what it does in words, and the crates that do the same.
pub struct Comparison {
    pub title: &'static str,
    pub ours: &'static str,
    pub peers: &'static [Peer],
}

const LMS: Comparison = Comparison {
    title: "LMS verify, H10/W4",
    ours: "lms-verify-h10w4",
    peers: &[Peer { package: "hbs-lms", case: "peer-hbs-lms" }],
};
const ML_DSA: Comparison = Comparison {
    title: "ML-DSA-44 verify",
    ours: "mldsa44-verify",
    peers: &[
        Peer { package: "libcrux-ml-dsa", case: "peer-libcrux-ml-dsa" },
        Peer { package: "ml-dsa", case: "peer-ml-dsa" },
    ],
};
const FALCON: Comparison = Comparison {
    title: "Falcon-512 verify",
    ours: "falcon512-verify",
    peers: &[Peer { package: "fn-dsa-vrfy", case: "peer-fn-dsa" }],
};
const ML_KEM: Comparison = Comparison {
    title: "ML-KEM-768 decapsulation",
    ours: "mlkem768-decaps",
    peers: &[
        Peer { package: "libcrux-ml-kem", case: "peer-libcrux-ml-kem" },
        Peer { package: "ml-kem", case: "peer-ml-kem" },
    ],
};

pub const COMPARISONS: [Comparison; 4] = [LMS, ML_DSA, FALCON, ML_KEM];

const fn case(peer: &Peer, inputs: fn() -> Result<Samples>) -> Case {
    let (name, opt, boards) = (peer.case, OptLevel::Speed, &["qemu-m4"]);
    Case { name, profile: "fast", program: name, opt, inputs, boards, budgets: &[] }
}

pub const CASES: &[Case] = &[
    case(&LMS.peers[0], || LMS.inputs()),
    case(&ML_DSA.peers[0], || ML_DSA.inputs()),
    case(&ML_DSA.peers[1], || ML_DSA.inputs()),
    case(&FALCON.peers[0], || FALCON.inputs()),
    case(&ML_KEM.peers[0], || ML_KEM.inputs()),
    case(&ML_KEM.peers[1], || ML_KEM.inputs()),
];

impl Comparison {
    fn inputs(&self) -> Result<Samples> {
        (cases::named(self.ours)?.inputs)()
    }
}

pub fn is_peer(case: &Case) -> bool {
    CASES.iter().any(|peer| peer.name == case.name)
}
