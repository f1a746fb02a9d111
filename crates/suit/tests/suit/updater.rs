//! Installing, confirming and reverting, and the rollback floor.

use pqmote_counter::{Counter, Error as CounterError};
use pqmote_suit::{
    BootState, Component, Error, Identity, Installed, MappedSlot, NoFetch, Payload, RamSlot, Slot,
    Stage, StorageError,
};
use pqmote_testkit::suit::command::*;
use pqmote_testkit::suit::*;
use proptest::prelude::*;

use crate::board::{Board, ENVELOPES, Flash, IMAGES, RUN, Release, STATE};
use crate::support::{DEVICE, Server, TRUST, image};

#[test]
fn the_floor_rises_only_when_the_new_image_confirms() {
    for board in [false, true].map(Board::in_the_field) {
        assert_eq!(board.install(&Release::new(2)), Ok(Installed::Pending));
        // The old image is still running, and cannot speak for the new one.
        board.confirm().unwrap();
        assert_eq!(board.status(), (1, Stage::Pending));
        assert_eq!((board.boot(), board.status()), (Ok(2), (1, Stage::Trial)));
        assert_eq!(board.install(&Release::new(3)), Err(Error::Unconfirmed));

        assert_eq!(board.boot(), Ok(1));
        board.confirm().unwrap();
        assert_eq!((board.boot(), board.status()), (Ok(1), (1, Stage::Reverted)));

        board.allow_retry();
        assert_eq!((board.upgrade(&Release::new(2)), board.status()), (Ok(2), (2, Stage::Idle)));
        let work = board.flash.work();
        assert_eq!((board.boot(), board.confirm(), board.flash.work()), (Ok(2), Ok(()), work));
    }
}

#[test]
fn a_refused_envelope_writes_nothing() {
    let board = Board::in_the_field(false);
    board.upgrade(&Release::new(5)).unwrap();
    board.install(&Release::new(6)).unwrap();
    let (work, next) = (board.flash.work(), Manifest::for_image(7, &image(7)));
    let mut other_class = next.clone();
    other_class.shared.extend([set(&[(parameter::CLASS, bytes(&[0; 16]))]), run(CHECK_CLASS)]);
    let stranger = Envelope::of(&next.encode()).signed_by(&ToyKey(*b"key2"));
    let severed = next.clone().with_value(member::INSTALL, digest(b""));
    for (envelope, cause) in [
        (Release::new(4).0, Error::Rollback),
        (Manifest::for_image(5, &image(7)).sealed(), Error::SequenceReused),
        (other_class.sealed(), Error::WrongClass),
        (stranger.encode(), Error::UnknownSigner),
        (severed.sealed(), Error::Severed),
        (next.with_value(4, text(&"a".repeat(400))).sealed(), Error::BufferTooSmall),
    ] {
        assert_eq!(board.install(&Release(envelope, image(7))), Err(cause));
    }
    let long = Manifest::for_image(7, &image(7)).with_value(4, text(&"a".repeat(400))).sealed();
    let verdict = board.with(|mut it| it.install(&long, &mut Payload::new(&[]), &mut [0; 1024]));
    assert_eq!(verdict, Err(StorageError::TooLarge.into()));
    assert_eq!(board.install(&Release::new(5)), Ok(Installed::Already));
    assert_eq!((board.flash.work(), board.boot()), (work, Ok(6)));
}

#[test]
fn a_tampered_image_is_never_pending() {
    let board = Board::in_the_field(false);
    board.install(&Release::new(2)).unwrap();
    assert_eq!(board.install(&Release(Release::new(3).0, image(4))), Err(Error::ImageMismatch));
    assert_eq!((board.status(), board.boot()), ((1, Stage::Idle), Ok(1)));
}

#[test]
fn an_update_that_changes_after_its_install_does_not_boot() {
    for (range, offset, stage) in [
        (&IMAGES[1], 530, Stage::Reverted),
        (&ENVELOPES[1], 0, Stage::Idle),
        (&ENVELOPES[1], 100, Stage::Idle),
    ] {
        let board = Board::in_the_field(true);
        board.install(&Release::new(2)).unwrap();
        board.damage(range, offset);
        assert_eq!((board.boot(), board.status()), (Ok(1), (1, stage)));
    }
}

#[test]
fn an_old_bank_does_not_boot_when_the_confirmed_one_is_damaged() {
    for (range, cause) in
        [(&IMAGES[1], Error::ImageMismatch), (&ENVELOPES[1], Error::DamagedEnvelope)]
    {
        let board = Board::in_the_field(false);
        board.upgrade(&Release::new(2)).unwrap();
        board.damage(range, 20);
        assert_eq!(board.boot(), Err(cause));
        // The same manifest repairs it.
        assert_eq!((board.upgrade(&Release::new(2)), board.boot()), (Ok(2), Ok(2)));
    }
}

