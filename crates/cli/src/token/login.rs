//! The user's PIN.

use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use cryptoki::session::{SessionState, UserType};
use cryptoki::types::RawAuthPin;

use super::Uri;
use super::module::{Token, explain};
use crate::passphrase::{self, Passphrase};
use crate::storage::read_small;

const PIN_VARIABLE: &str = "PQMOTE_PIN";

/// Tries one PIN, once.
pub fn log_in(Token { session, info }: &Token, uri: &Uri) -> Result<()> {
    let state = session.get_session_info().map_err(explain)?.session_state();
    if matches!(state, SessionState::RoUser | SessionState::RwUser) || !info.login_required() {
        return Ok(());
    }
    let given = given(uri)?;
    if given.is_none()
        && info.protected_authentication_path()
        && std::env::var_os(PIN_VARIABLE).is_none()
    {
        return session.login(UserType::User, None).map_err(explain);
    }
    let ask = || {
        passphrase::get(
            PIN_VARIABLE,
            &format!("PIN of {:?}: ", info.label()),
            "the token needs its PIN",
        )
    };
    let pin = given.map_or_else(ask, Ok)?;
    ensure!(!pin.is_empty(), "the PIN is empty, so it was not tried");
    session
        .login_with_raw(UserType::User, &RawAuthPin::new(Box::new(pin.to_vec())))
        .map_err(explain)
}

fn given(uri: &Uri) -> Result<Option<Passphrase>> {
    let Some(source) = uri.text("pin-source")? else {
        return Ok(uri.get("pin-value").map(|pin| pin.to_vec().into()));
    };
    ensure!(uri.get("pin-value").is_none(), "the URI has both `pin-source` and `pin-value`");
    let path = source.strip_prefix("file://").or(source.strip_prefix("file:")).unwrap_or(source);
    // The name is not quoted, since it may be the PIN by mistake.
    let file = read_small(Path::new(path))
        .map_err(|error| anyhow!("cannot read the file in `pin-source`: {}", error.root_cause()))?;
    let text = encoding_rs::UTF_8.decode(&file).0;
    Ok(Some(
        text.split(['\r', '\n']).next().unwrap_or_default().trim_end().as_bytes().to_vec().into(),
    ))
}
