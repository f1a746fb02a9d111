//! The commands, on manifests shaped like the draft's examples but with real images.

use pqmote_suit::{
    Component, ComponentId, Error, FetchError, Identifier, Identify, Identity, MappedSlot, NoFetch,
    RamSlot, Storage, StorageError, limits,
};
use pqmote_testkit::suit::command::*;
use pqmote_testkit::suit::*;

use crate::support::{DEVICE, Server, TRUST, image, refusal, update};

/// Components 0, 1 and 2.
struct Memory([[u8; 1024]; 3]);

impl Memory {
    fn new() -> Self {
        Self([[0; 1024]; 3])
    }

    fn storage(&mut self) -> impl Storage {
        let [a, b, c] = self.0.each_mut().map(|it| RamSlot(it));
        (Component::main(a), (Component::new(&[&[1]], b), Component::new(&[&[2]], c)))
    }

    fn update(&mut self, manifest: &Manifest, server: &mut Server) -> Result<(), Error> {
        TRUST.authenticate(&manifest.sealed())?.update(&DEVICE, &mut self.storage(), server)
    }

    /// The id of the component that is invoked.
    fn boot(&mut self, manifest: &Manifest) -> Result<u8, Error> {
        let envelope = manifest.sealed();
        let invocation = TRUST.authenticate(&envelope)?.boot(&DEVICE, &mut self.storage())?;
        Ok(invocation.component.segments().next().unwrap()[0])
    }
}

fn simple() -> Manifest {
    Manifest::for_image(1, &image(1))
}

fn select(index: i64) -> Step {
    (SELECT, int(index))
}

fn copy_from(index: i64) -> [Step; 2] {
    [set(&[(parameter::SOURCE, int(index))]), run(COPY)]
}

fn soft(is_soft: bool) -> Step {
    set(&[(parameter::SOFT_FAILURE, boolean(is_soft))])
}

/// The verdict of `steps`, followed by a plain install.
fn after(steps: &[Step]) -> Result<(), Error> {
    update(&simple().with(member::INSTALL, &[steps, &fetch(URI)].concat()).sealed(), &image(1))
}

#[test]
fn an_image_is_fetched_checked_and_invoked() {
    let (mut memory, mut server) = (Memory::new(), Server::default().with(URI, &image(1)));
    let mut manifest = simple();
    let arguments = [(parameter::INVOKE_ARGUMENTS, bytes(b"go")), (25, bytes(b"token"))];
    manifest.shared.push(set(&arguments));
    assert_eq!(memory.boot(&manifest), Err(Error::ImageMismatch));
    assert_eq!(memory.update(&manifest, &mut server), Ok(()));
    assert_eq!(server.requests, [(URI.into(), b"token".into())]);
    assert!(memory.0[0].starts_with(&image(1)));

    let envelope = manifest.sealed();
    let invocation = TRUST.authenticate(&envelope).unwrap().boot(&DEVICE, &mut memory.storage());
    assert_eq!(invocation.map(|it| (it.len, it.arguments)), Ok((531, &b"go"[..])));
    assert_eq!(memory.boot(&manifest.without(member::INVOKE)), Ok(0));
}

#[test]
fn a_wrong_payload_is_named() {
    let (envelope, image) = (simple().sealed(), image(1));
    assert_eq!(update(&envelope, &[0; 531]), Err(Error::ImageMismatch));
    for len in [0, 256, 530, 532, 5000] {
        let resized: Vec<_> = image.iter().copied().cycle().take(len).collect();
        assert_eq!(update(&envelope, &resized), Err(Error::WrongSize));
    }
    for size in [1025, 1 << 32] {
        assert_eq!(after(&[set(&[(14, int(size))])]), Err(StorageError::TooLarge.into()));
    }
    let mut server = Server::default();
    assert_eq!(Memory::new().update(&simple(), &mut server), Err(FetchError::NotFound.into()));
    server = server.with(URI, &image);
    server.drops_at = Some(100);
    assert_eq!(Memory::new().update(&simple(), &mut server), Err(FetchError::Failed.into()));
    for len in [0, 1, 256, 1024] {
        assert_eq!(update(&Manifest::for_image(1, &vec![7; len]).sealed(), &vec![7; len]), Ok(()));
    }
}

