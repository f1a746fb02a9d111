//! Benchmark: ML-KEM-1024 encapsulation.

#![no_std]
#![no_main]

use pqmote::mlkem::{MlKem1024, ParameterSet};
use pqmote_firmware::{mlkem, program_with_output};

program_with_output!([u8; MlKem1024::CIPHERTEXT_LEN] = [0; _], mlkem::encapsulate::<MlKem1024>);
