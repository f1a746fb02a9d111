//! Cryptography for rustls, from RustCrypto's and dalek's crates. None of it is pqmote's.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use aes_gcm::{AeadInOut, Aes128Gcm, KeyInit};
use hmac::Mac;
use ml_kem::MlKem768;
use ml_kem::kem::{Decapsulate, Encapsulate, FromSeed, KeyExport, TryKeyInit};
use pqmote_testkit::SeededRng;
use rustls::crypto::cipher::{self, AeadKey, Iv, Nonce, make_tls13_aad};
use rustls::crypto::{self, CryptoProvider, SharedSecret, hash};
use rustls::pki_types::{self, AlgorithmIdentifier, InvalidSignature, PrivateKeyDer, alg_id};
use rustls::{ContentType, Error, NamedGroup, ProtocolVersion, SignatureScheme, sign};
use sha2::{Digest, Sha256};
use x25519_dalek::{X25519_BASEPOINT_BYTES, x25519};

pub const HYBRID: &dyn crypto::SupportedKxGroup = &Exchange(NamedGroup::X25519MLKEM768);
pub const X25519: &dyn crypto::SupportedKxGroup = &Exchange(NamedGroup::X25519);

pub const ALGORITHMS: crypto::WebPkiSupportedAlgorithms = crypto::WebPkiSupportedAlgorithms {
    all: &[&Peer],
    mapping: &[(SignatureScheme::ML_DSA_44, &[&Peer])],
};

static SUITE: rustls::Tls13CipherSuite = rustls::Tls13CipherSuite {
    common: crypto::CipherSuiteCommon {
        suite: rustls::CipherSuite::TLS13_AES_128_GCM_SHA256,
        hash_provider: &Peer,
        // Low, so that rustls updates its keys on the way.
        confidentiality_limit: 40,
    },
    hkdf_provider: &crypto::tls13::HkdfUsingHmac(&Peer),
    aead_alg: &Peer,
    quic: None,
};

