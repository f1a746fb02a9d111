//! Benchmark: hedged ML-DSA-65 signing, with the checks of the expanded key.

#![no_std]
#![no_main]

use pqmote::mldsa::{MlDsa65, ParameterSet};
use pqmote_firmware::{mldsa, program_with_output};

program_with_output!([u8; MlDsa65::SIGNATURE_LEN] = [0; _], mldsa::sign::<MlDsa65>);
