//! Any content of a device's flash, written from `docs/formats.md` as an attacker could.

use anyhow::{Context, Result};
use pqmote::counter::Counter;
use pqmote_testkit::suit::{CLASS, Envelope, Manifest};
use pqmote_testkit::{MockFlash, SeededRng};

use super::inputs::{FLASH_LEN, LAYOUT};
use super::keys::Key;

/// Fills the unused flash and some inputs, as an attacker would. Four such bytes are an address in that
/// very filling, so a jump there shows that the attacker has chosen where it goes.
pub const LURE: u8 = 0x61;
const _: () = assert!(u32::from_le_bytes([LURE; 4]) - LAYOUT.flash_base < FLASH_LEN as u32);

type Flash = MockFlash<4, 1, 4096>;
type Payload = [u8; 48];

const PENDING: u8 = 1;
const TRIAL: u8 = 2;
const SECOND_IS_CANDIDATE: u8 = 1 << 2;
const FIRST_IS_KEPT: u8 = 1 << 4;

#[derive(Clone)]
pub struct Release {
    pub number: u64,
    pub generation: u8,
    pub image: Vec<u8>,
    pub envelope: Envelope,
    /// What its header claims, in place of the truth.
    pub stated_len: Option<u32>,
}

impl Release {
    pub fn new(number: u64, len: usize) -> Self {
        Self::for_class(number, len, &CLASS)
    }

    /// Its manifest with `old` changed in its first byte. It is unsigned.
    pub fn without(self, old: &[u8]) -> Result<Self> {
        let mut manifest = self.envelope.manifest.clone();
        let at = manifest.windows(old.len()).position(|it| it == old).context("it is not there")?;
        manifest[at] ^= 1;
        Ok(Self { envelope: Envelope::of(&manifest), ..self })
    }

    /// On Arm it starts after its vector table, and on RISC-V at its first byte.
    pub fn for_class(number: u64, len: usize, class: &[u8]) -> Self {
        let mut image = SeededRng::new(number).bytes(len);
        let entry = LAYOUT.flash_base + LAYOUT.run.map_or(0, |run| run.start) + 9;
        image[4..8].copy_from_slice(&entry.to_le_bytes());
        let envelope =
            Envelope::of(&Manifest::as_created(number, class, &[(&image, &[])]).encode());
        Self { number, generation: 0, image, envelope, stated_len: None }
    }

    pub fn signed_by(self, key: &mut Key, generation: u8) -> Self {
        let (cose, public) = (key.cose(), key.public.clone());
        self.signed_as((cose, &public), generation, |message| key.sign(message))
    }

    /// Under the algorithm and the id of a key, whatever `sign` does.
    pub fn signed_as(
        self,
        (cose, public): (i32, &[u8]),
        generation: u8,
        sign: impl FnOnce(&[u8]) -> Vec<u8>,
    ) -> Self {
        Self { generation, envelope: self.envelope.signed(cose.into(), public, sign), ..self }
    }

    fn mark(&self) -> Vec<u8> {
        [&self.number.to_le_bytes(), &self.envelope.digest[4..19]].concat()
    }

    fn stored(&self) -> Vec<u8> {
        let (version, envelope) = (1_u32.to_le_bytes(), self.envelope.encode());
        let checksum =
            crc::Crc::<u32>::new(&crc::CRC_32_ISCSI).checksum(&[&version, &envelope[..]].concat());
        let len = self.stated_len.unwrap_or(envelope.len() as u32).to_le_bytes();
        [b"PQSU", &version, &len, &checksum.to_le_bytes(), &envelope[..]].concat()
    }
}

fn record(flags: u8, floor: &Release, candidate: &Release) -> Result<Payload> {
    let version = if floor.generation == 0 { 1 } else { floor.generation << 4 | 2 };
    let start = vec![version, flags | FIRST_IS_KEPT | candidate.generation << 5];
    Ok([start, floor.mark(), candidate.mark()].concat()[..].try_into()?)
}

