//! The push interface, on async flash with ECC.

use pqmote_suit::{Error, Fetch, FetchError, Installed, Payload, Request, Stage};
use pqmote_testkit::suit::*;
use pqmote_testkit::{Tear, block_on, fixture, poll_at_most, seeded};
use proptest::prelude::*;

use crate::board::Release;
use crate::sensor::{Flash, LAYOUT, Sensor, download, release};

/// Gives a download the first `len` bytes, and drops it.
fn abandon(sensor: &Sensor, Release(envelope, image): &Release, len: usize) -> Result<(), Error> {
    sensor.app(|updater| {
        block_on(async {
            updater.begin(envelope, &mut [0; 512]).await?.write(0, &image[..len]).await
        })
    })
}

#[test]
fn a_factory_image_boots_confirmed_and_takes_an_update() {
    let sensor = Sensor::new();
    assert_eq!((sensor.boot(), sensor.download(&release(1))), (Ok(1), Ok((0, Installed::Already))));
    assert_eq!(sensor.download(&release(0)), Err(Error::Rollback));
    assert_eq!((sensor.download(&release(2)), sensor.boot()), (Ok((0, Installed::Pending)), Ok(2)));
    sensor.app(|updater| block_on(updater.state().confirm())).unwrap();
    assert_eq!(sensor.app(|it| Ok((it.state().floor(), it.state().stage()))), Ok((2, Stage::Idle)));
    assert_eq!((sensor.boot(), sensor.0.longest_erase()), (Ok(2), 1));
}

#[test]
fn the_offered_envelope_is_free_once_the_download_has_begun() {
    let (sensor, Release(mut received, image)) = (Sensor::new(), release(2));
    let verdict = sensor.app(|updater| {
        block_on(async {
            let buffer = &mut [0; 512];
            let mut download = updater.begin(&received, buffer).await?;
            received.fill(0);
            let request = download.request().unwrap();
            assert_eq!((request.uri, request.offset, request.size), (URI, 0, Some(4500)));
            download.write(0, &image).await?;
            download.finish().await
        })
    });
    assert_eq!((verdict, sensor.boot()), (Ok(Installed::Pending), Ok(2)));
}

#[test]
fn an_integrated_image_need_not_fit_the_buffer() {
    let image = release(2).1;
    let manifest = Manifest::for_image(2, &image).with(member::INSTALL, &fetch("#image"));
    let envelope = Envelope::of(&manifest.encode()).signed_by(&ToyKey::FIRST);
    let (sensor, envelope) = (Sensor::new(), envelope.with(text("#image"), bytes(&image)).encode());
    assert_eq!(sensor.download(&Release(envelope, vec![])), Ok((0, Installed::Pending)));
    assert_eq!(sensor.boot(), Ok(2));
}

#[test]
fn a_gap_an_early_finish_and_too_many_bytes_are_named() {
    let (sensor, Release(envelope, image)) = (Sensor::new(), release(2));
    let checks = sensor.app(|updater| {
        block_on(async {
            let buffer = &mut [0; 512];
            let mut download = updater.begin(&envelope, buffer).await?;
            download.write(0, &image[..2100]).await?;
            assert_eq!(download.write(2101, &[0]).await, Err(Error::Gap));
            assert_eq!(download.request().map(|it| it.offset), Some(2100));
            assert_eq!(download.finish().await, Err(Error::Incomplete));

            let mut download = updater.begin(&envelope, buffer).await?;
            assert_eq!(download.request().map(|it| it.offset), Some(2048));
            assert_eq!(
                download.write(0, &[&image[..], &[0]].concat()).await,
                Err(Error::WrongSize)
            );
            assert_eq!(
                (download.request(), download.finish().await),
                (None, Err(Error::WrongSize))
            );
            Ok(())
        })
    });
    assert_eq!((checks, sensor.boot()), (Ok(()), Ok(1)));
    assert_eq!(sensor.download(&release(2)), Ok((0, Installed::Pending)));
}

#[test]
fn a_tampered_or_unreadable_start_fails_once_and_is_then_fetched_again() {
    for is_tampered in [true, false] {
        let (sensor, mut offered) = (Sensor::new(), release(2));
        offered.1[7] ^= u8::from(is_tampered);
        abandon(&sensor, &offered, 3000).unwrap();
        if !is_tampered {
            sensor.0.spoil(LAYOUT.images.unwrap()[1].start);
        }
        let refusal = sensor.download(&release(2)).unwrap_err();
        assert_eq!((refusal == Error::ImageMismatch, sensor.boot()), (is_tampered, Ok(1)));
        assert_eq!(sensor.download(&release(2)), Ok((0, Installed::Pending)));
    }
}

