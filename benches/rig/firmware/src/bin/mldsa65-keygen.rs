//! Benchmark: ML-DSA-65 key generation.

#![no_std]
#![no_main]

use pqmote::Secret;
use pqmote::mldsa::{MlDsa65, ParameterSet};
use pqmote_firmware::{mldsa, program_with_output};

program_with_output!(Secret<{ MlDsa65::EXPANDED_KEY_LEN }> = Secret::zeroed(), mldsa::generate::<MlDsa65, _>);
