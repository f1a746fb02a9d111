//! The registry: one line for each scheme or protocol, whose folder declares a
//! [`Scheme`](pqmote_checks::Scheme). The manual's tables keep this order.
//!
//! In a folder, `inputs.rs` is compiled both here and into its programs. `chip` and `memcheck.rs`
//! are compiled only into the programs.

macro_rules! registry {
    ($($folder:ident,)*) => {
        $(pub mod $folder;)*

        pub const REGISTRY: pqmote_checks::Registry =
            pqmote_checks::Registry(&[$((stringify!($folder), &$folder::SCHEME),)*]);
    };
}

registry! {
    lms,
    mldsa,
    slhdsa,
    falcon,
    mlkem,
    classical,
    hashes,
    suit,
    boot,
    c,
    tls,
    link,
    rlwe,
    ntru,
    walnut,
    multivariate,
    thesis,
}
