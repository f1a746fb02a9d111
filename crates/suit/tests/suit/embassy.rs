//! The adapter, with `embassy-boot`'s own updater and bootloader.

use embassy_boot::{
    AlignedBuffer, BlockingFirmwareUpdater, BootLoader, BootLoaderConfig, FirmwareUpdater,
    FirmwareUpdaterConfig, State,
};
use embedded_storage::nor_flash::{ErrorType, NorFlash, ReadNorFlash};
use pqmote_suit::{
    BootState, EmbassyUpdater, Error, FlashSlot, Installed, Payload, Slot, Stage, StorageError,
};
use pqmote_suit::{asynch, verify_active};
use pqmote_testkit::suit::*;
use pqmote_testkit::{AsyncFlash, SeededRng, Tear, block_on, poll_at_most};

use crate::board::{ENVELOPES, Flash, PAGE, Release, STATE};
use crate::lamp::{self, SEED, TRUST};
use crate::support::{DEVICE, image};

type Embassy<'a> = BlockingFirmwareUpdater<'a, Flash, Flash>;

type Driver = AsyncFlash<8, 4, { PAGE as usize }>;
type AsyncEmbassy<'a> = FirmwareUpdater<'a, Driver, Driver>;
type AsyncOurs<'a> = asynch::EmbassyUpdater<'a, Driver>;

/// Returns the offset that it resumed from, too.
async fn push(
    ours: &mut AsyncOurs<'_>,
    embassy: &mut AsyncEmbassy<'_>,
    Release(envelope, image): &Release,
) -> Result<(u32, Installed), Error> {
    let mut download = ours.begin(embassy, envelope).await?;
    let resumed_at = download.request().map_or(0, |request| request.offset);
    download.write(0, image).await?;
    Ok((resumed_at, download.finish().await?))
}

/// `embassy-boot` clears one word of its state again after a cut, which the strict flash refuses.
struct Rewritable(Flash);

impl ErrorType for Rewritable {
    type Error = <Flash as ErrorType>::Error;
}

impl ReadNorFlash for Rewritable {
    const READ_SIZE: usize = Flash::READ_SIZE;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        self.0.read(offset, bytes)
    }

    fn capacity(&self) -> usize {
        self.0.capacity()
    }
}

impl NorFlash for Rewritable {
    const WRITE_SIZE: usize = Flash::WRITE_SIZE;
    const ERASE_SIZE: usize = Flash::ERASE_SIZE;

    fn erase(&mut self, from: u32, to: u32) -> Result<(), Self::Error> {
        self.0.erase(from, to)
    }

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        let is_there = self.0.bytes()[offset as usize..].starts_with(bytes);
        if is_there { Ok(()) } else { self.0.write(offset, bytes) }
    }
}

struct Board {
    active: Flash,
    dfu: Flash,
    progress: Flash,
    ours: Flash,
}

impl Board {
    /// As it leaves the factory, with version 1.
    fn new() -> Self {
        let mut active = image(1);
        active.resize(2 * PAGE as usize, 0xFF);
        let (active, ours) = (Flash::from_bytes(&active), Flash::new(6));
        BootState::provision(ours.clone(), STATE, 1).unwrap();
        Self { active, dfu: Flash::new(3), progress: Flash::new(1), ours }
    }

    fn app<T>(
        &self,
        act: impl FnOnce(&mut EmbassyUpdater<Flash>, &mut Embassy) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let config = FirmwareUpdaterConfig { dfu: self.dfu.clone(), state: self.progress.clone() };
        let state = &mut BootState::open(self.ours.clone(), STATE)?;
        let active = &mut FlashSlot::new(self.active.clone(), self.active.range())?;
        let envelope = &mut FlashSlot::new(self.ours.clone(), ENVELOPES[0].clone())?;
        act(
            &mut EmbassyUpdater::new(&TRUST, &DEVICE, state, active, envelope, &mut [0; 400]),
            &mut BlockingFirmwareUpdater::new(config, &mut AlignedBuffer([0; 8]).0),
        )
    }

    fn install(&self, release: &Release) -> Result<Installed, Error> {
        self.app(|ours, embassy| ours.install(embassy, &release.0, &mut Payload::new(&release.1)))
    }

