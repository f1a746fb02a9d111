//! Benchmark: ML-DSA-44 key generation.

#![no_std]
#![no_main]

use pqmote::Secret;
use pqmote::mldsa::{MlDsa44, ParameterSet};
use pqmote_firmware::{mldsa, program_with_output};

program_with_output!(Secret<{ MlDsa44::EXPANDED_KEY_LEN }> = Secret::zeroed(), mldsa::generate::<MlDsa44, _>);
