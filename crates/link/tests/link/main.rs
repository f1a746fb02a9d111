//! Two links on a simulated line, with their counters in mock flash.

mod async_flash;
mod authenticity;
mod format;
mod line;
mod power;
mod reuse;
mod sending;
mod streams;
mod support;