    fn confirm(&self) -> Result<(), Error> {
        self.app(|ours, embassy| ours.confirm(embassy))
    }

    fn status(&self) -> (u64, Stage) {
        self.app(|ours, _| Ok((ours.state().floor(), ours.state().stage()))).unwrap()
    }

    /// An application with async flash, under a boot loader that verifies.
    fn async_app<T>(&self, act: impl FnOnce(&mut AsyncOurs, &mut AsyncEmbassy) -> T) -> T {
        let [active, dfu, state, ours] =
            [&self.active, &self.dfu, &self.progress, &self.ours].map(|it| AsyncFlash(it.clone()));
        let (aligned, buffer) = (&mut AlignedBuffer([0; 8]), &mut [0; 400]);
        let embassy =
            &mut FirmwareUpdater::new(FirmwareUpdaterConfig { dfu, state }, &mut aligned.0);
        let state = &mut block_on(asynch::BootState::open(ours.clone(), STATE)).unwrap();
        let active = &mut asynch::FlashSlot::new(active, self.active.range()).unwrap();
        let [a, b] = &mut ENVELOPES.map(|it| asynch::FlashSlot::new(ours.clone(), it).unwrap());
        let updater = asynch::EmbassyUpdater::new(&TRUST, &DEVICE, state, active, a, buffer);
        act(&mut updater.with_spare_envelope(b), embassy)
    }

    fn push(&self, release: &Release) -> Result<(u32, Installed), Error> {
        self.async_app(|ours, embassy| block_on(push(ours, embassy, release)))
    }

    fn confirm_async(&self) -> Result<(), Error> {
        self.async_app(|ours, embassy| block_on(ours.confirm(embassy)))
    }

    fn verified_reset(&self) -> Result<u64, Error> {
        self.verified_by(&TRUST)
    }

    fn verified_by(&self, trust: &pqmote_suit::TrustStore) -> Result<u64, Error> {
        self.reset();
        let state = &BootState::open(self.ours.clone(), STATE)?;
        let active = &mut FlashSlot::new(self.active.clone(), self.active.range())?;
        let [a, b] = &mut ENVELOPES.map(|it| FlashSlot::new(self.ours.clone(), it).unwrap());
        verify_active(trust, &DEVICE, state, active, [a, b], &mut [0; 400])
    }

    /// Runs the bootloader. Returns what it did, and the version that is then active.
    fn reset(&self) -> (State, Option<u64>) {
        let [active, dfu] = [&self.active, &self.dfu].map(Flash::clone);
        let state = Rewritable(self.progress.clone());
        let state = BootLoader::new(BootLoaderConfig { active, dfu, state })
            .prepare_boot(&mut AlignedBuffer([0; 64]).0);
        (state.unwrap(), (1..5).find(|number| self.active.bytes().starts_with(&image(*number))))
    }
}

#[test]
fn a_verified_update_is_swapped_in_and_confirmed() {
    let board = Board::new();
    assert_eq!(
        (board.confirm(), board.install(&Release::new(3))),
        (Ok(()), Ok(Installed::Pending))
    );
    assert_eq!(board.confirm(), Err(Error::ImageMismatch));
    assert_eq!((board.reset(), board.status()), ((State::Swap, Some(3)), (1, Stage::Pending)));
    assert_eq!(board.install(&Release::new(4)), Err(Error::Unconfirmed));
    assert_eq!((board.confirm(), board.status()), (Ok(()), (3, Stage::Idle)));
    assert_eq!(board.reset(), (State::Boot, Some(3)));
    assert_eq!(board.install(&Release::new(3)), Ok(Installed::Already));
    assert_eq!(board.install(&Release::new(2)), Err(Error::Rollback));
    assert_eq!(board.dfu.longest_erase(), 1);
}

