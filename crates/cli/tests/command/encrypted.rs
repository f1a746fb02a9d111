//! Keys under a passphrase.

use argon2::{Algorithm, Argon2, Params, Version};
use chacha20poly1305::aead::{Aead, Payload};
use chacha20poly1305::{KeyInit, XChaCha20Poly1305};

use crate::files::der;
use crate::import::with_cisco_key;
use crate::sandbox::{Sandbox, said};
use crate::stored::record;
use crate::suit::CREATE;

const VARIABLE: &str = "PQMOTE_PASSPHRASE";
const PASSPHRASE: &str = "correct h\u{f6}rse";
const SEED: [u8; 32] = *b"the seed of a key, and no other!";

/// A key file as `docs/formats.md` draws it, whose header claims `cost`.
fn sealed(plain: &[u8], cost: [u32; 3]) -> Vec<u8> {
    let (salt, nonce, mut key) = ([1; 16], [2; 24], [0; 32]);
    let argon2 =
        Argon2::new(Algorithm::Argon2id, Version::V0x13, Params::new(8, 1, 1, None).unwrap());
    argon2.hash_password_into(PASSPHRASE.as_bytes(), &salt, &mut key).unwrap();
    let header = [&[0x13][..], cost.map(u32::to_be_bytes).as_flattened(), &salt].concat();
    let cipher = XChaCha20Poly1305::new(&key.into());
    record(
        "pqmote-key",
        2,
        &[
            &header,
            &nonce,
            &cipher.encrypt(&nonce.into(), Payload { msg: plain, aad: &header }).unwrap(),
        ],
    )
}

fn unfinished() -> Vec<u8> {
    record("pqmote-key", 1, &[&[0, 0, 0, 1, 5, 1], &[1; 16], &SEED])
}

/// Its key derivation takes no time, so that a test can run the command hundreds of times.
pub fn with_stopped_keygen() -> Sandbox {
    let s = Sandbox::new().with(VARIABLE, PASSPHRASE);
    s.write("k.key.partial", sealed(&unfinished(), [8, 1, 1]));
    s
}

/// Holds the key pair `k`, of 32 signatures.
pub fn with_cheap_key() -> Sandbox {
    let s = with_stopped_keygen();
    s.ok("keygen --out k --levels 5/1");
    s
}

#[track_caller]
pub fn assert_no_seed_in_the_clear(s: &Sandbox) {
    for entry in walkdir::WalkDir::new(s.path("..")).into_iter().map(Result::unwrap) {
        let content = std::fs::read(entry.path()).unwrap_or_default();
        assert!(!content.windows(32).any(|it| it == SEED), "{}", entry.path().display());
    }
}

#[test]
fn a_new_key_signs_only_with_its_passphrase() {
    for options in ["--levels 5/1", "--alg falcon-512", "--alg ml-dsa-44"] {
        let bare = Sandbox::new();
        let s = bare.with(VARIABLE, PASSPHRASE);
        s.ok(&format!("keygen --out k --encrypt {options}"));
        assert!(s.is_private("k.key"));
        assert_eq!(
            bare.info("k.key"),
            serde_json::json!({"kind": "private key", "encrypted": true})
        );
        bare.refuses("sign --key k.key fw", "set PQMOTE_PASSPHRASE");
        s.with(VARIABLE, "guess").refuses("sign --key k.key fw", "passphrase is wrong");
        assert!(!s.has("fw.sig"));
        s.ok("sign --key k.key fw");
        bare.ok("verify --pub k.pub fw");
        assert_eq!(bare.info("k.key")["encrypted"], true);
    }
}

#[test]
fn a_wrong_passphrase_spends_no_leaf_of_any_key() {
    let s = with_cheap_key();
    s.ok("keygen --out clear --levels 5/1");
    for (wrong, cause) in
        [("", "It is empty"), ("correct h\u{f6}rse\n", "line break"), ("other", "is wrong")]
    {
        let wrong = s.with(VARIABLE, wrong);
        wrong.refuses(&format!("{CREATE} --key clear.key --key k.key"), cause);
        wrong.refuses("key split --key k.key --count 1 --out part", cause);
        wrong.refuses("key passphrase --key k.key --remove", cause);
    }
    assert_eq!((s.number("clear.key", "next_index"), s.sign("k.key")), (0, 0));
}

#[test]
fn no_key_is_made_without_a_usable_passphrase() {
    let s = Sandbox::new();
    for options in ["--levels 5/1", "--alg ed25519"] {
        let keygen = format!("keygen --out k --encrypt {options}");
        s.refuses(&keygen, "set PQMOTE_PASSPHRASE");
        s.with(VARIABLE, "").refuses(&keygen, "is empty");
        s.with(VARIABLE, "word\r").refuses(&keygen, "line break");
    }
    assert_eq!(s.listing(), ["fw"]);
}

#[test]
fn a_passphrase_is_added_changed_and_removed() {
    for options in ["--levels 5/1", "--alg p256"] {
        let s = Sandbox::new();
        s.ok(&format!("keygen --out k {options}"));
        let clear = s.read("k.key");
        s.refuses("key passphrase --key k.key --remove", "has no passphrase");
        let (first, second) = (s.with(VARIABLE, "first"), s.with(VARIABLE, "second"));
        first.ok("key passphrase --key k.key");
        first.refuses("key passphrase --key k.key", "set PQMOTE_NEW_PASSPHRASE");
        first.with("PQMOTE_NEW_PASSPHRASE", "second").ok("key passphrase --key k.key");
        first.refuses("sign --key k.key fw", "is wrong");
        second.ok("key passphrase --key k.key --remove");
        assert!(s.read("k.key") == clear && s.is_private("k.key"));
    }
}

