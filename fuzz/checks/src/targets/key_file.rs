//! The command's small files: nothing panics, what is read is written back as the same thing, no
//! private key passes for a public one, and `pem-rfc7468` agrees on PEM.
//!
//! | First byte, modulo 8 | The rest |
//! | --- | --- |
//! | 0 to 2 | a file or a PKCS #11 URI, which goes to every reader |
//! | 3 | the body of an encrypted key file, which is given its checksum first |
//! | 4 | the body of a key file in the clear, likewise |
//! | 5 | a device's key record, likewise |
//! | 6 | what follows the fingerprint in a ledger, likewise: of version 2 if the byte has bit 3 |
//! | 7 | a 16-bit length, a public key's file of that length, and a signature's file |

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs};

use pqmote::hash::{HashFunction, Sha256};
use pqmote::lms::Form;
use pqmote::mldsa::{MlDsa44, SeedKey};
use pqmote::sig::Context;
use pqmote_cli::args::{self, Audit, Command, Info};
use pqmote_cli::custody::history::Standing;
use pqmote_cli::custody::{Cache, Ledger};
use pqmote_cli::format::encrypted::Protection;
use pqmote_cli::format::private_key::{self, PrivateKey, encode_lms, encode_unfinished};
use pqmote_cli::format::{Kind, certificates, cisco, der, foreign, public_key, signature, text};
use pqmote_cli::message::Message;
use pqmote_cli::scheme::kem::{KEMS, KemKey};
use pqmote_cli::scheme::lms::{self, Share, names};
use pqmote_cli::scheme::stateless::ecdsa;
use pqmote_cli::scheme::{P256, PublicKey, SCHEMES, StatelessKey};
use pqmote_cli::storage::record::Format;
use pqmote_cli::suit::image::Image;
use pqmote_cli::token::{Uri, without_query};
use pqmote_cli::{commands, input, tls};
use pqmote_testkit::lms::{TestKey, params};
use pqmote_testkit::x509::{Template, Usage, algorithm};
use sha2::Digest as _;
use x509_cert::der::asn1::OctetStringRef;
use x509_cert::der::{Encode, pem};

use super::lms_signer;

const MESSAGE: &[u8] = b"fuzz";

static LMS_KEY: LazyLock<lms::Key> = LazyLock::new(|| {
    let (params, identifier, seed) = (params(&[(5, 8)]), [1; 16], vec![2; 32]);
    let public = lms::PublicKey::new(&signer().public_key(), Form::Hss).unwrap();
    let secret = lms::Secret { hash: HashFunction::Sha256, params, identifier, seed: seed.into() };
    lms::Key { secret, share: Share { first: 2, next: 5, end: 30 }, public }
});

fn signer() -> TestKey<Sha256> {
    TestKey::from_seed(Sha256, params(&[(5, 8)]), [1; 16], vec![2; 32])
}

pub fn check(input: &[u8]) {
    let [choice, ref rest @ ..] = *input else { return };
    match (choice % 8, rest) {
        (3, _) => read_as_anything(&Format { magic: b"pqmote-key\0", version: 2 }.seal(&[rest])),
        (4, [scheme, body @ ..]) => read_as_anything(&private_key::seal(*scheme, &[body])),
        (5, _) => read_as_anything(&lms_signer::with_checksum(rest)),
        (6, _) => _ = read_ledger(1 + u16::from(choice >> 3 & 1), rest),
        (7, _) => _ = verifies(rest),
        _ => read_as_anything(rest),
    }
}

/// A folder for one input's files, which is also the state directory.
struct Scratch(&'static Path);

impl Scratch {
    fn new() -> Self {
        static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
            let folder = tempfile::tempdir().unwrap().keep();
            // SAFETY: a target runs on one thread, and libFuzzer's own does not read the environment.
            unsafe {
                env::set_var("PQMOTE_STATE_DIR", &folder);
                env::remove_var("PQMOTE_PASSPHRASE");
            }
            folder
        });
        fs::create_dir_all(FOLDER.join("ledger")).unwrap();
        Self(&FOLDER)
    }

    fn file(&self, name: &str, content: &[u8]) -> PathBuf {
        let path = self.0.join(name);
        fs::write(&path, content).unwrap();
        path
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        fs::remove_dir_all(self.0).unwrap();
    }
}

