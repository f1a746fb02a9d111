//! Benchmark: LMS signing on the device, with an array in RAM for its flash.
//!
//! A sample is a key record, messages of 32 bytes, the SHA-256 of each one's signature, the content
//! of the flash, and three bytes: the figure, the uncached height and the batch. The figures are
//! 0 for the total and 1 for the worst, both after `prepare`, and 2 for the total from a reset.

#![no_std]
#![no_main]

use core::cell::RefCell;

use embedded_storage::nor_flash::ReadNorFlash;
use pqmote::hash::Sha256;
use pqmote::lms::{DeviceSigner, FlashIndex, PrivateKey};
use pqmote::sig::{NoRng, Signer};
use pqmote_firmware::arch::entry;
use pqmote_firmware::array_flash::{ArrayFlash, PAGE};

type Key<'a> = DeviceSigner<'a, Sha256, ArrayFlash<'a>>;

struct Device<'a> {
    record: &'a [u8],
    uncached_height: u32,
    batch: u32,
    /// The flash and the RAM buffer, until the signer takes them.
    memory: Option<(ArrayFlash<'a>, &'a mut [u8])>,
    signer: Option<Key<'a>>,
    message: &'a [u8],
    out: &'a mut [u8],
}

impl Device<'_> {
    #[inline(never)]
    fn boot(&mut self) -> Option<()> {
        let (flash, ram) = self.memory.take()?;
        let (key, _) = PrivateKey::from_record(Sha256, self.record.try_into().ok()?).ok()?;
        let trees = 2 * PAGE..flash.capacity() as u32;
        let index = FlashIndex::open(flash, 0..trees.start, &key, self.batch).ok()?;
        self.signer = Some(DeviceSigner::new(key, index, trees, self.uncached_height, ram).ok()?);
        Some(())
    }
}

/// Boots if need be, and signs. Returns the signature's length.
fn sign(device: &RefCell<Device<'_>>) -> Option<usize> {
    let device = &mut *device.try_borrow_mut().ok()?;
    if device.signer.is_none() {
        device.boot()?;
    }
    Some(device.signer.as_mut()?.sign(device.message, &mut NoRng, device.out).ok()?.len())
}

#[cfg(feature = "footprint")]
#[entry]
fn main() -> ! {
    loop {
        core::hint::black_box(sign as fn(&RefCell<Device<'static>>) -> _);
    }
}

#[cfg(not(feature = "footprint"))]
#[entry]
fn main() -> ! {
    pqmote_firmware::harness::run_self_measured(measure)
}

#[cfg(not(feature = "footprint"))]
fn measure(
    &[record, messages, digests, content, settings]: &[&[u8]; 5],
) -> Result<pqmote_firmware::meter::Cost, &'static str> {
    use pqmote_firmware::meter::{self, Cost};
    use sha2::Digest;

    let &[figure, uncached_height, batch] = settings else { return Err("bad settings") };
    let (uncached_height, batch) = (uncached_height.into(), batch.into());
    let key =
        record.try_into().ok().and_then(|record| PrivateKey::from_record(Sha256, record).ok());
    let ram_len = key.ok_or("bad record")?.0.params().device_ram_len(uncached_height);

    let (mut flash, mut ram, mut out) = ([0; 10 * PAGE as usize], [0; 1024], [0; 5000]);
    let flash = flash.get_mut(..content.len()).ok_or("too much flash")?;
    flash.copy_from_slice(content);
    let (memory, out) = (Some((ArrayFlash(flash), &mut ram[..])), &mut out);
    let mut device = RefCell::new(Device {
        record,
        uncached_height,
        batch,
        memory,
        signer: None,
        message: &[],
        out,
    });
    if figure < 2 {
        device.get_mut().boot();
        let signer = device.get_mut().signer.as_mut().ok_or("cannot boot")?;
        signer.prepare(u32::MAX).map_err(|_| "cannot prepare")?;
    }

    let (mut count, mut stack) = (0, 0);
    for (message, digest) in messages.chunks(32).zip(digests.chunks(32)) {
        device.get_mut().message = message;
        let (len, cost) = meter::measure(sign, &device);
        if sha2::Sha256::digest(&device.get_mut().out[..len.ok_or("cannot sign")?])[..] != *digest {
            return Err("not the host's signature");
        }
        count = if figure == 1 { cost.count.max(count) } else { cost.count + count };
        stack = cost.stack.max(stack);
    }
    Ok(Cost { count, stack: stack + size_of::<Key<'_>>() + ram_len })
}