#[test]
fn another_release_in_between_is_not_resumed_from() {
    for len in [300, 3000, 4500] {
        let sensor = Sensor::new();
        abandon(&sensor, &release(3), 4200).unwrap();
        abandon(&sensor, &release(2), len).unwrap();
        assert_eq!(sensor.download(&release(3)), Ok((0, Installed::Pending)));
    }
}

#[test]
fn nor_is_one_that_a_refused_integrated_image_has_overwritten() {
    let (sensor, image) = (Sensor::new(), release(2).1);
    abandon(&sensor, &release(3), 4200).unwrap();
    let manifest = Manifest::for_image(2, &image).with(member::INSTALL, &fetch("#image"));
    let envelope = Envelope::of(&manifest.encode()).signed_by(&ToyKey::FIRST);
    let wrong = Release(envelope.with(text("#image"), bytes(&[0; 4500])).encode(), vec![]);
    assert_eq!(sensor.download(&wrong), Err(Error::ImageMismatch));
    assert_eq!(sensor.download(&release(3)), Ok((0, Installed::Pending)));
}

#[test]
fn a_second_payload_for_the_slot_starts_over_and_may_be_integrated() {
    let image = release(2).1;
    let manifest = Manifest::for_image(2, &image).with(member::PAYLOAD_FETCH, &fetch(URI));
    let manifest = manifest.with(member::INSTALL, &fetch("#image"));
    let envelope = Envelope::of(&manifest.encode()).signed_by(&ToyKey::FIRST);
    let (sensor, envelope) = (Sensor::new(), envelope.with(text("#image"), bytes(&image)).encode());
    for (len, verdict) in [(3000, Err(Error::Incomplete)), (4500, Ok(Installed::Pending))] {
        let outcome = sensor.app(|updater| {
            let buffer = &mut [0; 512];
            let mut download = block_on(updater.begin(&envelope, buffer))?;
            assert_eq!(
                download.request().map(|it| (it.offset, it.within(&envelope))),
                Some((0, None))
            );
            block_on(download.write(0, &image))?;
            let payload = download.request().and_then(|it| it.within(&envelope)).unwrap();
            block_on(download.write(0, &payload[..len]))?;
            block_on(download.finish())
        });
        assert_eq!(outcome, verdict);
    }
}

/// Release 1 is confirmed, and 3,072 bytes of release 2 are stored.
#[test]
fn a_journal_of_version_1_is_resumed() {
    let sensor = Sensor(Flash::from_bytes(&fixture::read("v1/download.flash")));
    assert_eq!(
        (sensor.download(&release(2)), sensor.boot()),
        (Ok((3072, Installed::Pending)), Ok(2))
    );
}

#[test]
fn a_payload_with_no_size_is_ended_by_the_caller() {
    let image = release(2).1;
    let mut manifest = Manifest::for_image(2, &image).without(member::VALIDATE);
    manifest.shared = vec![
        set(&[(parameter::VENDOR, bytes(&VENDOR)), (parameter::CLASS, bytes(&CLASS))]),
        run(command::CHECK_VENDOR),
        run(command::CHECK_CLASS),
        set(&[(parameter::DIGEST, bytes(&digest(&image)))]),
    ];
    let verdict = Sensor::new().app(|updater| {
        block_on(async {
            let buffer = &mut [0; 512];
            let mut download = updater.begin(&manifest.sealed(), buffer).await?;
            download.write(0, &image).await?;
            assert_eq!(download.request().map(|it| (it.offset, it.size)), Some((4500, None)));
            download.end_payload().await?;
            download.finish().await
        })
    });
    assert_eq!(verdict, Ok(Installed::Pending));
}

