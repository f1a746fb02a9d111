//! Benchmark: ML-KEM-512 key generation.

#![no_std]
#![no_main]

use pqmote::Secret;
use pqmote::mlkem::{MlKem512, ParameterSet};
use pqmote_firmware::{mlkem, program_with_output};

program_with_output!(Secret<{ MlKem512::EXPANDED_KEY_LEN }> = Secret::zeroed(), mlkem::generate::<MlKem512, _>);
