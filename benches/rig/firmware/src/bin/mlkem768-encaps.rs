//! Benchmark: ML-KEM-768 encapsulation.

#![no_std]
#![no_main]

use pqmote::mlkem::{MlKem768, ParameterSet};
use pqmote_firmware::{mlkem, program_with_output};

program_with_output!([u8; MlKem768::CIPHERTEXT_LEN] = [0; _], mlkem::encapsulate::<MlKem768>);
