//! The counter on the strict mock flash.

mod model;
