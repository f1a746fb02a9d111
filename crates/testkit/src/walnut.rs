//! Repeatable WalnutDSA signatures.

use pqmote_braid::walnut::{
    MAX_SIGNATURE_LEN, Nist256Workspace, ParameterSet, PrivateKey, SigningKey,
};

use crate::SeededRng;

/// A key of its own, a message, and a valid signature.
#[derive(Debug, Clone)]
pub struct Signed {
    /// The encoded private key.
    pub private_key: Vec<u8>,
    /// The encoded public key.
    pub public_key: Vec<u8>,
    /// The message.
    pub message: Vec<u8>,
    /// Its digest.
    pub digest: Vec<u8>,
    /// The signature.
    pub signature: Vec<u8>,
    /// The number of letters in the signature.
    pub letters: usize,
}

impl Signed {
    /// The same for the same `seed`. The message has 32 bytes.
    pub fn seeded<V: ParameterSet>(seed: u64) -> Self {
        Self::of_message::<V>(seed, SeededRng::new(!seed).bytes(32))
    }

    /// With this message, and the key that `seed` gives.
    pub fn of_message<V: ParameterSet>(seed: u64, message: Vec<u8>) -> Self {
        let mut rng = SeededRng::new(seed);
        let Ok(private) = PrivateKey::<V>::generate(&mut rng);
        let digest = V::digest(&message);
        let (mut workspace, mut buffer) = (Nist256Workspace::new(), [0; MAX_SIGNATURE_LEN]);
        let mut signer = SigningKey::new(&private, &mut workspace);
        let signature = signer.sign_digest(&digest, &mut rng, &mut buffer).unwrap().to_vec();
        Self {
            private_key: private.expose().to_vec(),
            public_key: private.public_key().as_bytes().to_vec(),
            message,
            digest: digest.as_ref().to_vec(),
            signature,
            letters: signer.statistics().unwrap().letters,
        }
    }
}
