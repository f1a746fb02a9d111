//! Benchmark: key generation and signing with TTS.

#![no_std]
#![no_main]

pqmote_firmware::signer_program!(pqmote::multivariate::Tts);