#[test]
fn the_identity_is_checked_before_anything_is_fetched() {
    let verdict = |manifest: Manifest, device: &dyn Identify| {
        let (envelope, mut server) = (manifest.sealed(), Server::default().with(URI, &image(1)));
        let manifest = TRUST.authenticate(&envelope).unwrap();
        let verdict = manifest.update(device, &mut Memory::new().storage(), &mut server);
        assert_eq!(server.requests.is_empty(), verdict.is_err());
        verdict
    };
    assert_eq!(verdict(simple(), &Identity::new([0; 16], CLASS)), Err(Error::WrongVendor));
    assert_eq!(verdict(simple(), &Identity::new(VENDOR, [0; 16])), Err(Error::WrongClass));
    assert_eq!(
        verdict(Manifest { components: vec![9], ..simple() }, &DEVICE),
        Err(Error::UnknownComponent)
    );
    for check in [CHECK_VENDOR, CHECK_CLASS] {
        let mut lax = simple();
        lax.shared.retain(|(label, _)| *label != check);
        assert_eq!(verdict(lax, &DEVICE), Err(Error::IdentityNotChecked));
    }

    let ids = identify().remove(0);
    let given_up = sequence(&[run(CHECK_VENDOR), run(CHECK_CLASS), run(ABORT)]);
    let shared = vec![ids.clone(), (TRY_EACH, array(&[given_up, null()]))];
    assert_eq!(verdict(Manifest { shared, ..simple() }, &DEVICE), Err(Error::IdentityNotChecked));
    let shared = vec![select(0), ids.clone(), run(CHECK_VENDOR), select(1), ids, run(CHECK_CLASS)];
    let apart = Manifest { number: 1, components: vec![0, 1], shared, members: Vec::new() };
    assert_eq!(verdict(apart, &DEVICE), Err(Error::IdentityNotChecked));

    let mut for_one = simple();
    for_one.shared.extend([set(&[(parameter::DEVICE, bytes(&[7; 16]))]), run(CHECK_DEVICE)]);
    assert_eq!(verdict(for_one.clone(), &DEVICE), Err(Error::WrongDevice));
    assert_eq!(verdict(for_one.clone(), &DEVICE.with_device([8; 16])), Err(Error::WrongDevice));
    assert_eq!(verdict(for_one, &DEVICE.with_device([7; 16])), Ok(()));

    struct Enterprise;
    impl Identify for Enterprise {
        fn has(&self, _: ComponentId<'_>, id: Identifier<'_>) -> bool {
            matches!(id, Identifier::EnterpriseNumber([42]) | Identifier::Class(&CLASS))
        }
    }
    let mut by_number = simple();
    by_number.shared.insert(2, set(&[(parameter::VENDOR, [head(6, 112), bytes(&[42])].concat())]));
    assert_eq!(verdict(by_number.clone(), &DEVICE), Err(Error::WrongVendor));
    assert_eq!(verdict(by_number, &Enterprise), Ok(()));
}

#[test]
fn no_image_is_left_or_invoked_unchecked() {
    let unchecked = simple().with(member::INSTALL, &fetch(URI)[..2]);
    assert_eq!(update(&unchecked.sealed(), &[0; 531]), Err(Error::ImageMismatch));
    let unchecked = unchecked.without(member::VALIDATE);
    assert_eq!(update(&unchecked.sealed(), &image(1)), Err(Error::ImageNotChecked));
    let fetched_again = [fetch(URI), vec![run(FETCH)]].concat();
    let fetched_again = unchecked.clone().with(member::INSTALL, &fetched_again);
    assert_eq!(update(&fetched_again.sealed(), &image(1)), Err(Error::ImageNotChecked));

    let mut memory = Memory::new();
    memory.0[0][..531].copy_from_slice(&image(1));
    assert_eq!(memory.boot(&unchecked), Err(Error::ImageNotChecked));
    let patched = simple().with(member::LOAD, &[set(&[(18, bytes(b"patch"))]), run(WRITE)]);
    let idle = simple().with(member::INVOKE, &[run(IMAGE_MATCH)]);
    assert_eq!(memory.boot(&idle), Err(Error::NothingInvoked));
    assert_eq!(memory.boot(&patched), Err(Error::ImageNotChecked));
}

#[test]
fn an_integrated_payload_needs_no_transport() {
    let manifest = simple().with(member::INSTALL, &fetch("#app")).encode();
    let verdict = |name, payload: &[u8]| {
        let envelope = Envelope::of(&manifest).signed_by(&ToyKey::FIRST);
        let envelope =
            envelope.with(text("#a"), bytes(b"")).with(text(name), bytes(payload)).encode();
        TRUST.authenticate(&envelope)?.update(&DEVICE, &mut Memory::new().storage(), &mut NoFetch)
    };
    assert_eq!(verdict("#app", &image(1)), Ok(()));
    assert_eq!(verdict("#app", &image(2)), Err(Error::ImageMismatch));
    assert_eq!(verdict("#other", &image(1)), Err(FetchError::NotFound.into()));
}

