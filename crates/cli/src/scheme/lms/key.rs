//! An LMS private key, and its place in a key file. `docs/formats.md` draws the layout.

use anyhow::{Context, Result};
use pqmote::hash::{Hash, HashFunction};
use pqmote::lms::{Form, Height, Level, Params, PrivateKey, Width};
use zeroize::Zeroizing;

use super::names::HASHES;
use super::{PublicKey, Share, with_hash};
use crate::storage::record::{Fields, RecordError};

/// What all of a key's trees follow from.
#[derive(Clone)]
pub struct Secret {
    pub hash: HashFunction,
    pub params: Params,
    pub identifier: [u8; 16],
    pub seed: Zeroizing<Vec<u8>>,
}

impl Secret {
    pub fn generate(hash: HashFunction, params: Params) -> Result<Self> {
        let seed = Zeroizing::new(vec![0; hash.output_len()]);
        let mut secret = Self { hash, params, identifier: [0; 16], seed };
        getrandom::fill(&mut secret.identifier)
            .and_then(|()| getrandom::fill(&mut secret.seed))
            .context("the system gave no random numbers")?;
        Ok(secret)
    }

    pub fn private_key<'c, H: Hash>(&self, hash: H) -> Result<PrivateKey<'c, H>> {
        Ok(PrivateKey::from_seed(hash, self.params, &self.identifier, &self.seed)?)
    }

    pub fn encode(&self) -> Zeroizing<Vec<u8>> {
        let hash = HASHES.iter().take_while(|row| row.0 != self.hash).count();
        let (is_bare, levels) = (self.params.form() == Form::Bare, self.params.levels());
        let mut shape = vec![hash as u8, is_bare.into(), levels.len() as u8];
        shape.extend(levels.iter().flat_map(|l| [l.height.get() as u8, l.width.get() as u8]));
        [&shape[..], &self.identifier, &self.seed].concat().into()
    }

    pub fn decode(fields: &mut Fields<'_>) -> Result<Self, RecordError> {
        let [hash, is_bare, count] = fields.array()?;
        let (hash, _) = *HASHES.get(usize::from(hash)).ok_or(RecordError::Newer)?;
        let level =
            |&[h, w]: &[u8; 2]| Some(Level::new(Height::new(h.into())?, Width::new(w.into())?));
        let levels: Option<Vec<_>> =
            fields.take(2 * usize::from(count))?.as_chunks().0.iter().map(level).collect();
        let params = match (is_bare, levels.as_deref()) {
            (0, Some(levels)) => Params::hss(levels).map_err(|_| RecordError::Damaged)?,
            (1, Some(&[level])) => Params::bare(level),
            _ => return Err(RecordError::Damaged),
        };
        let identifier = fields.array()?;
        let seed = Zeroizing::new(fields.take(hash.output_len())?.into());
        Ok(Self { hash, params, identifier, seed })
    }
}

/// A key that can sign.
#[derive(Clone)]
pub struct Key {
    pub secret: Secret,
    pub share: Share,
    pub public: PublicKey,
}

impl Key {
    /// Whether other files hold some of the key's signatures.
    pub fn is_split(&self) -> bool {
        self.share.first > 0 || self.share.end < self.secret.params.capacity()
    }

    pub fn encode(&self) -> Zeroizing<Vec<u8>> {
        [&self.secret.encode()[..], &self.share.encode(), self.public.as_bytes()].concat().into()
    }

    pub fn decode(fields: &mut Fields<'_>) -> Result<Self, RecordError> {
        let (secret, share) = (Secret::decode(fields)?, Share::decode(fields)?);
        // A key of another build's hash has type codes that this one does not know.
        let public =
            PublicKey::new(fields.rest(), secret.params.form()).map_err(|_| RecordError::Newer)?;
        if share.end > secret.params.capacity() {
            return Err(RecordError::Damaged);
        }
        Ok(Self { secret, share, public })
    }
}

pub fn signature_len(function: HashFunction, params: &Params) -> Result<usize> {
    fn with<H: Hash>(_: H, params: &Params) -> usize {
        params.signature_len::<H>()
    }
    with_hash!(function, |hash| Ok(with(hash, params)))
}
