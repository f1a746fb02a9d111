//! Falcon through the public API. `support` has the helpers; each other module is a topic.

mod encodings;
mod norm;
mod peer;
mod signing;
mod suite;
mod support;