#[test]
fn severable_members_are_bound_to_the_manifest() {
    let install = sequence(&fetch(URI));
    let words = bytes(&[head(5, 1), text("en"), map(&[(1, text("words"))])].concat());
    let manifest = simple().with_value(20, digest(&install)).with_value(23, digest(&words));
    let severed = Envelope::of(&manifest.encode()).signed_by(&ToyKey::FIRST);
    let with = |key, member: &Cbor| severed.clone().with(int(key), member.clone());
    assert_eq!(update(&with(20, &install).with(int(23), words).encode(), &image(1)), Ok(()));
    assert_eq!(update(&severed.encode(), &image(1)), Err(Error::Severed));
    let (envelope, image) = (severed.encode(), image(1));
    let storage = &mut Component::main(MappedSlot(&image));
    assert!(TRUST.authenticate(&envelope).unwrap().boot(&DEVICE, storage).is_ok());

    for key in [member::PAYLOAD_FETCH, member::INSTALL, member::TEXT] {
        let foreign = with(key, &sequence(&fetch("elsewhere")));
        assert_eq!(refusal(&foreign.encode()), Error::SeverableMismatch);
    }
    let beside = Envelope::of(&simple().encode()).signed_by(&ToyKey::FIRST).with(int(20), install);
    assert_eq!(refusal(&beside.encode()), Error::SeverableMismatch);
}

#[test]
fn try_each_picks_the_image_for_the_slot() {
    let branch = |slot: i64| {
        let uri = set(&[(parameter::URI, text(&slot.to_string()))]);
        sequence(&[set(&[(5, int(slot))]), run(CHECK_SLOT), describe(&image(slot as u64)), uri])
    };
    let mut manifest = simple().with(member::INSTALL, &[run(FETCH)]);
    manifest.shared.push((TRY_EACH, array(&[branch(0), branch(1)])));
    let envelope = manifest.sealed();
    for (slot, expected) in [(0, Ok(())), (1, Ok(())), (2, Err(Error::WrongSlot))] {
        let mut server = Server::default().with("0", &image(0)).with("1", &image(1));
        let mut memory = [0; 531];
        let storage = &mut Component::main(RamSlot(&mut memory)).with_slot_index(slot);
        let verdict = TRUST.authenticate(&envelope).unwrap().update(&DEVICE, storage, &mut server);
        assert_eq!((verdict, memory[..] == image(slot.into())), (expected, expected.is_ok()));
    }
}

#[test]
fn soft_failure_forgives_conditions_in_its_own_sequence_only() {
    let each = |branches: &[&[Step]], end: &[Cbor]| {
        let branches: Vec<_> = branches.iter().map(|steps| sequence(steps)).collect();
        (TRY_EACH, array(&[&branches, end].concat()))
    };
    let (abort, aborted) = ([run(ABORT)], Err(Error::Aborted));
    assert_eq!(after(&[each(&[&abort, &abort], &[])]), aborted);
    assert_eq!(after(&[each(&[&abort, &abort], &[null()])]), Ok(()));
    assert_eq!(after(&[each(&[&[run(CHECK_CLASS)], &[run(COPY)]], &[])]), Ok(()));
    assert_eq!(after(&[each(&[&[soft(false), run(ABORT)], &abort], &[null()])]), aborted);
    // A condition with no parameter fails softly. A directive never does.
    assert_eq!(after(&[each(&[&[run(CHECK_DEVICE)], &abort], &[null()])]), Ok(()));
    assert_eq!(
        after(&[each(&[&[run(COPY)], &abort], &[null()])]),
        Err(Error::MissingParameter(22))
    );
    assert_eq!(after(&[each(&[&[each(&[&abort, &abort], &[])], &abort], &[null()])]), aborted);

    let nested = |steps: &[Step]| (RUN, sequence(steps));
    assert_eq!(after(&[nested(&abort)]), aborted);
    assert_eq!(after(&[each(&[&[nested(&[soft(false), run(ABORT)])]], &[null()])]), aborted);
    assert_eq!(after(&[nested(&[soft(true), nested(&abort)])]), aborted);
    assert_eq!(after(&[nested(&[soft(true), run(ABORT), run(COPY)])]), Ok(()));
    assert_eq!(after(&[nested(&[nested(&[soft(true)]), run(ABORT)])]), aborted);
    assert_eq!(after(&[nested(&[soft(true)]), run(ABORT)]), aborted);
    assert_eq!(after(&[set(&[(parameter::STRICT_ORDER, boolean(false))])]), Ok(()));
}

