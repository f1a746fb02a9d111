//! What is refused before any command runs.

use pqmote_suit::Malformed::*;
use pqmote_suit::{Error, Malformed, Sign1, limits};
use pqmote_testkit::suit::command::*;
use pqmote_testkit::suit::*;
use proptest::prelude::*;

use crate::support::{TRUST, image, refusal, update};

fn manifest() -> Manifest {
    Manifest::for_image(1, &image(1))
}

fn signed(manifest: &[u8]) -> Envelope {
    Envelope::of(manifest).signed_by(&ToyKey::FIRST)
}

fn envelope() -> Envelope {
    signed(&manifest().encode())
}

fn installing(steps: &[Step]) -> Vec<u8> {
    manifest().with(member::INSTALL, steps).sealed()
}

fn with_headers(protected: Cbor, unprotected: Cbor) -> Vec<u8> {
    let unsigned = Envelope::of(&manifest().encode());
    unsigned.signed_with([protected, unprotected], |it| ToyKey::FIRST.sign(it)).encode()
}

#[track_caller]
fn is(envelope: &[u8], cause: Malformed) {
    assert_eq!(refusal(envelope), cause.into());
}

#[test]
fn no_prefix_and_no_flipped_bit_passes() {
    let (good, image) = (manifest().sealed(), image(1));
    assert_eq!(update(&good, &image), Ok(()));
    for len in 0..good.len() {
        is(&good[..len], if len < 2 { NotAnEnvelope } else { Truncated });
    }
    for bit in 0..good.len() * 8 {
        let mut bad = good.clone();
        bad[bit / 8] ^= 1 << (bit % 8);
        assert!(TRUST.authenticate(&bad).is_err(), "bit {bit}");
    }
    is(&[&good[..], &[0]].concat(), TrailingBytes);
    is(&good[2..], NotAnEnvelope);
    is(&signed(&[manifest().encode(), int(0)].concat()).encode(), TrailingBytes);
}

#[test]
fn duplicate_keys_are_refused_in_every_map() {
    let again = bytes(&manifest().encode());
    is(&envelope().with(int(3), again.clone()).encode(), DuplicateKey);
    is(&envelope().with(vec![0x18, 3], again).encode(), NotShortest);
    let payload = |it: Envelope, name| it.with(text(name), bytes(b""));
    is(&["#a", "#b", "#a"].into_iter().fold(envelope(), payload).encode(), DuplicateKey);

    let mut twice = manifest();
    twice.members.push((2, int(9)));
    is(&twice.sealed(), DuplicateKey);
    let ids = (2, array(&[array(&[])]));
    let common = bytes(&map(&[ids.clone(), ids]));
    is(&signed(&map(&[(1, int(1)), (2, int(1)), (3, common)])).encode(), DuplicateKey);
    let sizes = set(&[(parameter::SIZE, int(1)), (parameter::SIZE, int(2))]);
    is(&installing(&[(RUN, sequence(std::slice::from_ref(&sizes)))]), DuplicateKey);
    is(&installing(&[sizes]), DuplicateKey);
    let texts = bytes(&map(&[(1, map(&[(1, text("a")), (1, text("b"))]))]));
    is(&manifest().with_value(member::TEXT, texts).sealed(), DuplicateKey);

    let algorithm = [(1, int(-48))];
    is(&with_headers(map(&[(1, int(-48)), (1, int(-7))]), map(&[])), DuplicateKey);
    is(&with_headers(map(&algorithm), map(&algorithm)), DuplicateKey);
    is(&with_headers(map(&algorithm), map(&[(9, int(0)), (9, int(0))])), DuplicateKey);
}

#[test]
fn indefinite_lengths_are_refused_at_every_depth() {
    let endless = |item: Cbor| [&[item[0] | 31], &item[1..], &[0xFF]].concat();
    let good = envelope().encode();
    is(&[&good[..2], &endless(good[2..].into())].concat(), IndefiniteLength);
    is(&envelope().with(text("#a"), vec![0x5F, 0x41, 0, 0xFF]).encode(), IndefiniteLength);
    is(&with_headers(map(&[(1, int(-48))]), map(&[(9, endless(array(&[])))])), IndefiniteLength);
    is(&signed(&endless(manifest().encode())).encode(), IndefiniteLength);
    let commands = bytes(&endless(array(&[int(ABORT), int(0)])));
    is(&installing(&[(RUN, commands)]), IndefiniteLength);
    is(&installing(&[set(&[(parameter::URI, vec![0x7F, 0x61, b'a', 0xFF])])]), IndefiniteLength);
}

