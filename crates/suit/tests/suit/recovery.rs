//! Updates that fail, offers that come again, and banks that are damaged or cannot be read.

use pqmote_suit::{
    Bank, Component, Error, Installed, Payload, Policy, Slot, Stage, StorageError, TrustStore,
    Updater,
};
use pqmote_testkit::suit::*;

use crate::board::{Board, ENVELOPES, Flash, IMAGES, RUN, Release};
use crate::support::{DEVICE, TRUST, image, toy};

/// A slot whose next reads fail, as many as its number says.
struct Flaky<S>(S, u32);

impl<S: Slot> Slot for Flaky<S> {
    fn capacity(&self) -> u32 {
        self.0.capacity()
    }

    fn read(&mut self, offset: u32, buffer: &mut [u8]) -> Result<(), StorageError> {
        if self.1 > 0 {
            self.1 -= 1;
            return Err(StorageError::Failed);
        }
        self.0.read(offset, buffer)
    }

    fn write(&mut self, offset: u32, chunk: &[u8]) -> Result<(), StorageError> {
        self.0.write(offset, chunk)
    }
}

/// With `faults` failed reads of the first bank's image.
fn with<T>(
    board: &Board,
    trust: &TrustStore<'_>,
    faults: u32,
    act: impl FnOnce(Updater<Flash>, &mut [u8]) -> Result<T, Error>,
) -> Result<T, Error> {
    let [a, b] = &mut ENVELOPES.map(|range| board.slot(range));
    let c = &mut Component::main(Flaky(board.slot(IMAGES[0].clone()), faults));
    let d = &mut Component::main(board.slot(IMAGES[1].clone()));
    let banks = [Bank::new(a, c), Bank::new(b, d)];
    act(Updater::new(trust, &DEVICE, &mut board.state()?, banks), &mut [0; 512])
}

fn junk(number: u64) -> Release {
    Release(Release::new(number).0, image(99))
}

/// With version 1 confirmed in the first bank, and version 2 given up in the second.
fn reverted() -> Board {
    let board = Board::in_the_field(false);
    board.install(&Release::new(2)).unwrap();
    assert_eq!((board.boot(), board.boot()), (Ok(2), Ok(1)));
    board
}

#[test]
fn a_reverted_update_is_refused_until_a_retry() {
    let (board, two) = (reverted(), Release::new(2));
    let work = board.flash.work();
    assert_eq!((board.install(&two), board.boot()), (Err(Error::Reverted), Ok(1)));
    assert_eq!(board.flash.work(), work);
    assert_eq!(board.install(&junk(3)), Err(Error::ImageMismatch));
    assert_eq!(board.install(&two), Err(Error::Reverted));
    assert_eq!(board.fork().upgrade(&Release::new(3)), Ok(3));

    let with_nothing_else = board.fork();
    with_nothing_else.damage(&IMAGES[0], 0);
    assert_eq!(with_nothing_else.upgrade(&two), Ok(2));
    board.allow_retry();
    assert_eq!(board.upgrade(&two), Ok(2));
}

#[test]
fn a_first_image_that_never_confirms_is_written_once() {
    let (board, one) = (Board::new(0), Release::new(1));
    assert_eq!((board.install(&one), board.boot()), (Ok(Installed::Pending), Ok(1)));
    let work = board.flash.work();
    assert_eq!((board.install(&one), board.boot()), (Ok(Installed::Already), Ok(1)));
    assert_eq!(board.flash.work(), work);
}

#[test]
fn an_envelope_that_no_longer_authenticates_is_repaired() {
    let (board, key) = (Board::in_the_field(false), ToyKey(*b"key2"));
    let keys = [toy(&key)];
    let trust = TrustStore::new(&keys, Policy::ANY);
    let boot = || with(&board, &trust, 0, |mut it, buffer| Ok(it.boot(buffer)?.sequence_number));
    let envelope = Envelope::of(&Manifest::for_image(1, &image(1)).encode()).signed_by(&key);
    assert_eq!(boot(), Err(Error::UnknownSigner));
    let installed = with(&board, &trust, 0, |mut updater, buffer| {
        updater.install(&envelope.encode(), &mut Payload::new(&image(1)), buffer)
    });
    assert_eq!((installed, boot()), (Ok(Installed::Pending), Ok(1)));
}

#[test]
fn a_wrapper_that_only_the_installer_takes_does_not_bar_its_release() {
    let new_key = ToyKey(*b"key2");
    let keys = [toy(&ToyKey::FIRST), toy(&new_key)];
    let unsigned = Envelope::of(&Manifest::for_image(2, &image(2)).encode());
    let stripped = unsigned.clone().signed_by(&new_key);
    let padded = unsigned.signed_by(&ToyKey::FIRST).signed(-260, b"", |_| vec![0; 250]);
    for envelope in [stripped, padded] {
        let board = Board::in_the_field(false);
        let installed = with(&board, &TrustStore::new(&keys, Policy::ANY), 0, |mut it, _| {
            it.install(&envelope.encode(), &mut Payload::new(&image(2)), &mut [0; 1024])
        });
        assert_eq!(installed, Ok(Installed::Pending));
        assert_eq!((board.boot(), board.status()), (Ok(1), (1, Stage::Idle)));
        assert_eq!(board.upgrade(&Release::new(2)), Ok(2));
    }
}

