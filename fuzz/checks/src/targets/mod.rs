//! One module for each target. Each describes its input, and says what must hold.

mod bootloader;
mod counter;
mod curves;
mod download;
mod falcon;
mod key_file;
mod layout;
mod link;
mod lms;
mod lms_signer;
mod mcuboot;
mod mldsa;
mod mlkem;
mod multivariate;
mod ntru;
mod rlwe;
mod rsa;
mod slhdsa;
mod suit;
mod suit_file;
mod tls;
mod updater;
mod walnut;

pub struct Target {
    /// As `cargo fuzz` and `cargo xtask fuzz` call it.
    pub name: &'static str,
    /// Panics if the input shows a bug.
    pub check: fn(&[u8]),
    /// Valid inputs, for a corpus to start from.
    pub seeds: fn() -> Vec<Vec<u8>>,
}

pub const BOOTLOADER: Target =
    Target { name: "bootloader", check: bootloader::check, seeds: bootloader::seeds };
pub const COUNTER: Target =
    Target { name: "counter", check: counter::check, seeds: counter::seeds };
pub const CURVES: Target = Target { name: "curves", check: curves::check, seeds: curves::seeds };
pub const DOWNLOAD: Target =
    Target { name: "download", check: download::check, seeds: download::seeds };
pub const FALCON: Target = Target { name: "falcon", check: falcon::check, seeds: falcon::seeds };
pub const KEY_FILE: Target =
    Target { name: "key-file", check: key_file::check, seeds: key_file::seeds };
pub const LAYOUT: Target = Target { name: "layout", check: layout::check, seeds: layout::seeds };
pub const LINK: Target = Target { name: "link", check: link::check, seeds: link::seeds };
pub const LMS: Target = Target { name: "lms", check: lms::check, seeds: lms::seeds };
pub const LMS_SIGNER: Target =
    Target { name: "lms-signer", check: lms_signer::check, seeds: lms_signer::seeds };
pub const MCUBOOT: Target =
    Target { name: "mcuboot", check: mcuboot::check, seeds: mcuboot::seeds };
pub const MLDSA: Target = Target { name: "mldsa", check: mldsa::check, seeds: mldsa::seeds };
pub const MLKEM: Target = Target { name: "mlkem", check: mlkem::check, seeds: mlkem::seeds };
pub const MULTIVARIATE: Target =
    Target { name: "multivariate", check: multivariate::check, seeds: multivariate::seeds };
pub const NTRU: Target = Target { name: "ntru", check: ntru::check, seeds: ntru::seeds };
pub const RLWE: Target = Target { name: "rlwe", check: rlwe::check, seeds: rlwe::seeds };
pub const RSA: Target = Target { name: "rsa", check: rsa::check, seeds: rsa::seeds };
pub const SLHDSA: Target = Target { name: "slhdsa", check: slhdsa::check, seeds: slhdsa::seeds };
pub const SUIT: Target = Target { name: "suit", check: suit::check, seeds: suit::seeds };
pub const SUIT_FILE: Target =
    Target { name: "suit-file", check: suit_file::check, seeds: suit_file::seeds };
pub const TLS_CLIENT: Target =
    Target { name: "tls-client", check: tls::check_client, seeds: tls::client_seeds };
pub const TLS_SERVER: Target =
    Target { name: "tls-server", check: tls::check_server, seeds: tls::server_seeds };
pub const UPDATER: Target =
    Target { name: "updater", check: updater::check, seeds: updater::seeds };
pub const WALNUT: Target = Target { name: "walnut", check: walnut::check, seeds: walnut::seeds };

pub const ALL: &[Target] = &[
    BOOTLOADER,
    COUNTER,
    CURVES,
    DOWNLOAD,
    FALCON,
    KEY_FILE,
    LAYOUT,
    LINK,
    LMS,
    LMS_SIGNER,
    MCUBOOT,
    MLDSA,
    MLKEM,
    MULTIVARIATE,
    NTRU,
    RLWE,
    RSA,
    SLHDSA,
    SUIT,
    SUIT_FILE,
    TLS_CLIENT,
    TLS_SERVER,
    UPDATER,
    WALNUT,
];