#[test]
fn restoring_old_banks_is_no_rollback() {
    let board = Board::in_the_field(false);
    let old = board.flash.bytes();
    board.upgrade(&Release::new(2)).unwrap();
    let end = STATE.end as usize;
    let flash = Flash::from_bytes(&[&board.flash.bytes()[..end], &old[end..]].concat());
    assert_eq!(Board { flash, ..board }.boot(), Err(Error::Rollback));
}

#[test]
fn with_nothing_to_revert_to_an_image_stays_on_trial_and_can_be_replaced() {
    let board = Board::new(0);
    assert_eq!(board.boot(), Err(Error::NoImage));
    board.install(&Release::new(0)).unwrap();
    assert_eq!((board.boot(), board.boot(), board.status()), (Ok(0), Ok(0), (0, Stage::Trial)));
    assert_eq!(board.install(&Release(Release::new(2).0, image(3))), Err(Error::ImageMismatch));
    board.install(&Release::new(2)).unwrap();
    assert_eq!((board.boot(), board.boot(), board.confirm()), (Ok(2), Ok(0), Ok(())));
    assert_eq!(board.status(), (0, Stage::Idle));

    // Version 2 was given up, but is better than nothing.
    board.damage(&IMAGES[0], 0);
    assert_eq!((board.boot(), board.status()), (Ok(2), (0, Stage::Trial)));
    assert_eq!(board.install(&Release(Release::new(3).0, image(4))), Err(Error::ImageMismatch));
    assert_eq!((board.boot(), board.upgrade(&Release::new(u64::MAX))), (Ok(2), Ok(u64::MAX)));
}

#[test]
fn a_bootloader_reverts_before_it_installs() {
    let board = Board::in_the_field(false);
    board.install(&Release::new(2)).unwrap();
    assert_eq!((board.state().unwrap().revert(), board.boot()), (Ok(()), Ok(2)));
    assert_eq!((board.state().unwrap().revert(), board.status()), (Ok(()), (1, Stage::Reverted)));
    assert_eq!(board.upgrade(&Release::new(3)), Ok(3));
}

#[test]
fn the_digest_is_checked_where_the_image_runs() {
    struct Stuck<'a>(RamSlot<'a>);
    impl Slot for Stuck<'_> {
        fn capacity(&self) -> u32 {
            self.0.capacity()
        }
        fn read(&mut self, offset: u32, buffer: &mut [u8]) -> Result<(), StorageError> {
            self.0.read(offset, buffer)
        }
        fn write(&mut self, offset: u32, chunk: &[u8]) -> Result<(), StorageError> {
            self.0.write(offset, chunk).map(|()| self.0.0[300] = !image(1)[300])
        }
    }
    let board = Board::in_the_field(true);
    let into = |len, run: &mut dyn Slot| {
        board.with(|mut updater| updater.boot_into(&mut vec![0; len], run).map(drop))
    };
    assert_eq!(into(512, &mut Stuck(RamSlot(&mut [0; 531]))), Err(Error::ImageMismatch));
    assert_eq!(into(512, &mut RamSlot(&mut [0; 530])), Err(StorageError::TooLarge.into()));
    assert_eq!(into(100, &mut RamSlot(&mut [0; 531])), Err(Error::BufferTooSmall));
    board.damage(&RUN, 530);
    assert_eq!(board.boot(), Ok(1));
}

#[test]
fn a_manifest_sees_its_bank_as_the_slot_index() {
    let branch = |slot| {
        let uri = set(&[(parameter::URI, text(["a", "b"][slot as usize]))]);
        sequence(&[set(&[(parameter::SLOT, int(slot))]), run(CHECK_SLOT), uri])
    };
    let board = Board::in_the_field(false);
    for (number, uri) in [(2, "b"), (3, "a")] {
        let install = [(TRY_EACH, array(&[branch(0), branch(1)])), run(FETCH)];
        let envelope = Manifest::for_image(number, &image(number)).with(20, &install).sealed();
        let server = &mut Server::default().with(uri, &image(number));
        board.with(|mut updater| updater.install(&envelope, server, &mut [0; 512])).unwrap();
        assert_eq!((board.boot(), board.confirm()), (Ok(number), Ok(())));
    }
}

