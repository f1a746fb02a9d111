//! From a URI to a session with its one token.

use std::env::{self, consts};
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail};
use cryptoki::context::{CInitializeArgs, CInitializeFlags, Pkcs11};
use cryptoki::error::{Error, RvError};
use cryptoki::session::Session;
use cryptoki::slot::{Slot, TokenInfo};

use super::Uri;

const MODULE_VARIABLE: &str = "PQMOTE_PKCS11_MODULE";

pub struct Token {
    pub session: Session,
    pub info: TokenInfo,
}

impl Token {
    /// Fails unless exactly one token fits, so that a PIN never counts against another.
    pub fn open(uri: &Uri) -> Result<Self> {
        let module = load(uri)?;
        let mut all = Vec::new();
        for slot in module.get_slots_with_token().map_err(explain)? {
            // A reader may hold a card that this module does not know.
            let info = module.get_token_info(slot).ok().filter(TokenInfo::token_initialized);
            all.extend(info.map(|info| (slot, info)));
        }
        let labels =
            Vec::from_iter(all.iter().map(|(_, info)| format!("{:?}", info.label()))).join(", ");
        all.retain(|(slot, info)| fits(uri, &module, *slot, info).unwrap_or(false));
        match (all.pop(), all.len()) {
            (Some((slot, info)), 0) => {
                // An HSS key changes when it signs, which some tokens allow only in such a session.
                let session =
                    module.open_rw_session(slot).or_else(|_| module.open_ro_session(slot));
                Ok(Self { session: session.map_err(explain)?, info })
            }
            (None, _) if labels.is_empty() => bail!("the module has no token"),
            (None, _) => bail!("no token fits it. The module has {labels}"),
            _ => bail!(
                "several tokens fit it: add `token=LABEL` or `serial=NUMBER`. The module has {labels}"
            ),
        }
    }
}

fn load(uri: &Uri) -> Result<Pkcs11> {
    let by_name = uri
        .text("module-name")?
        .map(|name| format!("{}{name}{}", consts::DLL_PREFIX, consts::DLL_SUFFIX));
    let path = uri.text("module-path")?.map(PathBuf::from).or(by_name.map(PathBuf::from));
    let path = path.or(env::var_os(MODULE_VARIABLE).filter(|it| !it.is_empty()).map(PathBuf::from));
    let path = path.with_context(|| {
        format!("name the token's library with `?module-path=FILE`, or in {MODULE_VARIABLE}")
    })?;
    let module = Pkcs11::new(&path)
        .map_err(explain)
        .with_context(|| format!("cannot load {}", path.display()))?;
    // A module may have threads of its own, and another key may share it, so it is never unloaded.
    std::mem::forget(module.clone());
    match module.initialize(CInitializeArgs::new(CInitializeFlags::OS_LOCKING_OK)) {
        Ok(()) | Err(Error::Pkcs11(RvError::CryptokiAlreadyInitialized, _)) => Ok(module),
        Err(error) => Err(explain(error).context(format!("cannot start {}", path.display()))),
    }
}

fn fits(uri: &Uri, module: &Pkcs11, slot: Slot, token: &TokenInfo) -> Result<bool, Error> {
    let (library, reader) = (module.get_library_info()?, module.get_slot_info(slot)?);
    let (id, version) = (slot.id().to_string(), library.library_version());
    // Section 2.3: `1` is version 1.0.
    let version = match uri.get("library-version").is_some_and(|it| !it.contains(&b'.'))
        && version.minor() == 0
    {
        true => version.major().to_string(),
        false => format!("{}.{}", version.major(), version.minor()),
    };
    let actual = [
        ("token", token.label()),
        ("manufacturer", token.manufacturer_id()),
        ("serial", token.serial_number()),
        ("model", token.model()),
        ("library-manufacturer", library.manufacturer_id()),
        ("library-description", library.library_description()),
        ("library-version", &version),
        ("slot-id", &id),
        ("slot-description", reader.slot_description()),
        ("slot-manufacturer", reader.manufacturer_id()),
    ];
    Ok(actual
        .iter()
        .all(|(name, value)| uri.get(name).is_none_or(|wanted| wanted == value.as_bytes())))
}

/// The crate's own text is a paragraph of the standard.
pub fn explain(error: Error) -> anyhow::Error {
    match error {
        Error::Pkcs11(RvError::PinIncorrect | RvError::PinInvalid | RvError::PinLenRange, _) => {
            anyhow!("the PIN is wrong. A token locks after a few such tries")
        }
        Error::Pkcs11(RvError::PinLocked, _) => anyhow!("the token's PIN is locked"),
        Error::Pkcs11(code, function) => anyhow!("C_{function:?} gave {code:?}"),
        other => anyhow!("{other}"),
    }
}
