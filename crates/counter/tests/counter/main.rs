//! The counter on the strict mock flash.

mod interface;
mod mock;
mod model;
mod openers;
mod stored;