#[test]
fn nothing_is_marked_unless_it_verifies() {
    let manifest = Manifest::for_image(2, &image(2));
    let stranger = Envelope::of(&manifest.encode()).signed_by(&ToyKey(*b"key2")).encode();
    let mut other_class = manifest.clone();
    other_class.shared.extend([set(&[(parameter::CLASS, bytes(&[0; 16]))]), run(2)]);
    // It fits the DFU partition, but the swap would cut it short.
    let long = vec![7; 2 * PAGE as usize + 1];
    let board = Board::new();
    for (envelope, payload, cause) in [
        (manifest.sealed(), image(3), Error::ImageMismatch),
        (manifest.clone().without(member::VALIDATE).sealed(), image(2), Error::ImageNotChecked),
        (stranger, image(2), Error::UnknownSigner),
        (other_class.sealed(), image(2), Error::WrongClass),
        (Release::new(0).0, image(0), Error::Rollback),
        (Manifest::for_image(2, &long).sealed(), long, StorageError::TooLarge.into()),
        (manifest.with_value(4, text(&"a".repeat(200))).sealed(), image(2), Error::BufferTooSmall),
    ] {
        assert_eq!(board.install(&Release(envelope, payload)), Err(cause));
        assert_eq!((board.reset(), board.progress.work()), ((State::Boot, Some(1)), 0));
    }
}

#[test]
fn nothing_is_marked_with_bytes_after_the_validated_image() {
    // It stores what an install sequence would that changed after its authentication.
    let padded = [image(2), vec![7]].concat();
    let lenient = array(&[sequence(&[run(command::IMAGE_MATCH)]), null()]);
    let manifest = Manifest::for_image(2, &image(2))
        .with(member::INSTALL, &[vec![describe(&padded)], fetch(URI)].concat())
        .with(member::VALIDATE, &[(command::TRY_EACH, lenient)]);
    let board = Board::new();
    assert_eq!(board.install(&Release(manifest.sealed(), padded)), Err(Error::ImageNotChecked));
    assert_eq!(board.reset(), (State::Boot, Some(1)));
}

#[test]
fn a_manifest_may_fetch_twice() {
    let twice = Manifest::for_image(2, &image(2)).with(member::PAYLOAD_FETCH, &fetch(URI));
    assert_eq!(Board::new().install(&Release(twice.sealed(), image(2))), Ok(Installed::Pending));
}

#[test]
fn an_update_that_is_unconfirmed_or_badly_copied_reverts() {
    for is_damaged in [false, true] {
        let board = Board::new();
        board.install(&Release::new(2)).unwrap();
        assert_eq!(board.reset(), (State::Swap, Some(2)));
        if is_damaged {
            board.active.flip(0);
            assert_eq!(board.confirm(), Err(Error::ImageMismatch));
        }
        assert_eq!(board.reset().1, Some(1));
        assert_eq!((board.confirm(), board.status()), (Ok(()), (1, Stage::Reverted)));
        assert_eq!(board.install(&Release::new(2)), Err(Error::Reverted));
        board.app(|ours, _| ours.state().allow_retry()).unwrap();
        assert_eq!(board.install(&Release::new(2)), Ok(Installed::Pending));
    }
}

#[test]
fn an_update_that_was_never_marked_is_not_taken_for_reverted() {
    let board = Board::new();
    board.install(&Release::new(2)).unwrap();
    assert_eq!((board.reset().1, board.reset().1), (Some(2), Some(1)));
    board.install(&Release::new(3)).unwrap();
    // As a cut in `mark_updated` leaves it.
    let board = Board { progress: Flash::new(1), ..board };
    assert_eq!((board.confirm(), board.status()), (Ok(()), (1, Stage::Idle)));
    assert_eq!(board.install(&Release::new(3)), Ok(Installed::Pending));
}

#[test]
fn the_floor_rises_though_the_stored_envelope_is_lost() {
    let board = Board::new();
    board.install(&Release::new(2)).unwrap();
    board.reset();
    board.app(|_, embassy| embassy.mark_booted().or(Err(Error::Aborted))).unwrap();
    board.ours.flip(ENVELOPES[0].start as usize * 8 + 800);
    assert_eq!((board.confirm(), board.status()), (Ok(()), (2, Stage::Idle)));
}