pub fn with_groups(groups: &[&'static dyn crypto::SupportedKxGroup]) -> Arc<CryptoProvider> {
    Arc::new(CryptoProvider {
        cipher_suites: vec![rustls::SupportedCipherSuite::Tls13(&SUITE)],
        kx_groups: groups.into(),
        signature_verification_algorithms: ALGORITHMS,
        secure_random: &Peer,
        key_provider: &Peer,
    })
}

fn rng() -> SeededRng {
    static NEXT: AtomicU64 = AtomicU64::new(1_000);
    SeededRng::new(NEXT.fetch_add(1, Ordering::Relaxed))
}

fn random<const N: usize>() -> [u8; N] {
    rng().bytes(N).try_into().unwrap()
}

#[derive(Debug)]
struct Peer;

impl crypto::SecureRandom for Peer {
    fn fill(&self, out: &mut [u8]) -> Result<(), crypto::GetRandomFailed> {
        out.copy_from_slice(&rng().bytes(out.len()));
        Ok(())
    }
}

impl crypto::KeyProvider for Peer {
    fn load_private_key(
        &self,
        _: PrivateKeyDer<'static>,
    ) -> Result<Arc<dyn sign::SigningKey>, Error> {
        Err(Error::General("keys come from seeds".into()))
    }
}

impl hash::Hash for Peer {
    fn start(&self) -> Box<dyn hash::Context> {
        Box::new(Running(Sha256::new()))
    }

    fn hash(&self, data: &[u8]) -> hash::Output {
        hash::Output::new(&Sha256::digest(data))
    }

    fn output_len(&self) -> usize {
        32
    }

    fn algorithm(&self) -> hash::HashAlgorithm {
        hash::HashAlgorithm::SHA256
    }
}

struct Running(Sha256);

impl hash::Context for Running {
    fn fork_finish(&self) -> hash::Output {
        self.fork().finish()
    }

    fn fork(&self) -> Box<dyn hash::Context> {
        Box::new(Self(self.0.clone()))
    }

    fn finish(self: Box<Self>) -> hash::Output {
        hash::Output::new(&self.0.finalize())
    }

    fn update(&mut self, data: &[u8]) {
        self.0.update(data);
    }
}

impl crypto::hmac::Hmac for Peer {
    fn with_key(&self, key: &[u8]) -> Box<dyn crypto::hmac::Key> {
        Box::new(HmacKey(hmac::Hmac::new_from_slice(key).unwrap()))
    }

    fn hash_output_len(&self) -> usize {
        32
    }
}

struct HmacKey(hmac::Hmac<Sha256>);

impl crypto::hmac::Key for HmacKey {
    fn sign_concat(&self, first: &[u8], middle: &[&[u8]], last: &[u8]) -> crypto::hmac::Tag {
        let mac = self.0.clone().chain_update([first, &middle.concat(), last].concat());
        crypto::hmac::Tag::new(&mac.finalize().into_bytes())
    }

    fn tag_len(&self) -> usize {
        32
    }
}

impl cipher::Tls13AeadAlgorithm for Peer {
    fn encrypter(&self, key: AeadKey, iv: Iv) -> Box<dyn cipher::MessageEncrypter> {
        Box::new(Cipher(Aes128Gcm::new_from_slice(key.as_ref()).unwrap(), iv))
    }

    fn decrypter(&self, key: AeadKey, iv: Iv) -> Box<dyn cipher::MessageDecrypter> {
        Box::new(Cipher(Aes128Gcm::new_from_slice(key.as_ref()).unwrap(), iv))
    }

    fn key_len(&self) -> usize {
        16
    }

    fn extract_keys(
        &self,
        _: AeadKey,
        _: Iv,
    ) -> Result<rustls::ConnectionTrafficSecrets, cipher::UnsupportedOperationError> {
        Err(cipher::UnsupportedOperationError)
    }
}

struct Cipher(Aes128Gcm, Iv);

impl cipher::MessageEncrypter for Cipher {
    fn encrypt(
        &mut self,
        message: cipher::OutboundPlainMessage<'_>,
        sequence: u64,
    ) -> Result<cipher::OutboundOpaqueMessage, Error> {
        let mut inner = message.payload.to_vec();
        inner.push(message.typ.into());
        let (nonce, header) = (Nonce::new(&self.1, sequence).0, make_tls13_aad(inner.len() + 16));
        let tag = self.0.encrypt_inout_detached(&nonce.into(), &header, (&mut inner[..]).into());
        inner.extend(tag.or(Err(Error::EncryptError))?);
        let (kind, version) = (ContentType::ApplicationData, ProtocolVersion::TLSv1_2);
        Ok(cipher::OutboundOpaqueMessage::new(kind, version, inner[..].into()))
    }

    fn encrypted_payload_len(&self, len: usize) -> usize {
        len + 17
    }
}

impl cipher::MessageDecrypter for Cipher {
    fn decrypt<'a>(
        &mut self,
        mut message: cipher::InboundOpaqueMessage<'a>,
        sequence: u64,
    ) -> Result<cipher::InboundPlainMessage<'a>, Error> {
        let len = message.payload.len();
        let (nonce, header) = (Nonce::new(&self.1, sequence).0, make_tls13_aad(len));
        let (data, tag) =
            message.payload.split_last_chunk_mut::<16>().ok_or(Error::DecryptError)?;
        let opened =
            self.0.decrypt_inout_detached(&nonce.into(), &header, data.into(), &(*tag).into());
        opened.or(Err(Error::DecryptError))?;
        message.payload.truncate(len - 16);
        message.into_tls13_unpadded_message()
    }
}

#[derive(Debug)]
struct Exchange(NamedGroup);

struct Started {
    group: NamedGroup,
    seed: [u8; 64],
    scalar: [u8; 32],
    share: Vec<u8>,
}

const BAD_SHARE: Error = Error::PeerMisbehaved(rustls::PeerMisbehaved::InvalidKeyShare);

