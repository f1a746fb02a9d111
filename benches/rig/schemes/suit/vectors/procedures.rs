//! Runs the examples of the draft's appendix B on a device in RAM.
//!
//! Their image digests are patterns that no image has. So the device gets a SHA-256 that gives those
//! two patterns for two made-up images, and is true to the standard for every other input.

use anyhow::{Result, ensure};
use pqmote::hash::{Digest, Hash, HashError, HashFunction, Hasher};
use pqmote::suit::{Component, Error, Fetch, FetchError, Identity, Payload, RamSlot, TrustStore};
use sha2::Digest as _;

const DEVICE: Identity = Identity::named("arm.com", "suit");

const FIRST: &[u8] = &[1; 34_768];
const SECOND: &[u8] = &[2; 76_834];
const PATTERNS: [u128; 2] =
    [0x0011_2233_4455_6677_8899_aabb_ccdd_eeff, 0x0123_4567_89ab_cdef_fedc_ba98_7654_3210];

struct Patterned;

struct Input(Vec<u8>);

impl Hash for Patterned {
    const FUNCTION: HashFunction = HashFunction::Sha256;
    type Hasher = Input;

    fn hasher(&self) -> Input {
        Input(Vec::new())
    }
}

impl Hasher for Input {
    fn update(&mut self, data: &[u8]) -> Result<(), HashError> {
        self.0.extend(data);
        Ok(())
    }

    fn finish(&mut self, digest: &mut Digest) -> Result<(), HashError> {
        let [a, b] = PATTERNS.map(u128::to_be_bytes);
        match &std::mem::take(&mut self.0)[..] {
            input if input == FIRST => digest.copy_from_slice([a, b].as_flattened()),
            input if input == SECOND => digest.copy_from_slice([b, a].as_flattened()),
            other => *digest = sha2::Sha256::digest(other).into(),
        }
        Ok(())
    }
}

struct Server(Payload<'static>);

impl Fetch for Server {
    fn open(&mut self, uri: &str, _: &[u8]) -> Result<(), FetchError> {
        self.0 = Payload::new(match uri.strip_prefix("http://example.com/") {
            Some("file.bin" | "file1.bin" | "very/long/path/to/file/file.bin") => FIRST,
            Some("file2.bin") => SECOND,
            _ => return Err(FetchError::NotFound),
        });
        Ok(())
    }

    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, FetchError> {
        self.0.read(buffer)
    }
}

/// What a device goes through.
struct Run {
    slot_index: u32,
    /// What component 00 holds at the start.
    before: &'static [u8],
    update: Result<(), Error>,
    /// What components 00, 01 and 02 then start with.
    after: [&'static [u8]; 3],
    /// The length of what is invoked, in component 00.
    boot: Result<usize, Error>,
}

const DOWNLOAD: Run = Run {
    slot_index: 0,
    before: &[],
    update: Ok(()),
    after: [FIRST, &[], &[]],
    boot: Ok(FIRST.len()),
};

/// An envelope that is none of the examples is only authenticated.
pub fn check(trust: TrustStore<'_>, envelope: &[u8]) -> Result<()> {
    let manifest = trust.with_hash(&Patterned).authenticate(envelope)?;
    let &[a, b, c, d, ..] = manifest.digest();
    let is_severed = !envelope.windows(9).any(|window| window == b"long/path");
    let runs = match u32::from_be_bytes([a, b, c, d]) {
        // 0 only boots.
        0x6658_ea56 => vec![Run { before: FIRST, ..DOWNLOAD }],
        // 2 needs its install sequence to update, and not to boot.
        0x6a51_97ed if is_severed => {
            vec![Run { before: FIRST, update: Err(Error::Severed), ..DOWNLOAD }]
        }
        // 1 and 2 download one image.
        0x1f2e_7acc | 0x6a51_97ed => vec![DOWNLOAD],
        // 3 has an image for each slot.
        0xf6d4_4a62 => vec![
            DOWNLOAD,
            Run { slot_index: 1, after: [SECOND, &[], &[]], boot: Ok(SECOND.len()), ..DOWNLOAD },
        ],
        // 4 stages its image in 02. Its load sequence then wants a copy of another size and digest.
        0x5b5f_6586 => {
            vec![Run { after: [FIRST, &[], FIRST], boot: Err(Error::WrongSize), ..DOWNLOAD }]
        }
        // 5 has two images.
        0x15ce_60f7 => vec![Run { after: [FIRST, SECOND, &[]], ..DOWNLOAD }],
        _ => Vec::new(),
    };

    for run in runs {
        let mut memory = [(); 3].map(|()| vec![0; SECOND.len()]);
        memory[0][..run.before.len()].copy_from_slice(run.before);
        let [a, b, c] = memory.each_mut().map(|bytes| RamSlot(bytes));
        let others = (Component::new(&[&[1]], b), Component::new(&[&[2]], c));
        let storage = &mut (Component::main(a).with_slot_index(run.slot_index), others);

        let foreign = manifest.applies_to(&Identity::named("arm.com", "other"), storage);
        ensure!(foreign == Err(Error::WrongClass), "another class of device got {foreign:?}");
        let update = manifest.update(&DEVICE, storage, &mut Server(Payload::new(&[])));
        ensure!(update == run.update, "the update gave {update:?}");
        let boot = manifest.boot(&DEVICE, storage);
        let invoked = boot.map(|it| (it.component.is(&[&[0]]), it.len as usize));
        ensure!(invoked == run.boot.map(|len| (true, len)), "the boot gave {boot:?}");
        let is_stored = memory.iter().zip(run.after).all(|(held, image)| held.starts_with(image));
        ensure!(is_stored, "the components hold other images");
    }
    Ok(())
}
