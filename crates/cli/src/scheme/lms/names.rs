//! What the command line and the key file call LMS parameters.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use pqmote::hash::HashFunction;
use pqmote::lms::{Form, Height, Level, Params, Width};

use crate::report;

/// A key file stores a hash as its position here, so rows are only ever added at the end.
pub const HASHES: [(HashFunction, &str); 6] = [
    (HashFunction::Sha256, "sha256"),
    (HashFunction::Sha256_192, "sha256-192"),
    (HashFunction::Shake256, "shake256"),
    (HashFunction::Shake256_192, "shake256-192"),
    (HashFunction::Sha3_256, "sha3-256"),
    (HashFunction::AsconHash256, "ascon-hash256"),
];

pub fn hash(function: HashFunction) -> &'static str {
    HASHES.iter().find(|(known, _)| *known == function).map_or("an unknown hash", |row| row.1)
}

fn is_standard(function: HashFunction) -> bool {
    !matches!(function, HashFunction::Sha3_256 | HashFunction::AsconHash256)
}

pub fn warn_if_non_standard(function: HashFunction) {
    if !is_standard(function) {
        report::warn(format!("LMS with {} is not standard: only pqmote knows it", hash(function)));
    }
}

pub fn hash_parser() -> impl TypedValueParser<Value = HashFunction> {
    let offered =
        HASHES.iter().filter(|row| cfg!(feature = "lms-non-standard") || is_standard(row.0));
    PossibleValuesParser::new(offered.map(|row| row.1))
        .try_map(|name| HASHES.iter().find(|row| row.1 == name).map(|row| row.0).ok_or("unknown"))
}

pub fn form(form: Form) -> &'static str {
    match form {
        Form::Hss => "hss",
        Form::Bare => "bare",
    }
}

/// As `--levels` takes them.
pub fn levels(levels: &[Level]) -> String {
    let name = |level: &Level| format!("{}/{}", level.height.get(), level.width.get());
    levels.iter().map(name).collect::<Vec<_>>().join(",")
}

/// The options of `keygen` that give such a key.
pub fn options(function: HashFunction, params: &Params) -> String {
    let bare = if params.form() == Form::Bare { " --bare" } else { "" };
    format!("--hash {} --levels {}{bare}", hash(function), levels(params.levels()))
}

pub fn parse_levels(text: &str) -> Result<Params, &'static str> {
    let level = |text: &str| {
        let (h, w) = text.split_once('/').ok_or("a level is HEIGHT/WIDTH, such as 15/4")?;
        let height = h.trim().parse().ok().and_then(Height::new);
        let width = w.trim().parse().ok().and_then(Width::new);
        Ok(Level::new(
            height.ok_or("a height is 5, 10, 15, 20 or 25")?,
            width.ok_or("a width is 1, 2, 4 or 8")?,
        ))
    };
    let levels: Vec<_> = text.split(',').map(level).collect::<Result<_, &str>>()?;
    Params::hss(&levels).map_err(|_| "a key has at most 8 levels")
}
