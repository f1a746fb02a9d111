//! Signing on a device, on the strict mock flash. The signer with its cache in RAM is the reference.

mod asynch;
mod faults;
mod index;
mod real_flash;
mod record;
mod repair;
mod trees;
mod work;

use std::ops::Range;

use pqmote_core::hash::{Hash, Sha256};
use pqmote_lms::{DeviceError, DeviceSigner, FlashIndex, Params, SignError};
use pqmote_sig::{NoRng, Signer};
use pqmote_testkit::lms::TestKey;
use pqmote_testkit::{MockFlash, PowerCut};

use crate::support::MESSAGE;

/// Eight nodes a page.
const PAGE: u32 = 512;
const INDEX: Range<u32> = 0..2 * PAGE;

type Flash = MockFlash<8, 4, { PAGE as usize }>;
type Failure = SignError<DeviceError<PowerCut>>;

/// A provisioned device with key number 0.
struct Device {
    flash: Flash,
    params: Params,
    uncached_height: u32,
    batch: u32,
}

impl Device {
    fn new(params: Params, uncached_height: u32, batch: u32, indices: Range<u64>) -> Self {
        let flash =
            Flash::new(2 + (params.device_flash_len(uncached_height, PAGE) / PAGE) as usize);
        let device = Self { flash, params, uncached_height, batch };
        let key = device.reference().private_with(Sha256);
        FlashIndex::provision(device.flash.clone(), INDEX, &key, indices).unwrap();
        device
    }

    fn fork(&self) -> Self {
        Self { flash: self.flash.fork(), ..*self }
    }

    fn reference(&self) -> TestKey<Sha256> {
        TestKey::new(Sha256, self.params, 0)
    }

    fn trees(&self) -> Range<u32> {
        INDEX.end..self.flash.range().end
    }

    /// Runs `program` from a reset, with junk in RAM.
    fn boot<H: Hash, T>(
        &self,
        hash: H,
        program: impl FnOnce(&mut DeviceSigner<'_, H, Flash>) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let mut ram = vec![0xA5; self.params.device_ram_len(self.uncached_height)];
        let key = self.reference().private_with(hash);
        let signer =
            FlashIndex::open(self.flash.clone(), INDEX, &key, self.batch).and_then(|index| {
                DeviceSigner::new(key, index, self.trees(), self.uncached_height, &mut ram)
            });
        program(&mut signer.map_err(SignError::Store)?)
    }

    fn prepared(self) -> Self {
        assert!(self.boot(Sha256, |signer| signer.prepare(u32::MAX)).unwrap().is_complete());
        self
    }
}

fn sign<H: Hash>(signer: &mut DeviceSigner<'_, H, Flash>) -> Result<Vec<u8>, Failure> {
    let mut out = vec![0; signer.max_signature_len()];
    let signed = signer.sign(MESSAGE, &mut NoRng, &mut out).map(<[u8]>::to_vec);
    assert!(signed.is_ok() || out.iter().all(|&byte| byte == 0));
    signed
}

/// The leaves that the next signature waits for.
fn missing<H: Hash>(signer: &mut DeviceSigner<'_, H, Flash>) -> Result<u32, Failure> {
    signer.prepare(0).map(|progress| progress.total - progress.done)
}
