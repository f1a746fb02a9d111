//! Benchmark: verifying TTS, and so Rainbow over GF(31).

#![no_std]
#![no_main]

pqmote_firmware::program!(pqmote_firmware::multivariate::verify::<pqmote::multivariate::Tts>);