#[test]
fn a_fetch_resumes_if_it_can_and_starts_over_if_not() {
    struct Ranged<'a>(&'a [u8], Payload<'a>, Option<u32>);

    impl Fetch for Ranged<'_> {
        fn open(&mut self, _: &str, _: &[u8]) -> Result<(), FetchError> {
            Err(FetchError::NotFound)
        }

        fn resume(&mut self, request: &Request<'_>) -> Result<bool, FetchError> {
            self.1 = Payload::new(&self.0[request.offset as usize..]);
            Ok(self.2.replace(request.offset).is_none())
        }

        fn read(&mut self, buffer: &mut [u8]) -> Result<usize, FetchError> {
            self.1.read(buffer)
        }
    }

    let (sensor, Release(envelope, image)) = (Sensor::new(), release(2));
    let install = |sensor: &Sensor, fetcher: &mut dyn Fetch| {
        sensor.blocking(|updater| updater.install(&envelope, fetcher, &mut [0; 512]))
    };
    assert_eq!(install(&sensor, &mut Payload::new(&image[..3500])), Err(Error::WrongSize));
    assert_eq!(install(&sensor.fork(), &mut Payload::new(&image)), Ok(Installed::Pending));
    let ranged = &mut Ranged(&image, Payload::new(&[]), None);
    assert_eq!((install(&sensor, ranged), ranged.2), (Ok(Installed::Pending), Some(3072)));
}

#[test]
fn after_a_cut_anywhere_the_old_image_boots_and_the_download_resumes() {
    let (start, two) = (Sensor::new(), release(2));
    start.boot().unwrap();
    abandon(&start, &two, 1500).unwrap();
    let (mut furthest, mut cuts) = (0, 0);
    // 5 shares no factor with the number of tears or the length of a word.
    for (cut, tear) in (0..).step_by(5).zip(Tear::ALL.into_iter().cycle()) {
        let sensor = start.fork();
        sensor.0.seed(cut);
        sensor.0.cut_after(cut, tear);
        if sensor.download(&two).is_ok() {
            break;
        }
        assert!(sensor.0.power_on() && matches!(sensor.fork().boot(), Ok(1 | 2)));
        let (resumed_at, verdict) = sensor.download(&two).unwrap();
        assert_eq!((verdict, sensor.boot()), (Installed::Pending, Ok(2)));
        // Only writing the envelope over the journal loses any progress.
        assert!(resumed_at >= 1024 || furthest == 4096, "cut {cut}");
        (furthest, cuts) = (furthest.max(resumed_at), cuts + 1);
    }
    assert!(furthest == 4096 && cuts > 1500);
}

#[test]
fn a_future_that_is_dropped_at_any_wait_is_as_safe_as_a_cut() {
    let two = release(2);
    for polls in 1.. {
        let sensor = Sensor::new();
        let outcome = sensor.app(|updater| {
            if let Some(verdict) = poll_at_most(polls, download(updater, &two)) {
                return verdict.map(|_| true);
            }
            assert!(matches!(sensor.fork().boot(), Ok(1 | 2)));
            // With no reset, so the updater must not rely on what it last knew.
            block_on(download(updater, &two)).map(|_| false)
        });
        assert_eq!((outcome.is_ok(), sensor.boot()), (true, Ok(2)), "{outcome:?} after {polls}");
        let confirmed = sensor.app(|updater| {
            poll_at_most(polls % 50, updater.state().confirm());
            block_on(updater.state().confirm())
        });
        assert_eq!((confirmed, sensor.boot()), (Ok(()), Ok(2)));
        if outcome == Ok(true) {
            assert!(polls > 200);
            break;
        }
    }
}

#[test]
fn a_download_whose_write_was_dropped_takes_no_more() {
    let Release(envelope, image) = release(2);
    let verdict = Sensor::new().app(|updater| {
        let buffer = &mut [0; 512];
        let mut download = block_on(updater.begin(&envelope, buffer))?;
        assert!(poll_at_most(3, download.write(0, &image)).is_none());
        assert_eq!(block_on(download.write(0, &image)), Err(Error::Interrupted));
        block_on(download.finish())
    });
    assert_eq!(verdict, Err(Error::Interrupted));
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn any_pieces_repeats_and_resets_give_the_image(
        steps in prop::collection::vec((0..600_u32, 1..900_usize, prop::bool::weighted(0.1)), 1..30),
    ) {
        let (sensor, Release(envelope, image)) = (Sensor::new(), release(2));
        for run in steps.split_inclusive(|(.., resets)| *resets) {
            sensor.app(|updater| {
                let buffer = &mut [0; 512];
                let mut download = block_on(updater.begin(&envelope, buffer))?;
                for (back, len, _) in run {
                    let at = download.request().map_or(4500, |it| it.offset).saturating_sub(*back);
                    let rest = &image[at as usize..];
                    block_on(download.write(at, &rest[..rest.len().min(*len)]))?;
                }
                Ok(())
            })?;
        }
        prop_assert_eq!(sensor.download(&release(2))?.1, Installed::Pending);
        prop_assert_eq!(sensor.boot(), Ok(2));
    }
}