#[test]
fn the_stored_copy_decides_what_is_marked() {
    /// It goes on holding an earlier envelope.
    struct Stale(FlashSlot<Flash>);
    impl Slot for Stale {
        fn capacity(&self) -> u32 {
            self.0.capacity()
        }
        fn read(&mut self, offset: u32, buffer: &mut [u8]) -> Result<(), StorageError> {
            self.0.read(offset, buffer)
        }
        fn write(&mut self, _: u32, _: &[u8]) -> Result<(), StorageError> {
            Ok(())
        }
    }
    let (board, earlier, three) = (Board::new(), Board::new(), Release::new(3));
    earlier.install(&Release::new(2)).unwrap();
    let stale = &mut Stale(FlashSlot::new(earlier.ours, ENVELOPES[0].clone()).unwrap());
    let state = &mut BootState::open(board.ours.clone(), STATE).unwrap();
    let active = &mut FlashSlot::new(board.active.clone(), board.active.range()).unwrap();
    let verdict = board.app(|_, embassy| {
        EmbassyUpdater::new(&TRUST, &DEVICE, state, active, stale, &mut [0; 400]).install(
            embassy,
            &three.0,
            &mut Payload::new(&three.1),
        )
    });
    assert_eq!((verdict, board.progress.work()), (Err(Error::ManifestMismatch), 0));
}