impl crypto::SupportedKxGroup for Exchange {
    fn start(&self) -> Result<Box<dyn crypto::ActiveKeyExchange>, Error> {
        let (seed, scalar, mut share) = (random::<64>(), random(), Vec::new());
        if self.0 == NamedGroup::X25519MLKEM768 {
            share.extend(MlKem768::from_seed(&seed.into()).1.to_bytes());
        }
        share.extend(x25519(scalar, X25519_BASEPOINT_BYTES));
        Ok(Box::new(Started { group: self.0, seed, scalar, share }))
    }

    fn start_and_complete(&self, offer: &[u8]) -> Result<crypto::CompletedKeyExchange, Error> {
        let (key, point) = offer.split_last_chunk().ok_or(BAD_SHARE)?;
        let (scalar, mut pub_key, mut secret) = (random(), Vec::new(), Vec::new());
        if self.0 == NamedGroup::X25519MLKEM768 {
            let key =
                ml_kem::EncapsulationKey::<MlKem768>::new_from_slice(key).or(Err(BAD_SHARE))?;
            let (ciphertext, shared) = key.encapsulate_with_rng(&mut rng());
            (pub_key, secret) = (ciphertext.to_vec(), shared.to_vec());
        }
        pub_key.extend(x25519(scalar, X25519_BASEPOINT_BYTES));
        secret.extend(x25519(scalar, *point));
        Ok(crypto::CompletedKeyExchange { group: self.0, pub_key, secret: secret[..].into() })
    }

    fn name(&self) -> NamedGroup {
        self.0
    }
}

impl crypto::ActiveKeyExchange for Started {
    fn complete(self: Box<Self>, reply: &[u8]) -> Result<SharedSecret, Error> {
        let (ciphertext, point) = reply.split_last_chunk().ok_or(BAD_SHARE)?;
        let mut secret = Vec::new();
        if self.group == NamedGroup::X25519MLKEM768 {
            let ciphertext = ciphertext.try_into().or(Err(BAD_SHARE))?;
            secret.extend(MlKem768::from_seed(&self.seed.into()).0.decapsulate(ciphertext));
        }
        secret.extend(x25519(self.scalar, *point));
        Ok(secret[..].into())
    }

    fn pub_key(&self) -> &[u8] {
        &self.share
    }

    fn group(&self) -> NamedGroup {
        self.group
    }
}

impl pki_types::SignatureVerificationAlgorithm for Peer {
    fn verify_signature(
        &self,
        key: &[u8],
        message: &[u8],
        signature: &[u8],
    ) -> Result<(), InvalidSignature> {
        let key = key.try_into().or(Err(InvalidSignature))?;
        let signature = signature.try_into().or(Err(InvalidSignature))?;
        let key = ml_dsa::VerifyingKey::<ml_dsa::MlDsa44>::decode(key);
        key.verify_with_context(message, &[], &signature).then_some(()).ok_or(InvalidSignature)
    }

    fn public_key_alg_id(&self) -> AlgorithmIdentifier {
        alg_id::ML_DSA_44
    }

    fn signature_alg_id(&self) -> AlgorithmIdentifier {
        alg_id::ML_DSA_44
    }
}

/// The seed of an ML-DSA-44 key.
#[derive(Debug, Clone, Copy)]
pub struct Seed(pub [u8; 32]);

impl sign::SigningKey for Seed {
    fn choose_scheme(&self, offered: &[SignatureScheme]) -> Option<Box<dyn sign::Signer>> {
        offered.contains(&SignatureScheme::ML_DSA_44).then(|| Box::new(*self) as _)
    }

    fn algorithm(&self) -> rustls::SignatureAlgorithm {
        rustls::SignatureAlgorithm::Unknown(0)
    }
}

impl sign::Signer for Seed {
    fn sign(&self, message: &[u8]) -> Result<Vec<u8>, Error> {
        let key = ml_dsa::ExpandedSigningKey::<ml_dsa::MlDsa44>::from_seed(&self.0.into());
        Ok(key.sign_deterministic(message, &[]).unwrap().encode().to_vec())
    }

    fn scheme(&self) -> SignatureScheme {
        SignatureScheme::ML_DSA_44
    }
}
