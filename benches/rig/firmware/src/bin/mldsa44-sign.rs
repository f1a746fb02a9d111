//! Benchmark: hedged ML-DSA-44 signing, with the checks of the expanded key.

#![no_std]
#![no_main]

use pqmote::mldsa::{MlDsa44, ParameterSet};
use pqmote_firmware::{mldsa, program_with_output};

program_with_output!([u8; MlDsa44::SIGNATURE_LEN] = [0; _], mldsa::sign::<MlDsa44>);