#[test]
fn no_cut_in_an_install_or_a_confirmation_parts_the_floor_from_the_image() {
    let two = Release::new(2);
    type Part = (fn(&Board) -> &Flash, &'static [Tear]);
    // `embassy-boot` has no checksum on its own state, so there an operation happens or does not.
    let parts: [Part; 3] = [
        (|it| &it.dfu, &Tear::ALL),
        (|it| &it.ours, &Tear::ALL),
        (|it| &it.progress, &[Tear::Untouched, Tear::Complete]),
    ];
    let mut cuts = 0;
    for ((part, tears), is_confirming) in parts.into_iter().flat_map(|it| [(it, false), (it, true)])
    {
        for (cut, &tear) in (0..).zip(tears.iter().cycle()) {
            let mut board = Board::new();
            if is_confirming {
                board.install(&two).unwrap();
                board.reset();
            }
            part(&board).cut_after(cut, tear);
            let verdict =
                if is_confirming { board.confirm() } else { board.install(&two).map(drop) };
            assert_eq!(verdict.is_err(), part(&board).power_on());
            if verdict.is_ok() {
                break;
            }
            cuts += 1;
            // `embassy-boot` writes again to a torn word that reads as blank.
            board.progress = Flash::from_bytes(&board.progress.bytes());
            let (_, version) = board.reset();
            board.confirm().unwrap();
            assert_eq!(Some(board.status().0), version, "cut {cut}, {tear:?}, {is_confirming}");
        }
    }
    assert!(cuts > 3000);
}

#[test]
fn a_boot_loader_verifies_the_new_image_and_the_one_that_it_reverts_to() {
    let board = Board::new();
    assert_eq!(board.verified_reset(), Err(Error::NoImage));
    for number in [2, 3] {
        board.push(&Release::new(number)).unwrap();
        assert_eq!((board.verified_reset(), board.confirm_async()), (Ok(number), Ok(())));
    }
    assert_eq!(board.install(&Release::new(4)), Err(Error::NoSpareEnvelope));
    board.push(&Release::new(4)).unwrap();
    // Changed after it was checked, as a DFU partition in external flash can be.
    board.dfu.flip(9);
    assert_eq!(
        [board.verified_reset(), board.verified_reset()],
        [Err(Error::ImageMismatch), Ok(3)]
    );
    assert_eq!((board.confirm_async(), board.status()), (Ok(()), (3, Stage::Reverted)));
}

#[test]
fn a_boot_loader_refuses_an_old_image_with_its_envelope() {
    let board = Board::new();
    board.push(&Release::new(2)).unwrap();
    assert_eq!((board.verified_reset(), board.confirm_async()), (Ok(2), Ok(())));
    let old = board.active.fork();
    board.push(&Release::new(3)).unwrap();
    assert_eq!((board.verified_reset(), board.confirm_async()), (Ok(3), Ok(())));
    assert!(Board { active: old, ..board }.verified_reset().is_err());
}

#[test]
fn a_download_resumes_and_leaves_nothing_after_its_image() {
    let image = SeededRng::new(9).bytes(2000);
    let two = Release(Manifest::for_image(2, &image).sealed(), image);
    let dfu = Flash::from_bytes(&[0x11; 11 * PAGE as usize]);
    let board = Board { active: Flash::new(10), dfu, ..Board::new() };
    assert_eq!(board.push(&Release(two.0.clone(), two.1[..1900].into())), Err(Error::Incomplete));
    assert_eq!((board.push(&two), board.dfu.longest_erase()), (Ok((1280, Installed::Pending)), 1));
    let swapped = &board.dfu.bytes()[..10 * PAGE as usize];
    assert!(swapped.starts_with(&two.1) && swapped[2000..].iter().all(|byte| *byte == 0xFF));
}

#[test]
fn a_download_that_is_dropped_can_begin_again_with_the_same_updater() {
    let two = Release::new(2);
    for polls in 1.. {
        let board = Board::new();
        // `embassy-boot` writes again to a word of its own state that a drop has torn.
        let is_marking = board.async_app(|ours, embassy| {
            poll_at_most(polls, push(ours, embassy, &two));
            let is_marking = board.progress.work() > 0;
            assert!(is_marking || block_on(push(ours, embassy, &two)).is_ok(), "after {polls}");
            is_marking
        });
        if is_marking {
            assert!(polls > 60);
            break;
        }
        assert_eq!((board.verified_reset(), board.confirm_async()), (Ok(2), Ok(())));
    }
}

#[test]
fn a_confirmed_later_generation_revokes_the_earlier_at_install_and_at_boot() {
    let of = |release: lamp::Release| Release(release.envelope.encode(), release.payload);
    let board = Board::new();
    for (generation, number) in [(0, 4), (1, 2)] {
        assert_eq!(
            board.push(&of(lamp::Release::new(generation, number))),
            Ok((0, Installed::Pending))
        );
        assert_eq!((board.verified_reset(), board.confirm_async()), (Ok(number), Ok(())));
    }
    assert_eq!(board.install(&Release::new(5)), Err(Error::Revoked));
    // The other slot still has the envelope of release 4.
    FlashSlot::new(board.active.clone(), board.active.range())
        .unwrap()
        .write(0, &image(4))
        .unwrap();
    assert!(board.verified_reset().is_err());
}

#[test]
fn an_encrypted_update_is_decrypted_into_the_dfu_partition() {
    let (board, lamp::Release { envelope, payload }) =
        (Board::new(), lamp::Release::encrypted(0, 2, &SEED));
    let config = FirmwareUpdaterConfig { dfu: board.dfu.clone(), state: board.progress.clone() };
    let (aligned, buffer, roomy) = (&mut AlignedBuffer([0; 8]), &mut [0; 2000], Flash::new(6));
    let embassy = &mut BlockingFirmwareUpdater::new(config, &mut aligned.0);
    let state = &mut BootState::open(board.ours.clone(), STATE).unwrap();
    let [active, slot] =
        &mut [&board.active, &roomy].map(|it| FlashSlot::new(it.clone(), it.range()).unwrap());
    let mut ours = EmbassyUpdater::new(&TRUST, &DEVICE, state, active, slot, buffer);
    let verdict = ours.install(embassy, &envelope.encode(), &mut Payload::new(&payload));
    assert_eq!((verdict, board.dfu.work()), (Err(Error::NoDecryptionKey), 0));

    let mut ours = ours.with_decryption(pqmote_suit::DecryptionKey::ml_kem_768(&SEED));
    assert_eq!(
        ours.install(embassy, &envelope.encode(), &mut Payload::new(&payload)),
        Ok(Installed::Pending)
    );
    assert_eq!((board.reset(), ours.confirm(embassy)), ((State::Swap, Some(2)), Ok(())));
}

#[test]
fn a_boot_loader_whose_keys_lack_their_generations_still_starts_the_recovery() {
    let keys = [0, 1].map(|generation| crate::support::toy(&lamp::SIGNERS[generation]));
    let (board, flat) =
        (Board::new(), pqmote_suit::TrustStore::new(&keys, pqmote_suit::Policy::ANY));
    for number in [2, 3] {
        let lamp::Release { envelope, payload } = lamp::Release::new(1, number);
        board.push(&Release(envelope.encode(), payload)).unwrap();
        assert_eq!((board.verified_by(&flat), board.confirm_async()), (Ok(number), Ok(())));
        assert_eq!(board.verified_by(&flat), Ok(number));
    }
}
