//! Benchmark: hedged ML-DSA-87 signing, with the checks of the expanded key.

#![no_std]
#![no_main]

use pqmote::mldsa::{MlDsa87, ParameterSet};
use pqmote_firmware::{mldsa, program_with_output};

program_with_output!([u8; MlDsa87::SIGNATURE_LEN] = [0; _], mldsa::sign::<MlDsa87>);
