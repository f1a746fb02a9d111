//! Revoking a key.

use pqmote_suit::{BootState, Error, Installed, Payload, Policy, Stage, TrustStore, Updater};
use pqmote_testkit::fixture;
use pqmote_testkit::suit::{Envelope, Manifest, ToyKey};

use crate::board::{self, Board};
use crate::lamp::{Flash, LAYOUT, Lamp, Release, SIGNERS, TRUST};
use crate::power_cuts::at_every_cut;
use crate::support::{DEVICE, image, toy};

#[test]
fn a_later_generation_wins_over_any_sequence_number_and_then_bars_the_earlier() {
    for is_confirmed in [false, true] {
        let (lamp, stolen) = (Lamp::new(true), Release::new(0, u64::MAX));
        lamp.install(&stolen).unwrap();
        if is_confirmed {
            assert_eq!(lamp.upgrade(&stolen), Ok(u64::MAX));
        }
        assert_eq!(lamp.install(&Release::new(1, 2)), Ok(Installed::Pending));
        assert_eq!(lamp.install(&Release::new(0, u64::MAX - 1)).ok(), None);
        assert_eq!((lamp.upgrade(&Release::new(1, 2)), lamp.floor()), (Ok(2), (1, 2)));
        assert_eq!(lamp.install(&stolen), Err(Error::Revoked));
        assert_eq!(lamp.install(&Release::new(1, 1)), Err(Error::Rollback));
    }
}

#[test]
fn a_revert_works_until_the_confirmation_and_then_no_boot_takes_the_old_bank() {
    let lamp = Lamp::new(true);
    lamp.install(&Release::new(1, 0)).unwrap();
    assert_eq!(lamp.boot(), Ok(0));
    let reverting = lamp.fork();
    assert_eq!((reverting.boot(), reverting.floor()), (Ok(1), (0, 1)));

    lamp.state().unwrap().confirm().unwrap();
    // With the new envelope gone, the old one is all that is left.
    lamp.flash.flip(LAYOUT.envelopes[1].start as usize * 8);
    assert_eq!((lamp.boot(), lamp.boot_in_general()), (Err(Error::Revoked), Err(Error::Revoked)));
}

#[test]
fn a_policy_is_met_within_one_generation() {
    const KEYS: [ToyKey; 4] =
        [ToyKey(*b"old1"), ToyKey(*b"old2"), ToyKey(*b"new1"), ToyKey(*b"new2")];
    let keys = [0, 1, 2, 3].map(|index| toy(&KEYS[index]).in_generation(index as u8 / 2 * 7));
    for (signers, verdict) in [
        (&[0, 1][..], Ok(0)),
        (&[0, 2], Err(Error::PolicyNotMet)),
        (&[0, 1, 2], Ok(0)),
        (&[0, 1, 2, 3], Ok(7)),
    ] {
        let unsigned = Envelope::of(&Manifest::for_image(1, &image(1)).encode());
        let envelope =
            signers.iter().fold(unsigned, |it, index| it.signed_by(&KEYS[*index])).encode();
        let trust = TrustStore::new(&keys, Policy::at_least(2));
        assert_eq!(trust.authenticate(&envelope).map(|it| it.generation()), verdict);
    }
}

#[test]
fn the_running_release_revokes_once_a_later_key_signs_it_too() {
    let (lamp, old) = (Lamp::new(true), Release::new(0, 1));
    let both = Release { envelope: old.envelope.clone().signed_by(&SIGNERS[1]), ..old.clone() };
    assert_eq!((lamp.upgrade(&both), lamp.floor()), (Ok(1), (1, 1)));
    assert_eq!(lamp.install(&old), Err(Error::Revoked));
}

#[test]
fn the_generation_and_the_floor_rise_together_through_any_cut() {
    let (lamp, next) = (Lamp::new(true), Release::new(1, 0));
    at_every_cut(
        &lamp,
        |lamp| lamp.upgrade(&next),
        |lamp| {
            let (number, floor) = (lamp.boot().unwrap(), lamp.floor());
            assert!(matches!((number, floor), (0 | 1, (0, 1)) | (0, (1, 0))), "{number} {floor:?}");
            lamp.flash.waver();
            assert!(lamp.floor() >= floor);
            assert_eq!(lamp.boot().and_then(|_| lamp.state()?.revert()), Ok(()));
            assert_eq!(lamp.upgrade(&Release::new(1, 2)), Ok(2));
        },
    );
}