#[test]
fn signatures_keep_to_cose_and_the_draft() {
    for (unprotected, cause) in [(map(&[]), MissingMember), (map(&[(1, int(-48))]), Misplaced)] {
        let signed = Envelope::of(b"").signed_with([map(&[]), unprotected], |_| vec![0]);
        assert_eq!(Sign1::parse(&signed.blocks[0]).err(), Some(cause));
        assert_eq!(refusal(&signed.encode()), Error::UnknownSigner);
    }
    is(&with_headers(map(&[(1, int(-48)), (2, array(&[]))]), map(&[])), UnexpectedItem);
    let critical = |label| with_headers(map(&[(1, int(-48)), (2, array(&[int(label)]))]), map(&[]));
    is(&critical(99), CriticalHeader);
    assert!(TRUST.authenticate(&critical(1)).is_ok());

    let mut attached = Envelope::of(&manifest().encode());
    let fields = [bytes(&map(&[(1, int(-48))])), map(&[]), bytes(&attached.digest), bytes(b"")];
    attached.blocks.push([head(6, 18), array(&fields)].concat());
    is(&attached.encode(), AttachedPayload);

    let tagged = |entries: &[(i64, Cbor)]| [head(6, 107), map(entries)].concat();
    is(&tagged(&[(3, bytes(b"")), (2, bytes(b""))]), ManifestFirst);
    is(&tagged(&[(3, bytes(b""))]), MissingMember);
    is(&tagged(&[(2, bytes(&array(&[]))), (3, bytes(b""))]), MissingMember);
}

#[test]
fn what_is_unknown_is_an_error_even_where_it_would_not_run() {
    for label in [SWAP, 19, 4, 1000, -257] {
        let branches = array(&[sequence(&[run(CHECK_VENDOR)]), sequence(&[run(label)])]);
        assert_eq!(
            refusal(&installing(&[(TRY_EACH, branches)])),
            Error::UnknownCommand(label.clamp(-128, 127) as i8)
        );
    }
    // Its low 32 bits are those of fetch.
    assert_eq!(refusal(&installing(&[run((1 << 32) + FETCH)])), Error::UnknownCommand(i8::MAX));
    assert_eq!(refusal(&installing(&[set(&[(20, int(0))])])), Error::UnknownParameter(20));
    assert_eq!(refusal(&manifest().with(15, &[run(ABORT)]).sealed()), Error::UnknownMember(15));
    assert_eq!(refusal(&envelope().with(int(1), bytes(b"")).encode()), Error::UnknownMember(1));
    assert_eq!(refusal(&signed(&map(&[(1, int(2))])).encode()), Error::UnsupportedVersion);
    let sha512 = bytes(&array(&[int(-44), bytes(&[0; 64])]));
    assert_eq!(refusal(&installing(&[set(&[(3, sha512)])])), Error::UnknownDigest(-44));
}