#[derive(Clone, Default)]
pub struct Device {
    confirmed: Option<Release>,
    pending: Option<Release>,
    pub is_on_trial: bool,
    /// Whether the power failed just before the seal of the newest record.
    pub is_torn: bool,
    banks: [Option<Release>; 2],
    running: Vec<u8>,
}

impl Device {
    /// In the first bank, and as the floor.
    pub fn confirmed(self, release: &Release) -> Self {
        Self { confirmed: Some(release.clone()), ..self.holding(0, release) }
    }

    /// In the second bank, and as the candidate.
    pub fn pending(self, release: &Release) -> Self {
        Self { pending: Some(release.clone()), ..self.holding(1, release) }
    }

    pub fn holding(mut self, bank: usize, release: &Release) -> Self {
        self.banks[bank] = Some(release.clone());
        self
    }

    pub fn running(self, release: &Release) -> Self {
        Self { running: release.image.clone(), ..self }
    }

    pub fn flash(&self) -> Result<Vec<u8>> {
        let mut flash = self.state()?;
        flash.resize(FLASH_LEN, LURE);
        let mut put =
            |at: u32, bytes: &[u8]| flash[at as usize..][..bytes.len()].copy_from_slice(bytes);
        let (run, images) = LAYOUT.run.zip(LAYOUT.images).context("the layout has both")?;
        put(run.start, &self.running);
        for ((release, image), envelope) in self.banks.iter().zip(images).zip(LAYOUT.envelopes) {
            if let Some(release) = release {
                put(image.start, &release.image);
                put(envelope.start, &release.stored());
            }
        }
        Ok(flash)
    }

    /// The floor rose in the last run, so the other page still has a lower one to fall back to.
    fn state(&self) -> Result<Vec<u8>> {
        let (confirmed, first) = (self.confirmed.as_ref().context("no floor")?, Release::new(0, 8));
        let flash = Flash::new(LAYOUT.state.len() / 4096);
        let mut counter = Counter::provision(
            flash.clone(),
            LAYOUT.state,
            0,
            record(PENDING, &first, confirmed)?,
        )?;
        counter.advance(1, record(TRIAL, &first, confirmed)?)?;
        let mut counter = Counter::open(flash.clone(), LAYOUT.state)?;
        counter.advance(2, record(0, confirmed, confirmed)?)?;
        if let Some(pending) = &self.pending {
            let stage = if self.is_on_trial { TRIAL } else { PENDING };
            counter.advance(3, record(stage | SECOND_IS_CANDIDATE, confirmed, pending)?)?;
        }
        let mut state = flash.bytes();
        if self.is_torn {
            let page = &mut state
                [Counter::<_, 48>::peek(flash, LAYOUT.state)?.page.start as usize..][..4096];
            let seal = page.as_chunks_mut().0.iter_mut().rfind(|word| *word == b"SEAL");
            *seal.context("the page has no seal")? = [0xFF; 4];
        }
        Ok(state)
    }
}

/// What a boot state says.
#[derive(Clone, Copy)]
pub struct Floor(Payload);

impl Floor {
    /// `None` if it cannot be read, in which case nothing boots.
    pub fn of(flash: &[u8]) -> Option<Self> {
        let state = Flash::from_bytes(&flash[..LAYOUT.state.end as usize]);
        Counter::peek(state, LAYOUT.state).ok().map(|it| Self(it.payload))
    }

    /// Whether it is still that of `before`, and no lower after an image that `has_started` confirms itself.
    pub fn holds(&self, before: &Self, has_started: bool) -> bool {
        let ((now, before), number) = ((&self.0, &before.0), |bytes: &[u8]| {
            bytes.first_chunk().copied().map(u64::from_le_bytes)
        });
        let may_confirm = has_started && now[1] & 3 == TRIAL;
        let would_fall = (now[1] >> 5, number(&now[25..])) < (before[0] >> 4, number(&before[2..]));
        now[0] == before[0] && now[2..25] == before[2..25] && !(may_confirm && would_fall)
    }
}