#[test]
fn a_load_sequence_fills_a_component_outside_the_banks() {
    let (board, image) = (Board::new(0), image(1));
    let on = |index, steps: &[Step]| [&[(SELECT, int(index))], steps].concat();
    let load = [describe(&image), set(&[(parameter::SOURCE, int(0))]), run(COPY), run(IMAGE_MATCH)];
    let install = sequence(&on(0, &fetch("#app")));
    let mut manifest = Manifest::for_image(1, &image)
        .with(member::VALIDATE, &on(0, &[run(IMAGE_MATCH)]))
        .with(member::LOAD, &on(1, &load))
        .with(member::INVOKE, &on(1, &[run(INVOKE)]))
        .with_value(member::INSTALL, digest(&install));
    (manifest.components, manifest.shared) = (vec![0, 1], on(0, &manifest.shared));
    // Neither the severable member nor the payload would fit beside the manifest.
    let envelope = Envelope::of(&manifest.encode()).signed_by(&ToyKey::FIRST);
    let envelope = envelope.with(int(20), install).with(text("#app"), bytes(&image)).encode();

    let mut ram = [0; 531];
    let unbanked = &mut Component::new(&[&[1]], RamSlot(&mut ram));
    let booted = board.with_unbanked(unbanked, |mut updater| {
        updater.install(&envelope, &mut NoFetch, &mut [0; 512])?;
        Ok(updater.boot(&mut [0; 512])?.invocation.component.is(&[&[1]]))
    });
    assert_eq!((booted, &ram[..]), (Ok(true), &image[..]));
}

#[test]
fn the_state_is_provisioned_once_and_never_guessed() {
    let open = |flash: &Flash| BootState::open(flash.clone(), STATE).err();
    let blank = Flash::new(2);
    assert_eq!(open(&blank), Some(Error::State(CounterError::NotProvisioned)));
    Counter::provision(blank.clone(), STATE, 0, [2; 48]).unwrap();
    assert_eq!(open(&blank), Some(Error::State(CounterError::UnsupportedVersion)));

    let board = Board::new(5);
    let again = BootState::provision(board.flash.clone(), STATE, 0);
    assert_eq!(again.err(), Some(Error::State(CounterError::AlreadyProvisioned)));
    assert_eq!(board.install(&Release::new(4)), Err(Error::Rollback));
    assert_eq!(board.upgrade(&Release::new(5)), Ok(5));
}

#[test]
fn a_layout_of_ones_own_raises_the_floor_itself() {
    let (board, twin) = (Board::new(0), Manifest::for_image(2, b"").sealed());
    let envelopes = [Release::new(1).0, Release::new(2).0, twin];
    let [one, two, twin] = envelopes.each_ref().map(|it| TRUST.authenticate(it).unwrap());
    let raise = |manifest, device: Identity, number| {
        board.state()?.raise(manifest, &device, &mut Component::main(MappedSlot(&image(number))))
    };
    assert_eq!(raise(&two, Identity::new(VENDOR, [0; 16]), 2), Err(Error::WrongClass));
    assert_eq!((raise(&two, DEVICE, 1), board.status().0), (Err(Error::ImageMismatch), 0));
    assert_eq!((raise(&two, DEVICE, 2), raise(&two, DEVICE, 2)), (Ok(()), Ok(())));
    assert_eq!(raise(&one, DEVICE, 1), Err(Error::Rollback));
    let state = board.state().unwrap();
    assert_eq!((state.admit(&two), state.admit(&twin)), (Ok(()), Err(Error::SequenceReused)));
}

proptest! {
    #![proptest_config(pqmote_testkit::seeded(100))]

    #[test]
    fn any_order_of_steps_follows_the_model(steps in prop::collection::vec((0..5, 1..8_u64), 30)) {
        let board = Board::in_the_field(false);
        let (mut floor, mut pending, mut trial, mut reverted) = (1, None, None, None);
        for (step, number) in steps {
            match step {
                0 => {
                    let expected = match number {
                        _ if number < floor => Err(Error::Rollback),
                        _ if number == floor => Ok(Installed::Already),
                        _ if Some(number) == reverted => Err(Error::Reverted),
                        _ if Some(number) < pending => Err(Error::Superseded),
                        _ if trial.is_some() => Err(Error::Unconfirmed),
                        _ => Ok(Installed::Pending),
                    };
                    prop_assert_eq!(board.install(&Release::new(number)), expected);
                    if expected == Ok(Installed::Pending) {
                        (pending, reverted) = (Some(number), None);
                    }
                }
                1 => {
                    reverted = trial.or(reverted);
                    trial = pending.take();
                    prop_assert_eq!(board.boot(), Ok(trial.unwrap_or(floor)));
                }
                2 => {
                    board.confirm().unwrap();
                    floor = trial.take().unwrap_or(floor);
                }
                3 => {
                    board.allow_retry();
                    reverted = None;
                }
                _ => {
                    board.state().unwrap().revert().unwrap();
                    reverted = trial.take().or(reverted);
                }
            }
            prop_assert_eq!(board.status().0, floor);
        }
    }
}
