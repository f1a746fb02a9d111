//! Benchmark: ML-DSA-87 key generation.

#![no_std]
#![no_main]

use pqmote::Secret;
use pqmote::mldsa::{MlDsa87, ParameterSet};
use pqmote_firmware::{mldsa, program_with_output};

program_with_output!(Secret<{ MlDsa87::EXPANDED_KEY_LEN }> = Secret::zeroed(), mldsa::generate::<MlDsa87, _>);
