//! SUIT envelopes, written byte by byte, so that a test can make malformed ones too.

use pqmote_sig::{Context, StreamingVerifier, Verification, Verifier, VerifyError};
use sha2::{Digest, Sha256};

/// An encoded CBOR item.
pub type Cbor = Vec<u8>;

/// The vendor id in the draft's examples: that of `arm.com`.
pub const VENDOR: [u8; 16] = 0xfa6b4a53_d5ad_5fdf_be9d_e663e4d41ffe_u128.to_be_bytes();
/// The class id in the draft's examples.
pub const CLASS: [u8; 16] = 0x1492af14_2569_5e48_bf42_9b2d51f2ab45_u128.to_be_bytes();
/// Where [`Manifest::for_image`] fetches from.
pub const URI: &str = "http://example.com/file.bin";

macro_rules! labels {
    ($($name:ident = $value:expr),* $(,)?) => {
        $(#[doc = concat!("`", stringify!($value), "`.")] pub const $name: i64 = $value;)*
    };
}

/// The keys of a manifest.
pub mod member {
    labels!(VALIDATE = 7, LOAD = 8, INVOKE = 9, PAYLOAD_FETCH = 16, INSTALL = 20, TEXT = 23);
}

/// The labels of commands.
pub mod command {
    labels!(CHECK_VENDOR = 1, CHECK_CLASS = 2, IMAGE_MATCH = 3, CHECK_SLOT = 5, CHECK_CONTENT = 6);
    labels!(SELECT = 12, ABORT = 14, TRY_EACH = 15, WRITE = 18, SET = 20, FETCH = 21, COPY = 22);
    labels!(INVOKE = 23, CHECK_DEVICE = 24, SWAP = 31, RUN = 32);
}

/// The labels of parameters.
pub mod parameter {
    labels!(VENDOR = 1, CLASS = 2, DIGEST = 3, SLOT = 5, STRICT_ORDER = 12, SOFT_FAILURE = 13);
    labels!(SIZE = 14, CONTENT = 18, URI = 21, SOURCE = 22, INVOKE_ARGUMENTS = 23, DEVICE = 24);
    labels!(FETCH_ARGUMENTS = 25, ENCRYPTION = 19);
}

/// The head of an item of a major type, in its shortest form.
pub fn head(major: u8, value: u64) -> Cbor {
    let (info, len) = match value {
        0..24 => (value as u8, 0),
        24..0x100 => (24, 1),
        0x100..0x1_0000 => (25, 2),
        0x1_0000..0x1_0000_0000 => (26, 4),
        _ => (27, 8),
    };
    [&[major << 5 | info], &value.to_be_bytes()[8 - len..]].concat()
}

/// An integer.
pub fn int(value: i64) -> Cbor {
    if value < 0 { head(1, !value as u64) } else { head(0, value as u64) }
}

/// `true` or `false`.
pub fn boolean(value: bool) -> Cbor {
    vec![0xF4 + u8::from(value)]
}

/// `null`.
pub fn null() -> Cbor {
    vec![0xF6]
}

/// A byte string.
pub fn bytes(content: &[u8]) -> Cbor {
    [&head(2, content.len() as u64), content].concat()
}

/// A text string.
pub fn text(content: &str) -> Cbor {
    [&head(3, content.len() as u64), content.as_bytes()].concat()
}

/// An array.
pub fn array(items: &[Cbor]) -> Cbor {
    [head(4, items.len() as u64), items.concat()].concat()
}

/// A map with integer keys, in the order given.
pub fn map(entries: &[(i64, Cbor)]) -> Cbor {
    let pairs = entries.iter().flat_map(|(key, value)| [int(*key), value.clone()].concat());
    head(5, entries.len() as u64).into_iter().chain(pairs).collect()
}

/// The `SUIT_Digest` of `content`, with SHA-256.
pub fn digest(content: &[u8]) -> Cbor {
    array(&[int(-16), bytes(&Sha256::digest(content))])
}

/// A command and its argument.
pub type Step = (i64, Cbor);

/// A command that takes a reporting policy.
pub fn run(label: i64) -> Step {
    (label, int(15))
}

/// override-parameters.
pub fn set(parameters: &[(i64, Cbor)]) -> Step {
    (command::SET, map(parameters))
}

/// Sets the digest and the size of `image`.
pub fn describe(image: &[u8]) -> Step {
    set(&[(parameter::DIGEST, bytes(&digest(image))), (parameter::SIZE, int(image.len() as i64))])
}

/// Sets and checks [`VENDOR`] and [`CLASS`].
pub fn identify() -> Vec<Step> {
    let ids = set(&[(parameter::VENDOR, bytes(&VENDOR)), (parameter::CLASS, bytes(&CLASS))]);
    vec![ids, run(command::CHECK_VENDOR), run(command::CHECK_CLASS)]
}

/// Fetches from `uri`, and checks the image.
pub fn fetch(uri: &str) -> Vec<Step> {
    vec![set(&[(parameter::URI, text(uri))]), run(command::FETCH), run(command::IMAGE_MATCH)]
}

/// A command sequence, in its byte string.
pub fn sequence(steps: &[Step]) -> Cbor {
    let items = steps.iter().flat_map(|(label, argument)| [int(*label), argument.clone()]);
    bytes(&array(&items.collect::<Vec<_>>()))
}

/// A manifest under construction.
#[derive(Debug, Clone)]
pub struct Manifest {
    /// The sequence number.
    pub number: u64,
    /// Each component's id is one byte.
    pub components: Vec<u8>,
    /// The shared sequence.
    pub shared: Vec<Step>,
    /// The other members.
    pub members: Vec<(i64, Cbor)>,
}

impl Manifest {
    /// Fetches `image` from [`URI`] into component 0, validates it and invokes it.
    pub fn for_image(number: u64, image: &[u8]) -> Self {
        let shared = [vec![describe(image)], identify()].concat();
        Self { number, components: vec![0], shared, members: Vec::new() }
            .with(member::VALIDATE, &[run(command::IMAGE_MATCH)])
            .with(member::INVOKE, &[run(command::INVOKE)])
            .with(member::INSTALL, &fetch(URI))
    }

    /// As `pqmote suit create` writes it, for one image or one for each bank. Each comes with its
    /// `COSE_Encrypt`, which is empty for an image in the clear.
    pub fn as_created(number: u64, class: &[u8], images: &[(&[u8], &[u8])]) -> Self {
        let about = |(image, info): &(&[u8], &[u8])| {
            let mut entries = vec![(parameter::DIGEST, bytes(&digest(image)))];
            entries.push((parameter::SIZE, int(image.len() as i64)));
            entries.extend((!info.is_empty()).then(|| (parameter::ENCRYPTION, bytes(info))));
            entries
        };
        let ids = vec![(parameter::VENDOR, bytes(&VENDOR)), (parameter::CLASS, bytes(class))];
        let branch = |(bank, image)| {
            sequence(&[
                set(&[(parameter::SLOT, int(bank))]),
                run(command::CHECK_SLOT),
                set(&about(image)),
            ])
        };
        let mut shared = match images {
            [only] => vec![set(&[ids, about(only)].concat())],
            _ => vec![
                set(&ids),
                (command::TRY_EACH, array(&Vec::from_iter((0..).zip(images).map(branch)))),
            ],
        };
        shared.extend([command::CHECK_VENDOR, command::CHECK_CLASS].map(run));
        Self { shared, ..Self::for_image(number, &[]) }
            .with(member::INVOKE, &[(command::INVOKE, int(2))])
    }

    /// Adds or replaces a sequence.
    pub fn with(self, key: i64, steps: &[Step]) -> Self {
        self.with_value(key, sequence(steps))
    }

    /// Adds or replaces a member.
    pub fn with_value(mut self, key: i64, value: Cbor) -> Self {
        self = self.without(key);
        self.members.push((key, value));
        self.members.sort();
        self
    }

    /// Removes a member.
    pub fn without(mut self, key: i64) -> Self {
        self.members.retain(|(other, _)| *other != key);
        self
    }

    /// The map.
    pub fn encode(&self) -> Cbor {
        let ids: Vec<_> = self.components.iter().map(|id| array(&[bytes(&[*id])])).collect();
        let common = bytes(&map(&[(2, array(&ids)), (4, sequence(&self.shared))]));
        let first = vec![(1, int(1)), (2, head(0, self.number)), (3, common)];
        map(&[first, self.members.clone()].concat())
    }

    /// The envelope, signed by [`ToyKey::FIRST`].
    pub fn sealed(&self) -> Vec<u8> {
        Envelope::of(&self.encode()).signed_by(&ToyKey::FIRST).encode()
    }
}

/// An envelope under construction.
#[derive(Debug, Clone)]
pub struct Envelope {
    /// The `SUIT_Digest` that signatures cover.
    pub digest: Cbor,
    /// The authentication blocks.
    pub blocks: Vec<Cbor>,
    /// The manifest's map.
    pub manifest: Cbor,
    /// Further keys, each with its value: severed members and integrated payloads.
    pub others: Vec<(Cbor, Cbor)>,
}

impl Envelope {
    /// With no signature yet.
    pub fn of(manifest: &[u8]) -> Self {
        let digest = digest(&bytes(manifest));
        Self { digest, blocks: Vec::new(), manifest: manifest.into(), others: Vec::new() }
    }

    /// Adds a `COSE_Sign1` with these header maps.
    pub fn signed_with(mut self, headers: [Cbor; 2], sign: impl FnOnce(&[u8]) -> Vec<u8>) -> Self {
        let [protected, unprotected] = headers;
        let protected = bytes(&protected);
        let input =
            array(&[text("Signature1"), protected.clone(), bytes(&[]), bytes(&self.digest)]);
        let fields = array(&[protected, unprotected, null(), bytes(&sign(&input))]);
        self.blocks.push([head(6, 18), fields].concat());
        self
    }

    /// Adds a signature under the default id of `key`.
    pub fn signed(self, algorithm: i64, key: &[u8], sign: impl FnOnce(&[u8]) -> Vec<u8>) -> Self {
        let protected = map(&[(1, int(algorithm)), (4, bytes(&Sha256::digest(key)[..8]))]);
        self.signed_with([protected, map(&[])], sign)
    }

    /// Adds a toy signature that claims to be ML-DSA-44.
    pub fn signed_by(self, key: &ToyKey) -> Self {
        self.signed(-48, &key.0, |message| key.sign(message))
    }

    /// Adds a key and its value.
    pub fn with(mut self, key: Cbor, value: Cbor) -> Self {
        self.others.push((key, value));
        self
    }

    /// The tagged map.
    pub fn encode(&self) -> Vec<u8> {
        let list: Vec<_> =
            [&self.digest].into_iter().chain(&self.blocks).map(|it| bytes(it)).collect();
        let mut all = vec![head(6, 107), head(5, 2 + self.others.len() as u64)];
        all.extend([int(2), bytes(&array(&list)), int(3), bytes(&self.manifest)]);
        all.extend(self.others.iter().flat_map(|(key, value)| [key.clone(), value.clone()]));
        all.concat()
    }
}

/// Stands in for a signature scheme where a test authenticates thousands of times. A signature is
/// the SHA-256 of the key and the message.
#[derive(Debug, Clone, Copy)]
pub struct ToyKey(pub [u8; 4]);

impl ToyKey {
    /// The key that [`Manifest::sealed`] uses.
    pub const FIRST: Self = Self(*b"key1");

    /// The signature of `message`.
    pub fn sign(&self, message: &[u8]) -> Vec<u8> {
        Sha256::new_with_prefix(self.0).chain_update(message).finalize().to_vec()
    }
}

impl Verifier for ToyKey {
    fn verify_with_context(
        &self,
        message: &[u8],
        by: &[u8],
        _: Context,
    ) -> Result<(), VerifyError> {
        if self.sign(message) == by { Ok(()) } else { Err(VerifyError::Mismatch) }
    }
}

impl StreamingVerifier for ToyKey {
    type Verification<'a> = ToyVerification<'a>;

    fn begin_with_context<'a>(
        &'a self,
        signature: &'a [u8],
        _: Context<'_>,
    ) -> Result<ToyVerification<'a>, VerifyError> {
        Ok(ToyVerification { key: self, signature, message: Vec::new() })
    }
}

/// A [`ToyKey`]'s verification.
#[derive(Debug)]
pub struct ToyVerification<'a> {
    key: &'a ToyKey,
    signature: &'a [u8],
    message: Vec<u8>,
}

impl Verification for ToyVerification<'_> {
    type Error = VerifyError;

    fn update(&mut self, chunk: &[u8]) {
        self.message.extend(chunk);
    }

    fn finish(&mut self) -> Result<(), VerifyError> {
        self.key.verify(&self.message, self.signature)
    }
}