#[test]
fn parts_resumed_keys_and_imports_stay_encrypted() {
    let s = with_cheap_key();
    s.ok("key split --key k.key --count 8 --out part");
    s.ok("key adopt --key part.key --unused");
    s.ok("key advance --key k.key --by 2");
    assert_eq!((s.sign("k.key"), s.sign("part.key")), (2, 24));
    assert_no_seed_in_the_clear(&s);
    s.says(0, "key export --key k.key --count 1 --out d", "in the clear");

    let s = Sandbox::new().with(VARIABLE, PASSPHRASE);
    s.write("k.key.partial", unfinished());
    s.says(0, "keygen --out k --levels 5/1 --encrypt", "kept the seed in the clear");
    assert_no_seed_in_the_clear(&s);

    let s = with_cisco_key().with(VARIABLE, PASSPHRASE);
    s.ok("key import k.prv --encrypt");
    assert_eq!((&s.info("k.key")["encrypted"], s.sign("k.key")), (&true.into(), 70));
}

#[test]
fn signers_take_turns_with_an_encrypted_key_and_an_old_copy_is_refused() {
    let s = with_cheap_key();
    s.copy("k.key", "old.key");
    let jobs: Vec<_> =
        (0..12).map(|job| s.spawn(&format!("sign --key k.key fw --out {job}.sig"))).collect();
    for output in jobs.into_iter().map(|job| job.wait_with_output().unwrap()) {
        assert!(output.status.success(), "{}", said(&output));
    }
    let mut indices: Vec<_> = (0..12).map(|job| s.verified_index(&format!("{job}.sig"))).collect();
    indices.sort();
    assert_eq!(indices, Vec::from_iter(0..12));
    s.refuses("sign --key old.key fw", "old copy");
    let nonce = |name| s.read(name)[42..66].to_vec();
    assert_ne!(nonce("k.key"), nonce("old.key"));
}

#[test]
fn damage_is_told_from_a_wrong_passphrase() {
    let s = with_cheap_key();
    let key = s.read("k.key");
    for at in [14, 30, 50, 100, key.len() - 1] {
        let mut damaged = key.clone();
        damaged[at] ^= 1;
        s.write("k.key", damaged);
        s.refuses("sign --key k.key fw", "is damaged");
    }
}

#[test]
fn an_absurd_cost_is_refused_before_a_passphrase_is_asked_for() {
    let s = Sandbox::new();
    let oid = |digits| der(6, &[&hex::decode(digits).unwrap()]);
    let pkcs8 = |kdf, numbers: &[&[u8]]| {
        let numbers: Vec<_> = numbers.iter().flat_map(|number| der(2, &[number])).collect();
        let kdf = der(0x30, &[&oid(kdf), &der(0x30, &[&der(4, &[&[1; 16]]), &numbers])]);
        let cipher = der(0x30, &[&oid("60864801650304012a"), &der(4, &[&[2; 16]])]);
        let scheme = der(0x30, &[&oid("2a864886f70d01050d"), &der(0x30, &[&kdf, &cipher])]);
        der(0x30, &[&scheme, &der(4, &[&[3; 64]])])
    };
    let (pbkdf2, scrypt) = ("2a864886f70d01050c", "2b06010401da47040b");
    for file in [
        sealed(b"", [u32::MAX, 1, 1]),
        sealed(b"", [1 << 16, u32::MAX, 1]),
        sealed(b"", [1 << 16, 1, 8000]),
        pkcs8(pbkdf2, &[&[3, 0, 0, 0]]),
        pkcs8(pbkdf2, &[&[0x7F; 4]]),
        pkcs8(scrypt, &[&[1, 0, 0, 0, 0, 0], &[8], &[1]]),
        pkcs8(scrypt, &[&[0x40, 0], &[8], &[0x7F, 0]]),
    ] {
        s.write("k.key", file);
        s.refuses("sign --key k.key fw", "cost");
    }
    s.write("k.key", pkcs8(scrypt, &[&[0x40, 0], &[8], &[1]]));
    s.refuses("sign --key k.key fw", "set PQMOTE_PASSPHRASE");
}

#[test]
fn a_passphrase_is_not_changed_at_the_cost_of_a_certificate() {
    let s = Sandbox::new().with(VARIABLE, PASSPHRASE);
    s.ok("keygen --out k --alg ed25519");
    s.write("k.key", [s.read("k.key"), s.read("k.pub")].concat());
    s.refuses("key passphrase --key k.key", "would be lost");
}

/// `script` gives the command a terminal.
#[cfg(target_os = "linux")]
#[test]
fn a_terminal_is_asked_unless_it_is_only_a_jobs() {
    let s = with_cheap_key();
    let on_a_terminal = |typed: &str, command: &str| {
        s.shell(&format!("unset {VARIABLE}; printf '{typed}' | script -qec \"$0 {command}\" /dev/null || echo failed"))
    };
    let said = on_a_terminal("correct h\u{f6}rse\\n", "sign --key k.key fw");
    assert!(said.contains("Passphrase of k.key") && said.contains("Signed fw"), "{said}");
    let said = on_a_terminal("", "sign --key k.key fw </dev/null");
    assert!(said.contains("set PQMOTE_PASSPHRASE"), "{said}");
    let said = on_a_terminal("one\\nother\\n", "keygen --out e --alg ed25519 --encrypt");
    assert!(said.contains("differ") && !s.has("e.key"), "{said}");
}
