//! Benchmark: ML-KEM-1024 key generation.

#![no_std]
#![no_main]

use pqmote::Secret;
use pqmote::mlkem::{MlKem1024, ParameterSet};
use pqmote_firmware::{mlkem, program_with_output};

program_with_output!(Secret<{ MlKem1024::EXPANDED_KEY_LEN }> = Secret::zeroed(), mlkem::generate::<MlKem1024, _>);