fn read_as_anything(file: &[u8]) {
    let scratch = Scratch::new();
    let path = scratch.file("input.sig", file);
    _ = commands::run(Command::Info(Info { file: path.clone(), json: true }));
    _ = commands::run(Command::Key(args::Key::Audit(Audit { paths: vec![path.clone()] })));
    _ = Cache::check_free(&path);
    _ = Cache::load(path.clone(), &LMS_KEY.secret);
    _ = Image::read(Message::in_memory(file.into()), &[]).and_then(|it| it.check_raw(&path));
    if let Some(pair) = ecdsa::signature_as_pair(file)
        && let Ok(der) = ecdsa::signature_as_der(&pair)
    {
        assert_eq!(ecdsa::signature_as_pair(&der), Some(pair));
    }
    _ = (
        foreign::name(file),
        str::from_utf8(file).map(|uri| (Uri::parse(uri), without_query(uri))),
    );
    _ = (certificates::decode(file), certificates::decode_pin(file), tls::chain::describe(file));
    _ = str::from_utf8(file).map(names::parse_levels);

    let public = public_key::decode(file).inspect(|key| {
        // A raw key of SLH-DSA does not say its set.
        let is_known_raw = !key.algorithm().name().starts_with("slh-dsa");
        let raw = is_known_raw.then(|| hex::encode(key.as_bytes()).into());
        for written in [public_key::to_file(key)].into_iter().chain(raw) {
            assert!(public_key::decode(&written).unwrap() == *key);
        }
    });
    if let Ok(key) = public_key::decode_recipient(file) {
        assert!(public.is_err() && Kind::of(file).is_some());
        assert!(
            public_key::decode_recipient(&der::encode_recipient(&key).unwrap()).unwrap().raw
                == key.raw
        );
    }
    if let Ok(key) = open(file, &path) {
        assert!(public.is_err() && Kind::of(file) == Some(Kind::PrivateKey));
        let written = encode(&key);
        assert!(encode(&open(&written, &path).unwrap()) == written);
    }
    if let Ok((secret, share)) = cisco::decode(file) {
        assert!(public.is_err() && Kind::of(file) == Some(Kind::CiscoPrivateKey));
        assert!(share.next < share.end && share.end == secret.params.capacity());
        secret.private_key(Sha256).unwrap();
    }
    if let (Ok((_, theirs)), Ok([ours])) =
        (pem::decode_vec(file), text::decode(file, |_| false).as_deref())
    {
        assert_eq!(ours.bytes, theirs);
    }
}

/// No passphrase is at hand, so an encrypted file is read up to its key derivation.
fn open(file: &[u8], path: &Path) -> anyhow::Result<PrivateKey> {
    Ok(input::open_private_key(file, path, &Protection::NONE)?.0)
}

fn encode(key: &PrivateKey) -> Vec<u8> {
    private_key::encode(key, None).unwrap().to_vec()
}

/// Whatever a ledger says, it only takes indices away from a key.
fn read_ledger(version: u16, body: &[u8]) -> Option<Share> {
    let (scratch, key) = (Scratch::new(), &*LMS_KEY);
    let fingerprint = sha2::Sha256::digest(key.public.tree_key());
    scratch.file(
        &format!("ledger/{}", hex::encode(fingerprint)),
        &Format { magic: b"pqmote-ledger\0", version }.seal(&[&fingerprint, body]),
    );
    let file = scratch.file("input.key", &encode_lms(key));
    commands::run(Command::Info(Info { file, json: false })).unwrap();

    let mut history = Ledger::peek(&key.public).ok()?;
    let left = history.correct(key.share);
    assert!(
        left.first == key.share.first && left.next >= key.share.next && left.end <= key.share.end
    );
    assert_eq!(history.correct(left), left);
    // A record that we did not write into this file vouches for nothing.
    assert!(version == 1 || history.standing(key.share) != Standing::Adopted);
    history.adopt(key.share);
    let after = history.correct(key.share);
    assert!(after.remaining() == 0 && left.remaining() == 0 || after == left);
    Some(left)
}

fn verifies(input: &[u8]) -> Option<bool> {
    let (len, rest) = input.split_first_chunk()?;
    let (key, file) = rest.split_at_checked(u16::from_le_bytes(*len).into())?;
    let (key, raw) = (public_key::decode(key).ok()?, signature::decode(file).ok()?);
    let verdict = key.verify(&mut Message::in_memory(MESSAGE.into()), &raw, Context::EMPTY);
    let is_valid = verdict.expect("a key that was read gives a verdict").is_ok();
    assert!(!is_valid || signature::name_schemes(&raw).unwrap().contains(key.algorithm().name()));
    Some(is_valid)
}