#[test]
fn commands_keep_to_the_grammar() {
    let abort = sequence(&[run(ABORT)]);
    for step in [
        (FETCH, null()),
        (SELECT, boolean(false)),
        (SELECT, array(&[])),
        (TRY_EACH, array(std::slice::from_ref(&abort))),
        (TRY_EACH, array(&[abort.clone(), null(), abort])),
        (RUN, bytes(&array(&[int(ABORT)]))),
        (RUN, sequence(&[])),
        set(&[(parameter::CLASS, bytes(&[0; 15]))]),
        set(&[(parameter::SIZE, int(-1))]),
        set(&[(parameter::DIGEST, bytes(&array(&[int(-16), bytes(&[0; 31])])))]),
    ] {
        is(&installing(&[step]), UnexpectedItem);
    }
    let not_utf8 = installing(&[set(&[(parameter::URI, vec![0x61, 0xFF])]), run(FETCH)]);
    assert_eq!(update(&not_utf8, b""), Err(UnexpectedItem.into()));
    is(&installing(&[(SELECT, int(1))]), IndexOutOfRange);
    is(&installing(&[(SELECT, array(&[int(0), int(256)]))]), IndexOutOfRange);
    is(&installing(&[set(&[(parameter::SOURCE, int(1))])]), IndexOutOfRange);
    is(&installing(&[set(&[(parameter::SOFT_FAILURE, boolean(true))])]), Misplaced);
    is(&installing(&[run(INVOKE)]), Misplaced);
    is(&Manifest { shared: [fetch(URI), identify()].concat(), ..manifest() }.sealed(), Misplaced);
    is(&Manifest { components: vec![0, 1], ..manifest() }.sealed(), NoComponentIndex);
    is(&Manifest { components: vec![0, 0], ..manifest() }.sealed(), DuplicateComponent);
    is(&Manifest { components: vec![], ..manifest() }.sealed(), MissingMember);
}

#[test]
fn each_limit_is_exact() {
    let check = |limit: usize, cause: Malformed, build: &dyn Fn(usize) -> Vec<u8>| {
        assert_eq!(TRUST.authenticate(&build(limit)).map(drop), Ok(()), "{cause:?}");
        is(&build(limit + 1), cause);
    };
    check(limits::SIGNATURES, TooManySignatures, &|count| {
        (1..count).fold(envelope(), |it, _| it.signed_by(&ToyKey::FIRST)).encode()
    });
    check(limits::MAP_ENTRIES, TooManyEntries, &|count| {
        (2..count).fold(envelope(), |it, n| it.with(text(&n.to_string()), bytes(b""))).encode()
    });
    check(limits::COMPONENTS, TooManyComponents, &|count| {
        let (components, shared) = ((0..count as u8).collect(), vec![(SELECT, int(0))]);
        Manifest { number: 1, components, shared, members: Vec::new() }.sealed()
    });
    check(limits::SEQUENCE_DEPTH, TooDeep, &|depth| {
        installing(&[(0..depth).fold(run(ABORT), |inner, _| (RUN, sequence(&[inner])))])
    });
    // A tag, an array and a map are around it.
    check(limits::CBOR_DEPTH - 3, TooDeep, &|depth| {
        let nested = (0..depth).fold(null(), |inner, _| array(&[inner]));
        with_headers(map(&[(1, int(-48))]), map(&[(9, nested)]))
    });
    // The block has eight other items.
    check(limits::CBOR_ITEMS - 8, TooManyItems, &|count| {
        with_headers(map(&[(1, int(-48))]), map(&[(9, array(&vec![null(); count]))]))
    });
    check(limits::AUTHENTICATION_LEN, AuthenticationTooLong, &|len| {
        let padded = |padding| envelope().signed(-260, b"", |_| vec![0; padding]);
        let sample = padded(70_000);
        let blocks = sample.blocks.iter().chain([&sample.digest]);
        let wrapper_len = 1 + blocks.map(|block| bytes(block).len()).sum::<usize>();
        padded(len + 70_000 - wrapper_len).encode()
    });
    check(limits::MANIFEST_LEN, TooLong, &|len| {
        let padded = |padding| manifest().with_value(4, text(&"a".repeat(padding)));
        padded(len + 1000 - padded(1000).encode().len()).sealed()
    });
    is(&[head(6, 107), head(5, 1), int(2), vec![0x81; 100_000]].concat(), TooDeep);
    is(&[head(6, 107), head(4, u64::MAX)].concat(), Truncated);
}

proptest! {
    #![proptest_config(pqmote_testkit::seeded(2000))]

    /// With a valid signature over the damage.
    #[test]
    fn a_damaged_manifest_never_installs_another_image(edits: [(prop::sample::Index, u8); 2]) {
        let mut encoded = manifest().encode();
        edits.iter().for_each(|(at, byte)| *at.get_mut(&mut encoded) = *byte);
        prop_assert!(update(&signed(&encoded).encode(), &image(2)).is_err());
    }
}
