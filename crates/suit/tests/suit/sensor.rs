//! A device with a layout, a blocking boot loader, and an application whose flash is async only.

use pqmote_suit::{
    BootState, Error, FlashSlot, Installed, Layout, SharedFlash, Updater, asynch, factory,
};
use pqmote_testkit::suit::Manifest;
use pqmote_testkit::{AsyncFlash, MockFlash, SeededRng, block_on};

use crate::board::Release;
use crate::support::{DEVICE, TRUST};

pub type Flash = MockFlash<8, 4, 512>;
pub type Driver = AsyncFlash<8, 4, 512>;
pub type Application<'a> = asynch::Updater<'a, Driver>;

pub const LAYOUT: Layout = pqmote_suit::layout!("sensor.x");

/// An image of four strides and a bit.
pub fn release(number: u64) -> Release {
    let image = SeededRng::new(number).bytes(4500);
    Release(Manifest::for_image(number, &image).sealed(), image)
}

pub struct Sensor(pub Flash);

impl Sensor {
    /// As the factory leaves it, with release 1.
    pub fn new() -> Self {
        let (mut bytes, first) = (vec![0xFF; 18 << 10], release(1));
        let manifest = TRUST.authenticate(&first.0).unwrap();
        let (mut state, mut envelope) = (vec![0xFF; 512], Vec::new());
        factory::state(&LAYOUT, (&manifest, 0), &mut |at, part| {
            state[at as usize..][..part.len()].copy_from_slice(part)
        })
        .unwrap();
        factory::envelope(&manifest, &mut |part| envelope.extend(part));
        let starts =
            [LAYOUT.state.start, LAYOUT.envelopes[0].start, LAYOUT.images.unwrap()[0].start];
        for (at, part) in starts.into_iter().zip([state, envelope, first.1]) {
            bytes[at as usize..][..part.len()].copy_from_slice(&part);
        }
        Self(Flash::from_bytes(&bytes).with_ecc())
    }

    pub fn fork(&self) -> Self {
        Self(self.0.fork())
    }

    pub fn blocking<T>(
        &self,
        act: impl FnOnce(
            &mut Updater<&SharedFlash<Flash>, pqmote_suit::FlashBanks<&SharedFlash<Flash>>>,
        ) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let flash = &SharedFlash::new(self.0.clone());
        let state = &mut BootState::open(flash, LAYOUT.state)?;
        act(&mut Updater::from_layout(&TRUST, &DEVICE, state, flash, &LAYOUT)?)
    }

    /// The release that starts.
    pub fn boot(&self) -> Result<u64, Error> {
        let (run, buffer) = (LAYOUT.run.unwrap(), &mut [0; 512]);
        let slot = &mut FlashSlot::new(self.0.clone(), run.clone())?;
        let number =
            self.blocking(|updater| Ok(updater.boot_into(buffer, slot)?.sequence_number))?;
        assert!(self.0.bytes()[run.start as usize..].starts_with(&release(number).1));
        Ok(number)
    }

    /// Runs the application from a reset.
    pub fn app<T>(
        &self,
        act: impl FnOnce(&mut Application) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let flash = AsyncFlash(self.0.clone());
        let state = &mut block_on(asynch::BootState::open(flash.clone(), LAYOUT.state))?;
        act(&mut asynch::Updater::from_layout(&TRUST, &DEVICE, state, flash, &LAYOUT)?)
    }

    /// Returns the offset that it resumed from, too.
    pub fn download(&self, release: &Release) -> Result<(u32, Installed), Error> {
        self.app(|updater| block_on(download(updater, release)))
    }
}

pub async fn download(
    updater: &mut Application<'_>,
    Release(envelope, image): &Release,
) -> Result<(u32, Installed), Error> {
    let buffer = &mut [0; 512];
    let mut download = updater.begin(envelope, buffer).await?;
    let resumed_at = download.request().map_or(0, |request| request.offset);
    while let Some(request) = download.request() {
        let rest = &image[request.offset as usize..];
        download.write(request.offset, &rest[..rest.len().min(333)]).await?;
    }
    Ok((resumed_at, download.finish().await?))
}
