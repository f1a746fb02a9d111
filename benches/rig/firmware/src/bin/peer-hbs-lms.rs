//! Benchmark: LMS verification by the crate `hbs-lms`.

#![no_std]
#![no_main]

fn verify([key, message, signature]: &[&[u8]; 3]) -> Result<(), ()> {
    hbs_lms::verify::<hbs_lms::Sha256_256>(message, signature, key).map_err(drop)
}

pqmote_firmware::program!(verify);
