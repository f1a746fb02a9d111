//! Tests of the real binary, each in a folder of its own.

mod accidents;
mod adopt;
mod audit;
mod basics;
mod cache;
mod encrypted;
mod export;
#[cfg(target_os = "linux")]
mod faults;
mod files;
mod fixtures;
mod foreign;
#[cfg(unix)]
mod help;
mod import;
mod mcuboot;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod memory;
mod outputs;
mod probe;
mod sandbox;
mod secrets;
mod slhdsa;
mod sources;
mod split;
mod stateless;
mod stored;
mod suit;
#[cfg(unix)]
mod token;
