//! PKCS #11 URIs (RFC 7512). No error quotes a value, since it may be a PIN.

use anyhow::{Context, Result, bail, ensure};
use cryptoki::object::Attribute;
use percent_encoding::percent_decode_str;
use zeroize::Zeroizing;

const SCHEME: &str = "pkcs11:";

/// Sections 2.3 and 2.4. Tools put the last four on either side of the `?`, so all may stand anywhere.
const ATTRIBUTES: [&str; 17] = [
    "token",
    "manufacturer",
    "serial",
    "model",
    "library-manufacturer",
    "library-description",
    "library-version",
    "slot-id",
    "slot-description",
    "slot-manufacturer",
    "object",
    "id",
    "type",
    "pin-source",
    "pin-value",
    "module-name",
    "module-path",
];

pub struct Uri {
    attributes: Vec<(&'static str, Zeroizing<Vec<u8>>)>,
    /// What finds the private key, if it has another label than the public one.
    pub(super) twin: Vec<Attribute>,
}

pub fn is_uri(text: &str) -> bool {
    text.get(..SCHEME.len()).is_some_and(|start| start.eq_ignore_ascii_case(SCHEME))
}

/// The part of a URI that names the key, up to anything about a PIN.
pub fn without_query(uri: &str) -> String {
    let lower = uri.to_ascii_lowercase();
    let end = ["?", "pin-", "pin="].into_iter().filter_map(|mark| lower.find(mark)).min();
    match end {
        Some(end) if uri[end..].starts_with('?') => uri[..end].into(),
        Some(end) => format!("{}...", &uri[..end]),
        None => uri.into(),
    }
}

impl Uri {
    pub fn parse(text: &str) -> Result<Self> {
        let rest =
            text.get(SCHEME.len()..).filter(|_| is_uri(text)).context("it is no PKCS #11 URI")?;
        let (path, query) = rest.split_once('?').unwrap_or((rest, ""));
        let mut uri = Self { attributes: Vec::new(), twin: Vec::new() };
        for pair in path.split(';').chain(query.split('&')).filter(|pair| !pair.is_empty()) {
            let (name, value) =
                pair.split_once('=').context("each part of the URI must be NAME=VALUE")?;
            let Some(name) =
                ATTRIBUTES.into_iter().find(|known| known.eq_ignore_ascii_case(name.trim()))
            else {
                bail!(
                    "the URI has an attribute that RFC 7512 does not define. It has {}",
                    ATTRIBUTES.join(", ")
                )
            };
            ensure!(uri.get(name).is_none(), "the URI has `{name}` twice");
            // Or a PIN would swallow the next attribute, and count as a wrong one.
            let has_next = |rest: &str| {
                ATTRIBUTES
                    .iter()
                    .any(|known| rest.to_ascii_lowercase().starts_with(&format!("{known}=")))
            };
            ensure!(
                !value.split([';', '?', '&']).skip(1).any(has_next),
                "the URI's attributes need `;` between them before the `?`, and `&` after it"
            );
            let is_escape =
                |rest: &str| rest.bytes().take(2).filter(u8::is_ascii_hexdigit).count() == 2;
            ensure!(
                value.split('%').skip(1).all(is_escape),
                "in `{name}`, a % must have two hex digits after it"
            );
            uri.attributes.push((name, Vec::from_iter(percent_decode_str(value)).into()));
        }
        ensure!(
            uri.get("type").is_none_or(|kind| kind == b"private" || kind == b"public"),
            "the URI's `type` must be `private` or `public`"
        );
        Ok(uri)
    }

    pub(super) fn get(&self, name: &str) -> Option<&[u8]> {
        self.attributes.iter().find(|(known, _)| *known == name).map(|(_, value)| &value[..])
    }

    pub(super) fn text(&self, name: &str) -> Result<Option<&str>> {
        self.get(name)
            .map(str::from_utf8)
            .transpose()
            .with_context(|| format!("the URI's `{name}` is not UTF-8"))
    }

    pub(super) fn key_template(&self) -> Vec<Attribute> {
        let label = self.get("object").map(|label| Attribute::Label(label.into()));
        label.into_iter().chain(self.get("id").map(|id| Attribute::Id(id.into()))).collect()
    }

    pub(super) fn with_twin(self, twin: Vec<Attribute>) -> Self {
        Self { twin, ..self }
    }
}
