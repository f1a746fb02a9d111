//! Dispatch from a negotiated code point to one of the suites that were named.

use super::{CipherError, Suite, SuiteHash};
use crate::SuiteId;
use crate::kdf::{Digest, Kdf};
use crate::list::{Either, One, Then};

pub struct SuiteInfo {
    pub id: SuiteId,
    pub key_len: usize,
    pub record_limit: u64,
    pub kdf: Kdf,
}

/// Each `id` given to these methods is that of a suite in the list.
pub trait SuiteList {
    const FIRST: &'static SuiteInfo;
    /// A running hash for each suite.
    type Hashes: Default;
    /// A cipher of any one suite.
    type Cipher;

    /// The stack of sealing or opening a record. A cipher may copy its state. With AVX-512, AES
    /// widens each round key and works on 64 blocks at once.
    const RECORD_STACK: usize =
        if cfg!(target_arch = "x86_64") { 8192 } else { 1792 } + size_of::<Self::Cipher>();
    /// The stack of deriving keys. Hashers are cloned, and a cipher is built by value.
    const KEY_STACK: usize = 2560 + 2 * size_of::<Self::Hashes>() + 3 * size_of::<Self::Cipher>();

    fn nth(index: usize) -> Option<&'static SuiteInfo>;
    /// Feeds the hash of `only`, or else all of them.
    fn update(hashes: &mut Self::Hashes, only: Option<SuiteId>, data: &[u8]);
    fn digest(hashes: &Self::Hashes, id: SuiteId) -> Digest;
    fn cipher(id: SuiteId, key: &[u8]) -> Self::Cipher;
    fn seal(
        cipher: &Self::Cipher,
        nonce: &[u8; 12],
        header: &[u8; 5],
        data: &mut [u8],
    ) -> Result<[u8; 16], CipherError>;
    fn open(
        cipher: &Self::Cipher,
        nonce: &[u8; 12],
        header: &[u8; 5],
        data: &mut [u8],
        tag: &[u8; 16],
    ) -> bool;

    fn all() -> impl Iterator<Item = &'static SuiteInfo> {
        (0..).map_while(Self::nth)
    }
}

impl<S: Suite> SuiteList for One<S> {
    const FIRST: &'static SuiteInfo = {
        assert!(S::KEY_LEN <= S::Hash::LEN && S::RECORD_LIMIT >= 2);
        &SuiteInfo {
            id: S::ID,
            key_len: S::KEY_LEN,
            record_limit: S::RECORD_LIMIT,
            kdf: Kdf::of::<S::Hash>(),
        }
    };
    type Hashes = S::Hash;
    type Cipher = S;

    fn nth(index: usize) -> Option<&'static SuiteInfo> {
        (index == 0).then_some(Self::FIRST)
    }

    fn update(hash: &mut S::Hash, only: Option<SuiteId>, data: &[u8]) {
        if only.is_none_or(|id| id == S::ID) {
            hash.update(data);
        }
    }

    fn digest(hash: &S::Hash, _: SuiteId) -> Digest {
        Digest::of(&mut hash.clone())
    }

    fn cipher(_: SuiteId, key: &[u8]) -> S {
        S::new(key)
    }

    fn seal(
        cipher: &S,
        nonce: &[u8; 12],
        header: &[u8; 5],
        data: &mut [u8],
    ) -> Result<[u8; 16], CipherError> {
        cipher.seal(nonce, header, data)
    }

    fn open(
        cipher: &S,
        nonce: &[u8; 12],
        header: &[u8; 5],
        data: &mut [u8],
        tag: &[u8; 16],
    ) -> bool {
        cipher.open(nonce, header, data, tag)
    }
}

impl<A: SuiteList, B: SuiteList> SuiteList for Then<A, B> {
    const FIRST: &'static SuiteInfo = A::FIRST;
    type Hashes = (A::Hashes, B::Hashes);
    type Cipher = Either<A::Cipher, B::Cipher>;

    fn nth(index: usize) -> Option<&'static SuiteInfo> {
        index.checked_sub(1).map_or(Some(A::FIRST), B::nth)
    }

    fn update(hashes: &mut Self::Hashes, only: Option<SuiteId>, data: &[u8]) {
        A::update(&mut hashes.0, only, data);
        B::update(&mut hashes.1, only, data);
    }

    fn digest(hashes: &Self::Hashes, id: SuiteId) -> Digest {
        if id == A::FIRST.id { A::digest(&hashes.0, id) } else { B::digest(&hashes.1, id) }
    }

    fn cipher(id: SuiteId, key: &[u8]) -> Self::Cipher {
        match id == A::FIRST.id {
            true => Either::First(A::cipher(id, key)),
            false => Either::Second(B::cipher(id, key)),
        }
    }

    fn seal(
        cipher: &Self::Cipher,
        nonce: &[u8; 12],
        header: &[u8; 5],
        data: &mut [u8],
    ) -> Result<[u8; 16], CipherError> {
        match cipher {
            Either::First(cipher) => A::seal(cipher, nonce, header, data),
            Either::Second(cipher) => B::seal(cipher, nonce, header, data),
        }
    }

    fn open(
        cipher: &Self::Cipher,
        nonce: &[u8; 12],
        header: &[u8; 5],
        data: &mut [u8],
        tag: &[u8; 16],
    ) -> bool {
        match cipher {
            Either::First(cipher) => A::open(cipher, nonce, header, data, tag),
            Either::Second(cipher) => B::open(cipher, nonce, header, data, tag),
        }
    }
}
