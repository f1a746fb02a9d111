//! A key in a hardware module, through PKCS #11 (version 3.2).

mod key_type;
mod login;
mod module;
mod uri;

use anyhow::{Context, Result, bail, ensure};
use cryptoki::object::{Attribute, AttributeType, ObjectClass, ObjectHandle};
use cryptoki::session::Session;
use pqmote::sig;

use self::key_type::KeyType;
use self::module::Token;
pub use self::uri::{Uri, is_uri, without_query};
use crate::message::Message;
use crate::scheme::PublicKey;

/// A key pair that a URI names.
pub struct TokenKey {
    uri: Uri,
    token: Token,
    key_type: KeyType,
    pub public: PublicKey,
}

/// Its private half, after a login.
pub struct TokenSigner<'k> {
    key: &'k TokenKey,
    handle: ObjectHandle,
}

impl TokenKey {
    /// Logs in only if the public key does not show without that.
    pub fn find(uri: &str) -> Result<Self> {
        let uri = Uri::parse(uri)?;
        let token = Token::open(&uri)?;
        let found = match only(&token.session, ObjectClass::PUBLIC_KEY, &uri.key_template())? {
            Some(found) => found,
            None => {
                login::log_in(&token, &uri)?;
                let (_, private) = private_key(&token.session, &uri.key_template())?;
                let found = only(
                    &token.session,
                    ObjectClass::PUBLIC_KEY,
                    &twin_template(&token.session, private)?,
                )?;
                found.context("the token has the private key, but no public key with its id")?
            }
        };
        let (key_type, handle) = found;
        let public =
            key_type.public_key(&token.session, handle).context("cannot read its public key")?;
        let uri = uri.with_twin(twin_template(&token.session, handle)?);
        Ok(Self { uri, token, key_type, public })
    }

    pub fn signer(&self) -> Result<TokenSigner<'_>> {
        let session = &self.token.session;
        login::log_in(&self.token, &self.uri)?;
        let named = only(session, ObjectClass::PRIVATE_KEY, &self.uri.key_template())?;
        let (key_type, handle) = named.map_or_else(|| private_key(session, &self.uri.twin), Ok)?;
        ensure!(
            key_type == self.key_type,
            "its private and its public key are of different schemes"
        );
        let asks_each_time = attribute(session, handle, AttributeType::AlwaysAuthenticate)?;
        ensure!(
            asks_each_time != Some(Attribute::AlwaysAuthenticate(true)),
            "the key wants the PIN again for each signature (CKA_ALWAYS_AUTHENTICATE), which pqmote cannot give"
        );
        Ok(TokenSigner { key: self, handle })
    }

    /// The limit on a message that the token takes in one piece.
    pub fn longest_message(&self) -> Option<usize> {
        self.key_type.longest_message()
    }
}

impl TokenSigner<'_> {
    /// `last_check` runs just before the token signs, since an HSS key then spends a one-time key.
    pub fn sign<T>(
        &self,
        message: &mut Message,
        context: sig::Context<'_>,
        last_check: impl FnOnce() -> Result<T>,
    ) -> Result<(Vec<u8>, T)> {
        let TokenKey { token, key_type, .. } = self.key;
        let (input, checked) = (key_type.input(message)?, last_check()?);
        let signature = key_type.sign(&token.session, self.handle, &input, context);
        Ok((signature.context("the token did not sign")?, checked))
    }
}

fn attribute(
    session: &Session,
    object: ObjectHandle,
    kind: AttributeType,
) -> Result<Option<Attribute>> {
    Ok(session.get_attributes(object, &[kind]).map_err(module::explain)?.pop())
}

/// What finds the other half of a pair: the id, or the label if there is none.
fn twin_template(session: &Session, object: ObjectHandle) -> Result<Vec<Attribute>> {
    let id = attribute(session, object, AttributeType::Id)?
        .filter(|id| *id != Attribute::Id(Vec::new()));
    Ok(Vec::from_iter(id.or(attribute(session, object, AttributeType::Label)?)))
}

fn private_key(session: &Session, template: &[Attribute]) -> Result<(KeyType, ObjectHandle)> {
    only(session, ObjectClass::PRIVATE_KEY, template)?.context("the token has no such private key")
}

/// The one object that fits, if any does.
fn only(
    session: &Session,
    class: ObjectClass,
    template: &[Attribute],
) -> Result<Option<(KeyType, ObjectHandle)>> {
    let find = |more: &[Attribute]| {
        session
            .find_objects(&[template, &[Attribute::Class(class)], more].concat())
            .map_err(module::explain)
    };
    match find(&[])?[..] {
        [] => Ok(None),
        // The crate cannot read a type that it has no name for, such as HSS, but it can search by one.
        [handle] => match KeyType::ALL
            .into_iter()
            .find(|it| find(&[it.attribute()]).is_ok_and(|all| !all.is_empty()))
        {
            Some(key_type) => Ok(Some((key_type, handle))),
            None => bail!("its key is none of ML-DSA, SLH-DSA, HSS, Ed25519 and P-256"),
        },
        ref several => bail!("{} keys fit it: add `object=LABEL` or `id=%01`", several.len()),
    }
}
