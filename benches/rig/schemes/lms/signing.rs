//! The inputs of signing on a device.

use anyhow::Result;
use pqmote::hash::Sha256;
use pqmote::lms::{DeviceSigner, FlashIndex};
use pqmote::sig::{NoRng, Signer};
use pqmote_testkit::lms::{TestKey, params};
use pqmote_testkit::{MockFlash, SeededRng};
use sha2::Digest;

use pqmote_checks::bench::{MESSAGE_LEN, Samples};
use pqmote_runner::{Program, Sample, program};
use pqmote_runtime::array_flash::PAGE;

use super::inputs::{DeviceSigning, Figure};

pub const PROGRAM: Program = program!("lms-sign", "chip/sign", start());

pub const ONE_LEVEL: &[(u32, u32)] = &[(10, 4)];
pub const TWO_LEVELS: &[(u32, u32)] = &[(10, 4), (5, 4)];
const UNCACHED_HEIGHT: u32 = 3;
const BATCH: u32 = 8;

/// The device lost power at the first signature of a batch, and so skips all that it can. It goes
/// on at index 224. With two levels, a lower tree starts there, under the last leaf of a block of
/// the top tree, which leaves the most to make up.
pub fn samples(levels: &[(u32, u32)], figure: Figure) -> Result<Samples> {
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
        Figure::Total => (64, 64.0),
        Figure::Worst => (33, 1.0),
        Figure::AfterReboot => (1, 1.0),
    };
    let messages = SeededRng::new(1).bytes(count * MESSAGE_LEN);
    let digests = (first..).zip(messages.chunks(MESSAGE_LEN));
    let digests: Vec<_> = digests
        .flat_map(|(i, message)| sha2::Sha256::digest(reference.sign_at(i, message)))
        .collect();
    let sample = Sample::of(DeviceSigning {
        figure,
        uncached_height: UNCACHED_HEIGHT,
        batch: BATCH,
        record: record.expose(),
        messages: &messages,
        flash: &flash.bytes(),
        digests: &digests,
    });
    Ok(Samples { samples: vec![sample], weight })
}
