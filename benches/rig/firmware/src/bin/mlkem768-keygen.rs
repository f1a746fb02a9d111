//! Benchmark: ML-KEM-768 key generation.

#![no_std]
#![no_main]

use pqmote::Secret;
use pqmote::mlkem::{MlKem768, ParameterSet};
use pqmote_firmware::{mlkem, program_with_output};

program_with_output!(Secret<{ MlKem768::EXPANDED_KEY_LEN }> = Secret::zeroed(), mlkem::generate::<MlKem768, _>);
