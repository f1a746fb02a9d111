//! What each fuzz target checks, as plain functions. libFuzzer calls them from `../fuzz_targets`,
//! and this crate's test calls them on the committed corpus.

pub mod corpus;
pub mod targets;
