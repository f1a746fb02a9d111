//! LMS and HSS through the public API. `rfc` and `support` are helpers; each other module is a topic.

mod boundaries;
mod cache;
mod derivation;
mod device;
mod fast_verify;
mod faults;
mod hardware;
mod interface;
#[cfg(feature = "embedded-io-07")]
mod io;
mod malformed;
mod peer;
mod properties;
mod reader;
mod rfc;
mod shapes;
mod store;
mod suite;
mod support;
