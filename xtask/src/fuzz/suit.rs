//! The corpus that `fuzz/fuzz_targets/suit.rs` starts from, in the layout that it describes.

use pqmote_testkit::suit::command::*;
use pqmote_testkit::suit::*;

const IMAGE: [u8; 300] = [7; 300];

pub(super) fn seeds() -> Vec<Vec<u8>> {
    let plain = Manifest::for_image(1, &IMAGE);
    let on = |selection, steps: &[Step]| [&[(SELECT, selection)], steps].concat();
    let in_slot = |slot| sequence(&[set(&[(parameter::SLOT, int(slot))]), run(CHECK_SLOT)]);
    let soft = [set(&[(parameter::SOFT_FAILURE, boolean(true))]), run(CHECK_DEVICE), run(ABORT)];
    let branching = [(TRY_EACH, array(&[in_slot(1), in_slot(0), null()])), (RUN, sequence(&soft))];
    let content = [set(&[(parameter::CONTENT, bytes(b"abc"))]), run(WRITE), run(CHECK_CONTENT)];
    let copy = [set(&[(parameter::SOURCE, int(0))]), run(COPY), run(IMAGE_MATCH)];
    let shared = on(boolean(true), &[&plain.shared[..], &branching].concat());
    let rich = Manifest { components: vec![0, 1], shared, ..plain.clone() }
        .with(member::PAYLOAD_FETCH, &on(array(&[int(1), int(0)]), &content))
        .with(member::INSTALL, &on(int(0), &fetch("#")))
        .with(member::VALIDATE, &on(int(0), &[run(IMAGE_MATCH)]))
        .with(member::LOAD, &on(int(1), &copy))
        .with(member::INVOKE, &on(int(1), &[run(INVOKE)]));

    let install = sequence(&fetch(URI));
    let severed =
        Envelope::of(&plain.clone().with_value(member::INSTALL, digest(&install)).encode());
    let severed = severed.signed_by(&ToyKey::FIRST).with(int(member::INSTALL), install);
    let inputs = [(0, severed.encode()), (0, severed.blocks[0].clone()), (0, plain.sealed())];
    let inputs = inputs.into_iter().chain([(1, plain.encode()), (1, rich.encode())]);
    inputs.map(|(mode, bytes)| [vec![mode], bytes].concat()).collect()
}
