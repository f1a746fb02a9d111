//! The files that the command writes beside keys, signatures and envelopes.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, bail};
use pqmote::mldsa::{MlDsa44, MlDsa65, MlDsa87, ParameterSet, PreparedKey};
use serde_json::json;

use super::Facts;
use crate::custody::{Cache, Ledger};
use crate::format::{signature, text};
use crate::mcuboot::{Found, ImageFile};
use crate::scheme::lms::names;
use crate::storage::{MAX_SMALL_LEN, open_regular};
use crate::suit::{cose, hex_file};

/// These may be longer than a key, so their start decides.
pub fn of_long_file(path: &Path) -> Result<Option<Facts>> {
    let (Ok(file), mut start) = (open_regular(path), Vec::new()) else { return Ok(None) };
    let len = file.metadata()?.len();
    file.take(MAX_SMALL_LEN).read_to_end(&mut start)?;
    Ok(Some(if let Some(fingerprint) = Ledger::fingerprint_in(&start, path)? {
        vec![("kind", json!("ledger")), ("key_fingerprint", json!(hex::encode(fingerprint)))]
    } else if let Some(top) = Cache::top_level(&start, len) {
        vec![
            ("kind", json!("tree cache")),
            ("algorithm", json!("lms")),
            ("top_level", json!(names::levels(&[top]))),
        ]
    } else if hex_file::is_one(path) {
        vec![("kind", json!("Intel HEX"))]
    } else {
        return Ok(None);
    }))
}

pub fn of_small_file(file: &[u8], path: &Path) -> Result<Option<Facts>> {
    if cose::is_to_be_signed(file) {
        return Ok(Some(vec![("kind", json!("bytes to be signed")), ("size", json!(file.len()))]));
    }
    let blocks = text::decode(file, |_| true).unwrap_or_default();
    let Some(prepared) = blocks.first().map(|it| &it.bytes).filter(|it| it.starts_with(b"MLDSA"))
    else {
        return Ok(None);
    };
    let checked = match prepared.get(6..8) {
        Some([4, 4]) => check::<MlDsa44>(prepared).map(|()| "ml-dsa-44"),
        Some([6, 5]) => check::<MlDsa65>(prepared).map(|()| "ml-dsa-65"),
        Some([8, 7]) => check::<MlDsa87>(prepared).map(|()| "ml-dsa-87"),
        _ => bail!("{} is a prepared key of no known parameter set", path.display()),
    };
    let algorithm =
        checked.with_context(|| format!("cannot read the prepared key {}", path.display()))?;
    Ok(Some(vec![("kind", json!("prepared key")), ("algorithm", json!(algorithm))]))
}

fn check<P: ParameterSet>(bytes: &[u8]) -> Result<()> {
    Ok(PreparedKey::<P>::new(bytes)?.check_integrity()?)
}

pub fn of_image(image: &ImageFile<'_>) -> Result<Facts> {
    let found = Found::all(image)?;
    let describe = |it: &Found<'_>| {
        let algorithm =
            signature::name_schemes(it.signature).filter(|names| names.starts_with(it.family));
        let mut facts = json!({
            "algorithm": algorithm.as_deref().unwrap_or(it.family),
            "signature_size": it.signature.len(),
        });
        it.lms.iter().for_each(|info| facts["index"] = json!(info.index()));
        facts
    };
    let mut facts = vec![
        ("kind", json!("MCUboot image")),
        ("version", json!(image.version()?)),
        ("signatures", found.iter().map(describe).collect()),
    ];
    facts
        .extend(found.iter().find_map(|it| it.lms.as_ref()).map(|it| ("index", json!(it.index()))));
    Ok(facts)
}