/// The stateless keys are new each time, as `keygen` makes them.
pub fn seeds() -> Vec<Vec<u8>> {
    let lms = &*LMS_KEY;
    let mut pairs = vec![(PublicKey::Lms(lms.public.clone()), signer().sign_at(5, MESSAGE))];
    let mut private = vec![encode_lms(lms).to_vec(), encode_unfinished(&lms.secret).to_vec()];
    for scheme in SCHEMES {
        let key = StatelessKey::new(scheme, scheme.generate().unwrap()).unwrap();
        let signature =
            scheme.sign(&key.secret, &mut Message::in_memory(MESSAGE.into()), Context::EMPTY);
        pairs.push((PublicKey::Stateless(scheme, key.public.clone()), signature.unwrap()));
        private.push(encode(&PrivateKey::Stateless(key)));
    }

    let expanded = SeedKey::<MlDsa44>::from_seed(&[7; 32]).expanded_key().expose().to_vec();
    let parts = [&[7; 32], &expanded[..]].map(|part| OctetStringRef::new(part).unwrap());
    for secret in [parts[1].to_der().unwrap(), parts.to_der().unwrap()] {
        let key = StatelessKey::new(&SCHEMES[0], secret.into()).unwrap();
        private.push(encode(&PrivateKey::Stateless(key)));
    }

    let (mut seeds, mut files) = (Vec::new(), other_files(&pairs[0].0));
    let kem = KemKey::generate(&KEMS[0]).unwrap();
    files.push(der::encode_recipient(&kem.public).unwrap());
    private.push(encode(&PrivateKey::Kem(kem)));
    for file in private {
        match file.strip_prefix(b"pqmote-key\0\0\x01") {
            Some(body) => seeds.push([&[4], &body[..body.len() - 32]].concat()),
            None => files.push(pem::decode_vec(&file).unwrap().1),
        }
        files.push(file);
    }
    for (key, signature) in pairs {
        let pair =
            [&(key.as_bytes().len() as u16).to_le_bytes(), key.as_bytes(), &signature].concat();
        // A raw key of SLH-DSA does not say its set.
        assert!(verifies(&pair) == Some(true) || key.algorithm().name().starts_with("slh-dsa"));
        seeds.push([vec![7], pair].concat());
        files.extend([der::encode_public_key(&key).unwrap_or(key.as_bytes().into()), signature]);
    }
    let (ahead, given) = (Share { next: 9, ..lms.share }, Share::unused(20, 30));
    let shares = [ahead.encode(), given.encode()].concat();
    assert_eq!(read_ledger(1, &shares), Some(Share { end: 20, ..ahead }));
    let entry = [&[0; 24][..], &[0, 0, 0, 1, b'/'], &ahead.encode(), &[0; 8], &[1]].concat();
    assert_eq!(read_ledger(2, &entry), Some(ahead));
    seeds.push([vec![14], entry].concat());
    seeds.push([&[3, 0x13, 0, 0, 0, 8, 0, 0, 0, 1, 0, 0, 0, 1][..], &[0; 80]].concat());
    seeds.extend([[vec![5], lms_signer::record()].concat(), [vec![6], shares].concat()]);
    seeds.extend(files.into_iter().map(|file| [vec![0], file].concat()));
    seeds
}

fn other_files(key: &PublicKey) -> Vec<Vec<u8>> {
    let ca = Template {
        subject: "CA",
        usage: Usage::Ca,
        algorithm: algorithm::HSS,
        key: key.as_bytes(),
    };
    let (certificate, as_pem) = (ca.sign(&ca, |_| vec![0]), public_key::to_file(key));
    let as_utf16 = [0xFF, 0xFE].into_iter().chain(as_pem.iter().flat_map(|&byte| [byte, 0]));
    let from_cisco = [&[0; 8][..], &[0x54], &[0xFF; 7], &[2; 32], &[1; 16]].concat();
    let top_tree = [&[1, 5, 8, 0, 0, 0, 0, 1][..], &[0; 56]].concat();
    vec![
        text::pem("CERTIFICATE", &certificate).unwrap(),
        certificate,
        as_utf16.collect(),
        as_pem,
        hex::encode(key.as_bytes()).into(),
        text::pem("EC PRIVATE KEY", &P256.generate().unwrap()).unwrap(),
        from_cisco,
        top_tree,
        b"\x30\x06\x02\x01\x01\x02\x01\x02".into(),
        b"10/4,5/8".into(),
        b"pkcs11:token=my%20token;id=%01;type=private?module-name=a&pin-value=1".into(),
        private_key::encode(&PrivateKey::Stateless(StatelessKey::new(&P256, P256.generate().unwrap()).unwrap()), Some(b"a")).unwrap().to_vec(),
        b"-----BEGIN EC PRIVATE KEY-----\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,0011223344556677\n\nAAAA\n-----END EC PRIVATE KEY-----".into(),
    ]
}
