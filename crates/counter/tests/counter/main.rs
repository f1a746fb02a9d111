//! The counter on the strict mock flash.

mod asynch;
mod interface;
mod mock;
mod model;
mod openers;
mod real_flash;
mod stored;
