//! The command's reader of envelopes, behind `suit show`, `verify` and `sign`: nothing panics,
//! nothing that is shown can drive a terminal, and it reads what the device reads.
//!
//! The input is that of the [`suit`](super::suit) target.

use std::io::{Cursor, Write};
use std::path::Path;
use std::sync::LazyLock;

use pqmote::sig::Context;
use pqmote::sig::ed25519;
use pqmote_cli::scheme::PublicKey;
use pqmote_cli::suit::cose::Header;
use pqmote_cli::suit::{EnvelopeFile, device};
use pqmote_testkit::sig::sign;
use pqmote_testkit::suit::{Manifest, bytes, head, int, map, member, text};

use super::suit::TRUST;

static KEY: LazyLock<PublicKey> =
    LazyLock::new(|| PublicKey::from_raw(&signer().public_key()).unwrap());

fn signer() -> ed25519::SigningKey {
    ed25519::SigningKey::from_bytes(&[7; 32]).unwrap()
}

fn file(bytes: &[u8]) -> anyhow::Result<EnvelopeFile<'static>> {
    EnvelopeFile::from_source(Path::new("input.suit"), Box::new(Cursor::new(bytes.to_vec())))
}

/// What would be written for `file`, if its payloads are the manifest's.
fn written(file: &EnvelopeFile<'_>) -> anyhow::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.stream(&mut |piece| Ok(bytes.write_all(piece)?))?;
    Ok(bytes)
}

pub fn check(input: &[u8]) {
    let whole = super::suit::envelope(input);
    let on_device = TRUST.authenticate(&whole);
    let input = &match file(&whole) {
        Ok(file) => file,
        Err(error) => return assert_is_plain(&format!("{error:#}")),
    };
    // The command judges an envelope with its payloads emptied.
    assert_eq!(TRUST.authenticate(&input.bytes).err(), on_device.as_ref().err().copied());
    assert!(written(input).map_or(true, |bytes| bytes == whole));

    let (envelope, mut longer) = (input.parse().unwrap(), file(&whole).unwrap());
    longer.add(&[b"block".into()]).unwrap();
    let again = longer.parse().unwrap();
    assert_eq!(
        (again.digest, again.blocks),
        (envelope.digest, [&envelope.blocks[..], &[b"block"]].concat())
    );

    let outcomes = [
        device::authenticate(input, &KEY, Path::new("input.pub")).map(drop),
        device::check_signable(input, 1),
        device::is_for(input, &device::Ids { vendor: None, class: None }).map(drop),
        input.describe().map(|(summary, outline)| {
            assert!(
                on_device.is_err()
                    || on_device.is_ok_and(|it| it.sequence_number() == summary.sequence_number)
            );
            assert_is_plain(&outline.to_text());
            let json = outline.to_json();
            assert!(json.bytes().all(|byte| matches!(byte, b'\n' | b' '..=b'~')));
        }),
    ];
    for error in outcomes.into_iter().filter_map(Result::err) {
        assert_is_plain(&format!("{error:#}"));
    }
}

fn assert_is_plain(shown: &str) {
    let is_control =
        |c: char| c.is_control() || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    assert!(!shown.lines().any(|line| line.contains(is_control)), "{shown:?}");
}

pub fn seeds() -> Vec<Vec<u8>> {
    let plain = Manifest::for_image(1, b"image");
    let mut unsigned = pqmote_testkit::suit::Envelope::of(&plain.encode()).encode();
    unsigned[2] += 1;
    let mut signed = file(&[unsigned, text("#"), bytes(b"image")].concat()).unwrap();
    let header = Header::of(&KEY, None).unwrap();
    let message = header.to_be_signed(signed.parse().unwrap().digest);
    let signature = sign(&mut signer(), &message, Context::EMPTY, 0);
    signed.add(&[header.block(&signature.unwrap())]).unwrap();
    device::authenticate(&signed, &KEY, Path::new("input.pub")).unwrap();

    let component = [head(4, 1), bytes(&[0]), map(&[(1, text("vendor"))])].concat();
    let texts = [head(5, 1), text("en"), head(5, 2), int(1), text("about"), component].concat();
    let described = plain.with_value(member::TEXT, bytes(&texts)).encode();
    let own = vec![[vec![0], written(&signed).unwrap()].concat(), [vec![1], described].concat()];
    [super::suit::seeds(), own].concat()
}
