//! `Bootloader` against the general processor, with generations and encryption. Bit 0 of the first byte
//! says whether images are copied, and the next two what the rest is: an envelope, a manifest up to
//! its install sequence, or steps in a device's life.

#[path = "../../../../crates/suit/tests/suit/lamp.rs"]
mod lamp;

use crc::{CRC_32_ISCSI, Crc};
use pqmote_suit::{FlashSlot, Installed, Slot};
use pqmote_testkit::Tear;
use pqmote_testkit::suit::{CLASS, Envelope, Manifest, URI, fetch, sequence};

use self::lamp::{LAYOUT, Lamp, Release, SEED, SIGNERS, image};

pub fn check(input: &[u8]) {
    let Some((first, rest)) = input.split_first() else { return };
    let lamp = Lamp::new(first & 1 == 1);
    match first >> 1 & 3 {
        0 => offer(&lamp, rest),
        // A boot loader does not read the install sequence, so that stays well-formed.
        1 => offer(
            &lamp,
            &Envelope::of(&[rest, &sequence(&fetch(URI))].concat()).signed_by(&SIGNERS[0]).encode(),
        ),
        _ => live(&lamp, rest),
    }
}

/// The bank and the release, and then all of the flash but the boot state's own layout.
fn boot_both_ways(lamp: &Lamp) -> [Option<(usize, u64, Vec<u8>)>; 2] {
    let (ours, general) = (lamp.fork(), lamp.fork());
    let verdict =
        ours.bootloader.boot(ours.flash.clone(), || {}).map(|it| (it.bank, it.sequence_number));
    [(verdict, &ours), (general.boot_in_general(), &general)].map(|(verdict, lamp)| {
        let state = lamp.state().map(|it| (it.stage(), it.generation(), it.floor()));
        let left =
            [format!("{state:?}").as_bytes(), &lamp.flash.bytes()[LAYOUT.state.end as usize..]]
                .concat();
        verdict.ok().map(|(bank, number)| (bank, number, left))
    })
}

/// What is installed boots, and what boots would boot by the general processor too.
fn offer(lamp: &Lamp, envelope: &[u8]) {
    for payload in [image(2), Release::encrypted(0, 2, &SEED).payload] {
        let installed = lamp.fork();
        if installed.install_bytes(envelope, &payload) == Ok(Installed::Pending) {
            let [ours, general] = boot_both_ways(&installed);
            assert!(ours.as_ref().is_some_and(|it| it.0 == 1) && ours == general);
        }

        // As one who can write to the flash would leave it: alone, in the first bank.
        let (planted, version) = (lamp.fork(), 1_u32.to_le_bytes());
        let checksum = Crc::<u32>::new(&CRC_32_ISCSI).checksum(&[&version, envelope].concat());
        let stored = [
            b"PQSU",
            &version,
            &(envelope.len() as u32).to_le_bytes(),
            &checksum.to_le_bytes(),
            envelope,
        ]
        .concat();
        for (range, bytes) in
            [(LAYOUT.envelopes[0].clone(), stored), (LAYOUT.images.unwrap()[0].clone(), payload)]
        {
            _ = FlashSlot::new(planted.flash.clone(), range).unwrap().write(0, &bytes);
        }
        let [ours, general] = boot_both_ways(&planted);
        assert!(ours.is_none() || ours == general);
    }
}

/// Each step is an action, and where the power fails in it. The floor never falls, nothing below it
/// starts, and something always does.
fn live(lamp: &Lamp, steps: &[u8]) {
    let mut floor = lamp.floor();
    for &[action, cut] in steps.as_chunks().0.iter().take(24) {
        if cut > 0 {
            lamp.flash
                .cut_after(u64::from(cut) * 23, Tear::ALL[usize::from(cut) % Tear::ALL.len()]);
        }
        // The lowest bit of a sequence number is its generation, so that a boot shows both.
        let (generation, number) = (usize::from(action >> 4 & 1), u64::from((action >> 4) ^ 1));
        _ = match action & 7 {
            0 => lamp.install(&Release::new(generation, number)).map(drop),
            1 => lamp.install(&Release::encrypted(generation, number, &SEED)).map(drop),
            2 => lamp.state().and_then(|mut state| state.confirm()),
            3 => lamp.state().and_then(|mut state| state.revert()),
            4 => lamp.state().and_then(|mut state| state.allow_retry()),
            _ => lamp.boot().map(|number| assert!((!number as u8 & 1, number) >= floor)),
        };
        lamp.flash.power_on();
        lamp.flash.waver();
        let raised = lamp.floor();
        assert!(raised >= floor);
        floor = raised;
    }
    let [ours, general] = boot_both_ways(lamp);
    assert!(ours.is_some() && ours == general);
}

pub fn seeds() -> Vec<Vec<u8>> {
    let two_banks = Manifest::as_created(2, &CLASS, &[(&image(2), &[]), (&image(2), &[])]);
    let releases = [
        Release::new(1, 2),
        Release::encrypted(0, 2, &SEED),
        Release::of(0, &two_banks, Vec::new()),
    ];
    let mut seeds =
        vec![vec![4, 0x20, 0, 5, 0, 2, 0, 0x11, 90, 0x11, 0, 5, 30, 5, 0, 2, 9, 0x60, 0]];
    for Release { envelope, .. } in releases {
        let manifest = envelope.manifest.strip_suffix(&sequence(&fetch(URI))[..]).unwrap();
        seeds.extend([[&[0], &envelope.encode()[..]].concat(), [&[2], manifest].concat()]);
    }
    let copying = seeds.clone().into_iter().map(|seed| [&[seed[0] | 1], &seed[1..]].concat());
    copying.chain(seeds).collect()
}
