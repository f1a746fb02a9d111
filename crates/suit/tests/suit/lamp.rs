//! A device with a `Bootloader`, two generations of keys, and a key to decrypt with. Each method starts
//! from a reset. The fuzz target uses it too.

use pqmote_mlkem::{MlKem768, SeedKey};
use pqmote_suit::*;
use pqmote_testkit::suit::{CLASS, Envelope, Manifest, ToyKey, VENDOR};
use pqmote_testkit::{MockFlash, SeededRng};

pub type Flash = MockFlash<8, 4, 512>;
pub const ENVELOPE_LEN: usize = 2000;
pub const SEED: [u8; 64] = [7; 64];
/// The key of each generation.
pub const SIGNERS: [ToyKey; 2] = [ToyKey::FIRST, ToyKey(*b"next")];

const fn trusted(generation: u8) -> TrustedKey<'static> {
    let key = &SIGNERS[generation as usize];
    TrustedKey::from_verifier(Algorithm::MlDsa44, &key.0, key).in_generation(generation)
}

pub const TRUST: TrustStore = TrustStore::new(&[trusted(0), trusted(1)], Policy::ANY);
pub const DEVICE: Identity = Identity::new(VENDOR, CLASS);
pub const LAYOUT: Layout = layout!("lamp.x");

/// The one release whose download is long enough to resume.
pub const LONG: u64 = 99;

/// It ends within a word.
pub fn image(number: u64) -> Vec<u8> {
    SeededRng::new(number).bytes(if number == LONG { 1531 } else { 531 })
}

#[derive(Clone)]
pub struct Release {
    pub envelope: Envelope,
    pub payload: Vec<u8>,
}

impl Release {
    pub fn new(generation: usize, number: u64) -> Self {
        Self::of(
            generation,
            &Manifest::as_created(number, &CLASS, &[(&image(number), &[])]),
            image(number),
        )
    }

    pub fn of(generation: usize, manifest: &Manifest, payload: Vec<u8>) -> Self {
        Self { envelope: Envelope::of(&manifest.encode()).signed_by(&SIGNERS[generation]), payload }
    }

    /// To the ML-KEM-768 key with this seed.
    pub fn encrypted(generation: usize, number: u64, seed: &[u8; 64]) -> Self {
        let (rng, key) = (&mut SeededRng::new(!number), SeedKey::<MlKem768>::from_seed(seed));
        let (content, mut payload, mut info) =
            (rng.bytes(48).try_into().unwrap(), image(number), [0; 2000]);
        encryption::apply(&content, 0, &mut payload);
        let mut rest = &mut info[..];
        encryption::write_info(&content, &[key.public_key().as_bytes()], rng, &mut rest).unwrap();
        let len = 2000 - rest.len();
        Self::of(
            generation,
            &Manifest::as_created(number, &CLASS, &[(&image(number), &info[..len])]),
            payload,
        )
    }
}

pub struct Lamp {
    pub flash: Flash,
    pub bootloader: Bootloader<'static, ENVELOPE_LEN>,
}

impl Lamp {
    /// With release 1 of generation 0 confirmed. It `copies` images to `RUN`, or runs them in their banks.
    pub fn new(copies: bool) -> Self {
        let mut layout = LAYOUT;
        layout.run.take_if(|_| !copies);
        let bootloader = Bootloader::new(TRUST, DEVICE, layout)
            .with_decryption(DecryptionKey::ml_kem_768(&SEED));
        let lamp = Self { flash: Flash::new(19), bootloader };
        BootState::provision(lamp.flash.clone(), LAYOUT.state, 0).unwrap();
        assert_eq!(lamp.upgrade(&Release::new(0, 1)), Ok(1));
        lamp
    }

    pub fn fork(&self) -> Self {
        Self { flash: self.flash.fork(), bootloader: self.bootloader.clone() }
    }

    pub fn state(&self) -> Result<BootState<Flash>, Error> {
        BootState::open(self.flash.clone(), LAYOUT.state)
    }

    /// The generation and the sequence number.
    pub fn floor(&self) -> (u8, u64) {
        self.state().map(|state| (state.generation(), state.floor())).unwrap()
    }

    pub fn app<T>(
        &self,
        act: impl FnOnce(&mut Updater<Flash, FlashBanks<Flash>>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        act(&mut Updater::for_bootloader(&self.bootloader, &mut self.state()?, self.flash.clone())?)
    }

    pub fn install(&self, release: &Release) -> Result<Installed, Error> {
        self.install_bytes(&release.envelope.encode(), &release.payload)
    }

    pub fn install_bytes(&self, envelope: &[u8], payload: &[u8]) -> Result<Installed, Error> {
        self.app(|updater| updater.install(envelope, &mut Payload::new(payload), &mut [0; 4096]))
    }

    /// The release that starts. Its bytes are compared with what the processor would jump to.
    pub fn boot(&self) -> Result<u64, Error> {
        let verified = self.bootloader.boot(self.flash.clone(), || {})?;
        assert!(
            self.flash.bytes()[verified.address() as usize..]
                .starts_with(&image(verified.sequence_number))
        );
        Ok(verified.sequence_number)
    }

    /// The same boot by the general processor. Returns the bank and the release.
    pub fn boot_in_general(&self) -> Result<(usize, u64), Error> {
        self.app(|updater| {
            let buffer = &mut [0; ENVELOPE_LEN];
            let boot = match self.bootloader.layout().run.clone() {
                Some(run) => {
                    updater.boot_into(buffer, &mut FlashSlot::new(self.flash.clone(), run)?)
                }
                None => updater.boot(buffer),
            };
            boot.map(|boot| (boot.bank, boot.sequence_number))
        })
    }

    /// Installs, boots and confirms.
    pub fn upgrade(&self, release: &Release) -> Result<u64, Error> {
        self.install(release)?;
        let number = self.boot()?;
        self.state()?.confirm().map(|()| number)
    }
}
