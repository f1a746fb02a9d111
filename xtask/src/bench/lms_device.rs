//! LMS signing on a device. `benches/rig/firmware/src/bin/lms-sign.rs` describes a sample.

use anyhow::Result;
use pqmote::hash::Sha256;
use pqmote::lms::{DeviceSigner, FlashIndex};
use pqmote::sig::{NoRng, Signer};
use pqmote_testkit::lms::{TestKey, params};
use pqmote_testkit::{MockFlash, SeededRng};
use sha2::Digest;

use super::cases::{Case, MESSAGE_LEN, Samples, TUNED};
use crate::firmware::OptLevel;

const PAGE: u32 = 4096;
const UNCACHED_HEIGHT: u32 = 3;
const BATCH: u32 = 8;
const ONE_LEVEL: &[(u32, u32)] = &[(10, 4)];
const TWO_LEVELS: &[(u32, u32)] = &[(10, 4), (5, 4)];

#[derive(Clone, Copy)]
enum Figure {
    Mean,
    Worst,
    AfterReboot,
}

const fn case(name: &'static str, inputs: fn() -> Result<Samples>) -> Case {
    let (program, opt) = ("lms-sign", OptLevel::Size);
    Case { name, profile: "fast", program, opt, inputs, boards: TUNED, budgets: &[] }
}

pub const CASES: &[Case] = &[
    case("lms-sign-h10w4-mean", || samples(ONE_LEVEL, Figure::Mean)),
    case("lms-sign-h10w4-worst", || samples(ONE_LEVEL, Figure::Worst)),
    case("lms-sign-h10w4-reboot", || samples(ONE_LEVEL, Figure::AfterReboot)),
    case("lms-sign-h10h5w4-mean", || samples(TWO_LEVELS, Figure::Mean)),
    case("lms-sign-h10h5w4-worst", || samples(TWO_LEVELS, Figure::Worst)),
    case("lms-sign-h10h5w4-reboot", || samples(TWO_LEVELS, Figure::AfterReboot)),
];

/// The device lost power at the first signature of a batch, and so skips all that it can. It goes
/// on at index 224. With two levels, a lower tree starts there, under the last leaf of a block of
/// the top tree, which leaves the most to make up.
fn samples(levels: &[(u32, u32)], figure: Figure) -> Result<Samples> {
    let (params, first) = (params(levels), 224);
    let mut reference = TestKey::new(Sha256, params, 0);
    let key = reference.private_with(Sha256);
    let indices = first - u64::from(BATCH)..params.capacity();
    let record = key.to_record(indices.clone())?;

    let counter = 0..2 * PAGE;
    let trees = counter.end..counter.end + params.device_flash_len(UNCACHED_HEIGHT, PAGE);
    let flash = MockFlash::<4>::new((trees.end / PAGE) as usize);
    FlashIndex::provision(flash.clone(), counter.clone(), &key, indices)?;
    let index = FlashIndex::open(flash.clone(), counter, &key, BATCH)?;
    let (mut ram, mut out) = (
        vec![0; params.device_ram_len(UNCACHED_HEIGHT)],
        vec![0; params.signature_len::<Sha256>()],
    );
    DeviceSigner::new(key, index, trees, UNCACHED_HEIGHT, &mut ram)?.sign(
        &[],
        &mut NoRng,
        &mut out,
    )?;

    // The work repeats with each lower tree, so 33 signatures meet every kind.
    let (count, weight) = match figure {
        Figure::Mean => (64, 64.0),
        Figure::Worst => (33, 1.0),
        Figure::AfterReboot => (1, 1.0),
    };
    let messages = SeededRng::new(1).bytes(count * MESSAGE_LEN);
    let digests = (first..).zip(messages.chunks(MESSAGE_LEN));
    let digests = digests
        .flat_map(|(i, message)| sha2::Sha256::digest(reference.sign_at(i, message)))
        .collect();
    let settings = vec![figure as u8, UNCACHED_HEIGHT as u8, BATCH as u8];
    let sample = vec![record.expose().to_vec(), messages, digests, flash.bytes(), settings];
    Ok(Samples { samples: vec![sample], weight })
}