#[test]
fn an_image_is_staged_installed_and_loaded() {
    let (image, check) = (image(1), [run(IMAGE_MATCH)]);
    let into = |index, steps: &[&[Step]]| [&[select(index)], &steps.concat()[..]].concat();
    let only_digest = [set(&[(parameter::DIGEST, bytes(&digest(&image)))])];
    let load = |last: &[Step]| into(2, &[&[describe(&image)], &copy_from(0), last]);
    let manifest =
        Manifest { components: vec![0, 2, 1], shared: into(0, &[&simple().shared]), ..simple() }
            .with(member::PAYLOAD_FETCH, &into(1, &[&only_digest, &fetch(URI)]))
            .with(member::INSTALL, &into(0, &[&copy_from(1), &check]))
            .with(member::VALIDATE, &into(0, &[&check]))
            .with(member::LOAD, &load(&check))
            .with(member::INVOKE, &[select(2), run(INVOKE)]);
    let (mut memory, server) = (Memory::new(), &mut Server::default().with(URI, &image));
    assert_eq!(memory.update(&manifest, server), Ok(()));
    assert_eq!(memory.0.map(|it| it.starts_with(&image)), [true, false, true]);
    assert_eq!(memory.boot(&manifest), Ok(1));
    assert!(memory.0[1].starts_with(&image));

    // The digest that counts is the one after the copy.
    assert_eq!(memory.boot(&manifest.clone().with(8, &load(&[]))), Err(Error::ImageNotChecked));
    let staged_blindly = manifest.clone().with(16, &into(1, &[&fetch(URI)[..2]]));
    assert_eq!(memory.update(&staged_blindly, server), Ok(()));
    let endless = &mut Server::default().with(URI, &[0; 1025]);
    assert_eq!(memory.update(&manifest, endless), Err(StorageError::TooLarge.into()));
    let short = &mut Server::default().with(URI, &image[1..]);
    assert_eq!(memory.update(&staged_blindly, short), Err(Error::WrongSize));
    assert_eq!(after(&copy_from(0)), Err(Error::CopyOntoItself));
}

#[test]
fn commands_apply_to_each_selected_component_with_its_own_parameters() {
    let mut shared = [vec![(SELECT, boolean(true))], identify()].concat();
    let mut server = Server::default();
    for index in 0..3 {
        let (uri, image) = (index.to_string(), image(index as u64));
        shared.extend([select(index), describe(&image), set(&[(parameter::URI, text(&uri))])]);
        server = server.with(&uri, &image);
    }
    let all = [(SELECT, boolean(true)), run(IMAGE_MATCH)];
    let install = [(SELECT, array(&[int(2), int(0)])), (RUN, sequence(&[run(FETCH), select(1)]))];
    let manifest = Manifest { components: vec![0, 1, 2], shared, ..simple() }
        .with(member::INSTALL, &install)
        .with(member::VALIDATE, &all)
        .with(member::INVOKE, &[select(1), run(INVOKE), run(ABORT)]);
    let mut memory = Memory::new();
    assert_eq!(memory.update(&manifest, &mut server), Err(Error::ImageMismatch));
    assert_eq!(server.requests.iter().map(|(uri, _)| uri).collect::<Vec<_>>(), ["2", "0"]);
    let manifest = manifest.with(member::PAYLOAD_FETCH, &[select(1), run(FETCH)]);
    assert_eq!(memory.update(&manifest, &mut server), Ok(()));
    assert_eq!(memory.boot(&manifest), Ok(1));
}

#[test]
fn content_is_written_and_compared() {
    let content = |it: &[u8]| set(&[(parameter::CONTENT, bytes(it))]);
    assert_eq!(after(&[content(&image(5)), run(WRITE), run(CHECK_CONTENT)]), Ok(()));
    let changed = [content(b"abc"), run(WRITE), content(b"abd"), run(CHECK_CONTENT)];
    assert_eq!(after(&changed), Err(Error::ContentMismatch));
    assert_eq!(
        after(&[content(&[0; 1025]), run(CHECK_CONTENT)]),
        Err(StorageError::TooLarge.into())
    );
    assert_eq!(after(&[run(WRITE)]), Err(Error::MissingParameter(18)));
}

#[test]
fn a_small_manifest_cannot_run_for_long() {
    let eight_times = |inner| (RUN, sequence(&[(SELECT, array(&vec![int(0); 8])), inner]));
    let nested = |depth| after(&[(0..depth).fold(run(CHECK_CLASS), |it, _| eight_times(it))]);
    assert_eq!(nested(3), Ok(()));
    assert_eq!(nested(limits::SEQUENCE_DEPTH), Err(Error::TooManyCommands));
}