#[test]
fn an_image_that_only_a_boot_checks_can_be_repaired() {
    let manifest = Manifest::for_image(1, &image(1))
        .without(member::VALIDATE)
        .with(member::LOAD, &[run(command::IMAGE_MATCH)]);
    let (board, one) = (Board::new(0), Release(manifest.sealed(), image(1)));
    assert_eq!(board.upgrade(&one), Ok(1));
    // An install cannot tell these two apart, so it must not answer `Already`.
    assert_eq!(board.fork().install(&one), Ok(Installed::Pending));
    board.damage(&IMAGES[0], 0);
    assert_eq!((board.boot(), board.upgrade(&one)), (Err(Error::ImageMismatch), Ok(1)));
}

#[test]
fn a_passing_read_fault_does_not_cost_the_confirmed_bank() {
    for (faults, version) in [(1, 1), (u32::MAX, 2)] {
        let board = reverted();
        let booted = with(&board, &TRUST, faults, |mut it, to| Ok(it.boot(to)?.sequence_number));
        assert_eq!(booted, Ok(version));
        board.state().unwrap().revert().unwrap();
        assert_eq!(board.install(&junk(3)), Err(Error::ImageMismatch));
        assert_eq!((board.boot(), board.status()), (Ok(1), (1, Stage::Reverted)));
    }
}

#[test]
fn an_install_spares_the_only_bank_that_boots() {
    let board = Board::in_the_field(false);
    board.install(&Release::new(2)).unwrap();
    assert_eq!(board.boot(), Ok(2));
    board.damage(&IMAGES[0], 0);
    board.state().unwrap().revert().unwrap();

    let (work, three) = (board.flash.work(), Release::new(3));
    let unread = with(&board, &TRUST, u32::MAX, |mut updater, buffer| {
        updater.install(&three.0, &mut Payload::new(&three.1), buffer)
    });
    assert_eq!((unread, board.flash.work()), (Err(StorageError::Failed.into()), work));
    assert_eq!((board.install(&junk(3)), board.boot()), (Err(Error::ImageMismatch), Ok(2)));
    assert_eq!(board.upgrade(&three), Ok(3));
}

#[test]
fn a_replay_does_not_displace_a_pending_update() {
    for board in [Board::new(0), Board::in_the_field(false)] {
        board.install(&Release::new(3)).unwrap();
        let (work, twin) = (board.flash.work(), Manifest::for_image(3, &image(4)).sealed());
        assert_eq!(board.install(&Release::new(2)), Err(Error::Superseded));
        assert_eq!(board.install(&Release(twin, image(4))), Err(Error::Superseded));
        assert_eq!((board.install(&junk(3)), board.flash.work()), (Ok(Installed::Pending), work));
        assert_eq!(board.boot(), Ok(3));
    }
    let board = Board::in_the_field(false);
    board.install(&Release::new(3)).unwrap();
    board.damage(&IMAGES[1], 0);
    assert_eq!(board.upgrade(&Release::new(3)), Ok(3));
}

#[test]
fn a_boot_cannot_write_to_a_bank() {
    let patch = [set(&[(parameter::CONTENT, bytes(b"patch"))]), run(command::WRITE)];
    for member in [member::LOAD, member::INVOKE] {
        let board = Board::new(0);
        let envelope = Manifest::for_image(1, &image(1)).with(member, &patch).sealed();
        board.install(&Release(envelope, image(1))).unwrap();
        let work = board.flash.work();
        assert_eq!((board.boot(), board.flash.work()), (Err(StorageError::ReadOnly.into()), work));
    }
}

#[test]
fn a_damaged_last_resort_does_not_block_an_install() {
    let (board, three) = (Board::in_the_field(false), Release::new(3));
    board.install(&Release::new(2)).unwrap();
    board.damage(&IMAGES[0], 0);
    assert_eq!((board.boot(), board.boot()), (Ok(2), Ok(2)));
    board.damage(&IMAGES[1], 0);
    let installed = with(&board, &TRUST, u32::MAX, |mut updater, buffer| {
        updater.install(&three.0, &mut Payload::new(&three.1), buffer)
    });
    assert_eq!((installed, board.boot()), (Ok(Installed::Pending), Ok(3)));
}

#[test]
fn a_bank_that_stays_unreadable_is_given_up_with_its_envelope() {
    let (board, three) = (reverted(), Release::new(3));
    let install = || {
        with(&board, &TRUST, u32::MAX, |mut updater, buffer| {
            updater.install(&three.0, &mut Payload::new(&three.1), buffer)
        })
    };
    assert_eq!(install(), Err(StorageError::Failed.into()));
    board.slot(ENVELOPES[0].clone()).write(0, &[0xFF; 64]).unwrap();
    // The install now goes to that bank, and fails only because it still cannot be read back.
    let work = board.flash.work();
    assert!(install().is_err() && board.flash.work() != work);
}

#[test]
fn a_run_slot_that_cannot_be_read_is_copied_again_and_checked() {
    let board = Board::in_the_field(true);
    let boot = |faults| {
        let (run, buffer) = (&mut Flaky(board.slot(RUN), faults), &mut [0; 512]);
        board.with(|mut updater| Ok(updater.boot_into(buffer, run)?.is_on_trial))
    };
    let work = board.flash.work();
    assert_eq!(boot(1), Ok(false));
    assert!(board.flash.work() > work);
    assert_eq!(boot(u32::MAX), Err(StorageError::Failed.into()));
}
