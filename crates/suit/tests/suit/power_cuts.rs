//! A cut at every byte that an update writes or erases.

use pqmote_suit::{Error, Stage};
use pqmote_testkit::{MockFlash, Tear};
use proptest::prelude::*;

use crate::board::{Board, Flash, Release};
use crate::lamp::{self, Lamp};

pub trait Device<const PAGE: usize> {
    fn twin(&self) -> Self;
    fn flash(&self) -> &MockFlash<8, 4, PAGE>;
}

impl Device<320> for Board {
    fn twin(&self) -> Self {
        self.fork()
    }

    fn flash(&self) -> &Flash {
        &self.flash
    }
}

impl Device<512> for Lamp {
    fn twin(&self) -> Self {
        self.fork()
    }

    fn flash(&self) -> &lamp::Flash {
        &self.flash
    }
}

/// Cuts `act` at each of its bytes, and shows `judge` the board with the power back on.
///
/// The kinds of tear take turns. Every write and erase here has 8 bytes or more, so each meets all.
pub fn at_every_cut<T, const PAGE: usize, D: Device<PAGE>>(
    board: &D,
    act: impl Fn(&D) -> Result<T, Error>,
    judge: impl Fn(&D),
) {
    let whole = board.twin();
    assert!(act(&whole).is_ok());
    let work = whole.flash().work() - board.flash().work();
    assert!(work > 0);
    for (cut, tear) in (0..work).zip(Tear::ALL.into_iter().cycle()) {
        let board = board.twin();
        board.flash().seed(cut);
        board.flash().cut_after(cut, tear);
        assert!(act(&board).is_err() && board.flash().power_on(), "no cut at {cut}");
        judge(&board);
    }
}

/// One of `versions` boots, not below the floor, and then `next` can be installed for good. Torn
/// words read anew at each reset.
fn recovers(board: &Board, versions: &[u64], next: &Release) {
    let mut floor = 1;
    for _ in 0..2 {
        let version = board.boot().unwrap();
        let (raised, _) = board.status();
        assert!(versions.contains(&version) && floor <= raised && raised <= version);
        floor = raised;
        board.flash.waver();
    }
    board.state().unwrap().revert().unwrap();
    board.allow_retry();
    let version = board.upgrade(next).unwrap();
    board.flash.waver();
    assert_eq!((board.boot(), board.status().0), (Ok(version), version));
}

/// With version 1 confirmed in the second bank, and version 0 left in the first.
fn used(copies: bool) -> Board {
    let board = Board { copies, ..Board::new(0) };
    assert_eq!([0, 1].map(|number| board.upgrade(&Release::new(number))), [Ok(0), Ok(1)]);
    board
}

#[test]
fn during_an_update_which_then_resumes() {
    let two = Release::new(2);
    at_every_cut(&used(true), |board| board.upgrade(&two), |board| recovers(board, &[1, 2], &two));
}

#[test]
fn during_an_update_on_flash_with_ecc_or_that_erases_to_zero() {
    for flash in [Flash::new(12).with_ecc(), Flash::new(12).erasing_to_zero()] {
        let (board, two) = (Board::on(flash, 0), Release::new(2));
        let board = Board { copies: true, ..board };
        assert_eq!([0, 1].map(|number| board.upgrade(&Release::new(number))), [Ok(0), Ok(1)]);
        at_every_cut(&board, |board| board.upgrade(&two), |board| recovers(board, &[1, 2], &two));
    }
}

#[test]
fn during_an_install_over_a_pending_one() {
    let (board, three) = (used(false), Release::new(3));
    board.install(&Release::new(2)).unwrap();
    at_every_cut(&board, |it| it.install(&three), |it| recovers(it, &[1, 2, 3], &three));
}

#[test]
fn during_a_revert_after_which_the_old_image_cannot_confirm_the_new() {
    let board = used(true);
    board.install(&Release::new(2)).unwrap();
    assert_eq!(board.boot(), Ok(2));
    at_every_cut(&board, Board::boot, |board| {
        assert_eq!(board.boot(), Ok(1));
        board.flash.waver();
        assert_eq!((board.confirm(), board.status()), (Ok(()), (1, Stage::Reverted)));
    });
}

#[test]
fn during_an_install_beside_the_only_image_which_is_unconfirmed() {
    for has_booted in [false, true] {
        let (board, two) = (Board::new(0), Release::new(2));
        board.install(&Release::new(1)).unwrap();
        assert!(!has_booted || board.boot() == Ok(1));
        at_every_cut(&board, |it| it.install(&two), |it| assert!(matches!(it.boot(), Ok(1 | 2))));
    }
}

proptest! {
    #![proptest_config(pqmote_testkit::seeded(250))]

    /// Cuts during recovery too. Each round is a life of the device: it boots, may confirm, and
    /// may install the next version.
    #[test]
    fn again_and_again(has_ecc: bool, rounds in prop::collection::vec((0..4500_u64, 0..7_usize, 0..4), 12)) {
        let (board, mut confirmed) = (used(true), 1);
        if has_ecc {
            board.flash.clone().with_ecc();
        }
        for (number, (cut, tear, plan)) in (2..).zip(rounds) {
            board.flash.cut_after(cut, Tear::ALL[tear]);
            let life = board.boot().and_then(|version| {
                assert!((confirmed..number).contains(&version));
                if plan & 1 == 1 {
                    board.confirm()?;
                    confirmed = version;
                }
                if plan & 2 == 2 && board.state()?.stage() != Stage::Trial {
                    board.install(&Release::new(number))?;
                }
                Ok(())
            });
            prop_assert!(board.flash.power_on() || life.is_ok(), "{life:?}");
            board.flash.waver();
        }
        prop_assert!(board.boot().is_ok_and(|version| version >= confirmed));
    }
}
