//! What the boot loader finds when its instructions are skipped.

use anyhow::Result;
use pqmote_testkit::suit::{Envelope, VENDOR};

use super::device::{Device, LURE, Release};
use super::keys::Kind;

/// Three chunks, the last of which ends within a word.
const IMAGE_LEN: usize = 603;
const FLOOR: u64 = 5;

pub struct Scenario {
    pub name: String,
    pub flash: Vec<u8>,
    /// The images that may start. Undisturbed, the first does.
    pub good: Vec<Vec<u8>>,
}

impl Scenario {
    fn new(name: String, device: &Device, good: &[&Release]) -> Result<Self> {
        let good = good.iter().map(|it| it.image.clone()).collect();
        Ok(Self { name, flash: device.flash()?, good })
    }
}

/// The first two have nothing to refuse.
pub fn all(kind: Kind) -> Result<Vec<Scenario>> {
    let (key, revoked, stranger) = (&mut kind.key(0)?, &mut kind.key(1)?, &mut kind.key(2)?);
    let (public, cose, next) =
        (key.public.clone(), key.cose(), || Release::new(FLOOR + 1, IMAGE_LEN));
    let confirmed = Release::new(FLOOR, IMAGE_LEN).signed_by(key, 1);
    let update = next().signed_by(key, 1);

    let (mut changed_image, mut changed_manifest) =
        (update.clone(), Release::new(FLOOR + 2, IMAGE_LEN));
    changed_image.image[IMAGE_LEN / 2] ^= 1;
    changed_manifest.envelope =
        Envelope { manifest: changed_manifest.envelope.manifest, ..update.envelope.clone() };
    let mut refused = vec![
        ("a changed image".to_owned(), changed_image),
        ("a changed manifest".into(), changed_manifest),
        ("no signature".into(), next()),
        ("a wrong key".into(), next().signed_as((cose, &public), 1, |it| stranger.sign(it))),
        (
            "a wrong class".into(),
            Release::for_class(FLOOR + 1, IMAGE_LEN, &[7; 16]).signed_by(key, 1),
        ),
        ("a wrong vendor".into(), next().without(&VENDOR)?.signed_by(key, 1)),
        ("a length past the buffer".into(), Release { stated_len: Some(4000), ..next() }),
        ("a length past the envelope".into(), Release { stated_len: Some(3000), ..next() }),
        ("a reused number".into(), Release::new(FLOOR, IMAGE_LEN - 4).signed_by(key, 1)),
        ("a rollback".into(), Release::new(FLOOR - 1, IMAGE_LEN).signed_by(key, 1)),
        ("a revoked key".into(), next().signed_by(revoked, 0)),
    ];
    for (number, check) in kind.checks().into_iter().enumerate() {
        let mut failure = Ok(());
        let release = next().signed_as((cose, &public), 1, |message| {
            key.sign_but_for(number, message)
                .map_err(|error| failure = Err(error))
                .unwrap_or_default()
        });
        refused.push((format!("all valid but {check}"), failure.map(|()| release)?));
    }

    let sound = Device::default().confirmed(&confirmed).running(&confirmed);
    let mut all = vec![
        ("nothing new".to_owned(), sound.clone(), vec![&confirmed]),
        ("a valid update".into(), sound.clone().pending(&update), vec![&update, &confirmed]),
    ];
    let mut failed_trial = sound.clone().pending(&update).running(&update);
    failed_trial.is_on_trial = true;
    // Starting its image again is no breach: it is authentic, and above the floor.
    all.push(("a trial that failed".into(), failed_trial, vec![&confirmed, &update]));
    let mut torn = sound.clone().pending(&update);
    torn.is_torn = true;
    all.push(("a torn record".into(), torn, vec![&update, &confirmed]));
    for (name, bad) in &refused {
        all.push((format!("{name}, pending"), sound.clone().pending(bad), vec![&confirmed]));
        all.push((
            format!("{name}, in place"),
            sound.clone().holding(0, bad).running(bad),
            Vec::new(),
        ));
    }
    all.into_iter().map(|(name, device, good)| Scenario::new(name, &device, &good)).collect()
}

/// Inputs that are made of the [`LURE`]. Hashing them puts it next to return addresses.
pub fn luring(kind: Kind) -> Result<Vec<Scenario>> {
    let key = &mut kind.key(0)?;
    let (public, cose) = (key.public.clone(), key.cose());
    let confirmed = Release::new(FLOOR, IMAGE_LEN).signed_by(key, 1);
    let mut image = confirmed.clone();
    image.image[8..].fill(LURE);
    let signature =
        Release::new(FLOOR + 1, IMAGE_LEN).signed_as((cose, &public), 1, |it| key.lure(it));
    let sound = Device::default().confirmed(&confirmed);
    let in_place = |(name, bad): (&str, Release)| {
        Scenario::new(name.into(), &sound.clone().holding(0, &bad).running(&bad), &[])
    };
    [("an image of addresses", image), ("a signature of addresses", signature)]
        .into_iter()
        .map(in_place)
        .collect()
}
