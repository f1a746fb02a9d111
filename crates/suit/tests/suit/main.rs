//! The device's side of an update, from the bytes of an envelope to power cuts.

mod board;
mod bootloader;
mod download;
mod embassy;
mod encrypted;
mod generations;
mod lamp;
mod layout;
mod malformed;
mod power_cuts;
mod processor;
mod recovery;
mod sensor;
mod slots;
mod stored;
mod support;
mod trust;
mod updater;
