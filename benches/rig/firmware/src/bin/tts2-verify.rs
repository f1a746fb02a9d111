//! Benchmark: verifying TTS2, and so Rainbow2.

#![no_std]
#![no_main]

pqmote_firmware::program!(pqmote_firmware::multivariate::verify::<pqmote::multivariate::Tts2>);
