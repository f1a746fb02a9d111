//! Seeded ML-DSA-44 keys and their certificates.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use pqmote_mldsa::{ExpandedKey, MlDsa44, SeedKey};
use pqmote_sig::Context;
use pqmote_testkit::sig::sign;
use pqmote_testkit::x509::{NOW, Template, Usage, algorithm};
use pqmote_tls::{Anchors, ClientConfig, HandshakeKey, Identity, Pin, Scheme, ServerConfig};

use crate::support::leak;

pub const HOST: &str = "device.example";

pub static CA: LazyLock<Party> = LazyLock::new(|| Party::new(1, "CA", Usage::Ca, None));
pub static SERVER: LazyLock<Party> = LazyLock::new(|| CA.issue(2, HOST, Usage::Server));
pub static CLIENT: LazyLock<Party> = LazyLock::new(|| CA.issue(3, "sensor", Usage::Client));
pub static OTHER_CA: LazyLock<Party> = LazyLock::new(|| Party::new(4, "Other", Usage::Ca, None));

pub struct Party {
    pub key: &'static SeedKey<MlDsa44>,
    pub template: Template<'static>,
    pub certificate: &'static [u8],
}

impl Party {
    pub fn new(seed: u8, subject: &'static str, usage: Usage, issuer: Option<&Self>) -> Self {
        let key = &*leak(SeedKey::from_seed(&[seed; 32]));
        let public = key.public_key().as_bytes();
        let template = Template { subject, usage, algorithm: algorithm::ML_DSA_44, key: public };
        let unsigned = Self { key, template, certificate: &[] };
        Self { certificate: issuer.unwrap_or(&unsigned).certify(&template), ..unsigned }
    }

    pub fn issue(&self, seed: u8, subject: &'static str, usage: Usage) -> Self {
        Self::new(seed, subject, usage, Some(self))
    }

    pub fn certify(&self, subject: &Template<'_>) -> &'static [u8] {
        self.certify_for_years(30..=30, subject)
    }

    pub fn certify_for_years(
        &self,
        years: RangeInclusive<u8>,
        subject: &Template<'_>,
    ) -> &'static [u8] {
        let sign = |bytes: &[u8]| sign(self.signer(), bytes, Context::EMPTY, 0).unwrap();
        subject.sign_for_years(years, &self.template, sign).leak()
    }

    pub fn signer(&self) -> &'static mut ExpandedKey<'static, MlDsa44> {
        leak(self.key.expanded_key())
    }

    pub fn with_chain(&self, chain: &[&'static [u8]]) -> Identity<'static> {
        Identity::x509(self.signer(), chain.to_vec().leak())
    }

    /// It shows `chain`, whatever key that has.
    pub fn posing_as(&self, chain: &[&'static [u8]]) -> Identity<'static> {
        Identity::x509(self.unchecked_signer(), chain.to_vec().leak())
    }

    pub fn unchecked_signer(&self) -> &'static mut Unchecked {
        leak(Unchecked(self.key.expanded_key()))
    }

    pub fn x509(&self) -> Identity<'static> {
        self.with_chain(&[self.certificate])
    }

    pub fn raw_key(&self) -> Identity<'static> {
        Identity::raw_key(self.signer(), self.template.key)
    }

    pub fn pin(&self) -> Pin<'static> {
        Pin::new(Scheme::ML_DSA_44, self.template.key)
    }

    pub fn pins(&self) -> &'static [Pin<'static>] {
        leak([self.pin()])
    }

    pub fn anchors(&self) -> Anchors<'static> {
        Anchors::new(leak([self.certificate]), &[Scheme::ML_DSA_44])
    }
}

/// A key that cannot tell its public key, as in some secure elements.
pub struct Unchecked(ExpandedKey<'static, MlDsa44>);

impl HandshakeKey for Unchecked {
    const SCHEME: Scheme = Scheme::ML_DSA_44;

    fn signer(&mut self) -> &mut impl pqmote_sig::StatelessSigner {
        &mut self.0
    }
}

pub type Configs = (ClientConfig<'static>, ServerConfig<'static>);

pub fn x509() -> Configs {
    (ClientConfig::x509(CA.anchors(), HOST, NOW), ServerConfig::new(SERVER.x509()))
}

pub fn mutual_x509() -> Configs {
    let (client, server) = x509();
    (client.with_identity(CLIENT.x509()), server.require_x509(CA.anchors(), NOW))
}

pub fn pinned() -> Configs {
    (ClientConfig::pinned(SERVER.pins()), ServerConfig::new(SERVER.raw_key()))
}

pub fn mutual_pinned() -> Configs {
    let (client, server) = pinned();
    (client.with_identity(CLIENT.raw_key()), server.require_pinned(CLIENT.pins()))
}
