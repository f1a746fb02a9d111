//! Benchmark: ML-KEM-512 encapsulation.

#![no_std]
#![no_main]

use pqmote::mlkem::{MlKem512, ParameterSet};
use pqmote_firmware::{mlkem, program_with_output};

program_with_output!([u8; MlKem512::CIPHERTEXT_LEN] = [0; _], mlkem::encapsulate::<MlKem512>);
