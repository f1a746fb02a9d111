//! A device with everything in one strict flash. Each method starts from a reset.

use std::ops::Range;

use pqmote_suit::{
    Bank, BootState, Component, Error, FlashSlot, Installed, MappedSlot, Payload, Stage, Storage,
    TrustStore, Updater,
};
use pqmote_testkit::MockFlash;
use pqmote_testkit::suit::Manifest;

use crate::support::{DEVICE, TRUST, image};

pub const PAGE: u32 = 320;
pub type Flash = MockFlash<8, 4, { PAGE as usize }>;

const fn pages(first: u32, count: u32) -> Range<u32> {
    first * PAGE..(first + count) * PAGE
}

pub const STATE: Range<u32> = pages(0, 2);
pub const ENVELOPES: [Range<u32>; 2] = [pages(2, 2), pages(4, 2)];
pub const IMAGES: [Range<u32>; 2] = [pages(6, 2), pages(8, 2)];
pub const RUN: Range<u32> = pages(10, 2);

/// A version's envelope and image.
pub struct Release(pub Vec<u8>, pub Vec<u8>);

impl Release {
    pub fn new(number: u64) -> Self {
        Self(Manifest::for_image(number, &image(number)).sealed(), image(number))
    }
}

pub struct Board {
    pub flash: Flash,
    /// Whether images are copied to [`RUN`].
    pub copies: bool,
}

impl Board {
    pub fn new(floor: u64) -> Self {
        Self::on(Flash::new(12), floor)
    }

    pub fn on(flash: Flash, floor: u64) -> Self {
        BootState::provision(flash.clone(), STATE, floor).unwrap();
        Self { flash, copies: false }
    }

    /// With version 1 confirmed.
    pub fn in_the_field(copies: bool) -> Self {
        let board = Self { copies, ..Self::new(0) };
        board.upgrade(&Release::new(1)).unwrap();
        board
    }

    pub fn fork(&self) -> Self {
        Self { flash: self.flash.fork(), ..*self }
    }

    pub fn slot(&self, range: Range<u32>) -> FlashSlot<Flash> {
        FlashSlot::new(self.flash.clone(), range).unwrap()
    }

    pub fn state(&self) -> Result<BootState<Flash>, Error> {
        BootState::open(self.flash.clone(), STATE)
    }

    pub fn status(&self) -> (u64, Stage) {
        self.state().map(|state| (state.floor(), state.stage())).unwrap()
    }

    pub fn with<T>(
        &self,
        act: impl FnOnce(Updater<Flash>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.trusting(&TRUST, act)
    }

    pub fn trusting<T>(
        &self,
        trust: &TrustStore,
        act: impl FnOnce(Updater<Flash>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.updater(trust, &mut Component::new(&[], MappedSlot(&[])), act)
    }

    pub fn with_unbanked<T>(
        &self,
        unbanked: &mut dyn Storage,
        act: impl FnOnce(Updater<Flash>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.updater(&TRUST, unbanked, act)
    }

    fn updater<T>(
        &self,
        trust: &TrustStore,
        unbanked: &mut dyn Storage,
        act: impl FnOnce(Updater<Flash>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let [a, b] = &mut ENVELOPES.map(|range| self.slot(range));
        let [c, d] = &mut IMAGES.map(|range| Component::main(self.slot(range)));
        let banks = [Bank::new(a, c), Bank::new(b, d)];
        act(Updater::new(trust, &DEVICE, &mut self.state()?, banks).with_unbanked(unbanked))
    }

    pub fn install(&self, release: &Release) -> Result<Installed, Error> {
        self.with(|mut updater| {
            updater.install(&release.0, &mut Payload::new(&release.1), &mut [0; 512])
        })
    }

    /// The version that starts. Its bytes are compared with what the processor would jump to.
    pub fn boot(&self) -> Result<u64, Error> {
        self.with(|mut updater| {
            let buffer = &mut [0; 512];
            let boot = match self.copies {
                true => updater.boot_into(buffer, &mut self.slot(RUN))?,
                false => updater.boot(buffer)?,
            };
            let start = if self.copies { RUN.start } else { IMAGES[boot.bank].start } as usize;
            let running = &self.flash.bytes()[start..][..boot.invocation.len as usize];
            assert_eq!(running, image(boot.sequence_number));
            assert_eq!(boot.is_on_trial, updater.state().stage() == Stage::Trial);
            Ok(boot.sequence_number)
        })
    }

    pub fn confirm(&self) -> Result<(), Error> {
        self.state()?.confirm()
    }

    pub fn allow_retry(&self) {
        self.state().unwrap().allow_retry().unwrap();
    }

    /// Installs, boots and confirms.
    pub fn upgrade(&self, release: &Release) -> Result<u64, Error> {
        self.install(release)?;
        let version = self.boot()?;
        self.confirm().map(|()| version)
    }

    /// Flips a bit at an offset into `range`.
    pub fn damage(&self, range: &Range<u32>, offset: u32) {
        self.flash.flip((range.start + offset) as usize * 8);
    }
}