/// Release 2 is confirmed there, and release 3 is pending.
#[test]
fn a_state_of_version_1_becomes_version_2_through_any_cut() {
    let envelope =
        Envelope::of(&Manifest::for_image(0, &image(0)).encode()).signed_by(&SIGNERS[1]).encode();
    let stored =
        Board { flash: board::Flash::from_bytes(&fixture::read("v1/suit.flash")), copies: false };
    let boot = |board: &Board| {
        board.trusting(&TRUST, |mut it| it.boot(&mut [0; 512]).map(|it| it.sequence_number))
    };
    stored
        .trusting(&TRUST, |mut it| {
            it.install(&envelope, &mut Payload::new(&image(0)), &mut [0; 512])
        })
        .unwrap();
    assert_eq!(boot(&stored), Ok(0));

    let floor = |board: &Board| board.state().map(|it| (it.generation(), it.floor())).unwrap();
    at_every_cut(&stored, Board::confirm, |board| {
        let after = (boot(board), floor(board));
        assert!(after == (Ok(2), (0, 2)) || after == (Ok(0), (1, 0)), "{after:?}");
        board.flash.waver();
        assert_eq!((boot(board), floor(board)), after);
    });
}

/// Release 5 of generation 1 is confirmed, and its encrypted release 6 is pending.
#[test]
fn a_device_that_stored_version_2_goes_on_from_there() {
    let lamp =
        Lamp { flash: Flash::from_bytes(&fixture::read("v2/suit.flash")), ..Lamp::new(true) };
    assert_eq!((lamp.floor(), lamp.state().unwrap().stage()), ((1, 5), Stage::Pending));
    let record = *pqmote_counter::Counter::<_, 48>::open(lamp.flash.clone(), LAYOUT.state)
        .unwrap()
        .payload();
    assert_eq!((record[0], record[1], record[2], record[25]), (0x12, 0x39, 5, 6));
    assert_eq!(lamp.install(&Release::new(0, 9)), Err(Error::Revoked));
    assert_eq!((lamp.boot(), lamp.boot()), (Ok(6), Ok(5)));
}

#[test]
fn a_store_that_has_forgotten_the_generations_installs_nothing() {
    let lamp = Lamp::new(true);
    lamp.upgrade(&Release::new(1, 2)).unwrap();
    let (state, Release { envelope, payload }) =
        (&mut BootState::open(lamp.flash.clone(), LAYOUT.state).unwrap(), Release::new(0, 3));
    let mut updater =
        Updater::from_layout(&crate::support::TRUST, &DEVICE, state, lamp.flash.clone(), &LAYOUT)
            .unwrap();
    assert_eq!(
        updater.install(&envelope.encode(), &mut Payload::new(&payload), &mut [0; 512]),
        Err(Error::Revoked)
    );
}

#[test]
fn a_thief_who_signs_the_recovery_and_has_it_reverted_does_not_bar_it() {
    let lamp = Lamp::new(true);
    lamp.install(&Release::new(0, 2)).unwrap();
    assert_eq!((lamp.boot(), lamp.boot()), (Ok(2), Ok(1)));
    assert_eq!((lamp.upgrade(&Release::new(1, 2)), lamp.floor()), (Ok(2), (1, 2)));
}

#[test]
fn a_device_can_start_out_with_a_generation_revoked() {
    let lamp = Lamp { flash: Flash::new(19), ..Lamp::new(true) };
    let provision = |generation| {
        BootState::provision_in_generation(lamp.flash.clone(), LAYOUT.state, generation, 10).err()
    };
    assert_eq!((provision(8), provision(1)), (Some(Error::NothingTrusted), None));
    let verdicts = [(0, 11), (1, 9), (1, 10)]
        .map(|(generation, number)| lamp.upgrade(&Release::new(generation, number)));
    assert_eq!(verdicts, [Err(Error::Revoked), Err(Error::Rollback), Ok(10)]);
}
