//! Signing on the device, with an array in RAM for its flash.

use core::cell::RefCell;

use embedded_storage::nor_flash::ReadNorFlash;
use pqmote::hash::Sha256;
use pqmote::lms::{DeviceSigner, FlashIndex, PrivateKey};
use pqmote::sig::{NoRng, Signer};
use pqmote_runtime::array_flash::{ArrayFlash, PAGE};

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

#[cfg(not(feature = "harness"))]
pub fn start() -> ! {
    loop {
        core::hint::black_box(sign as fn(&RefCell<Device<'static>>) -> _);
    }
}

#[cfg(feature = "harness")]
pub fn start() -> ! {
    pqmote_runtime::harness::run_self_measured(measure)
}

#[cfg(feature = "harness")]
fn measure(
    input: &super::inputs::DeviceSigning<'_>,
) -> Result<pqmote_runtime::meter::Cost, &'static str> {
    use pqmote_runtime::meter::{self, Cost};
    use sha2::Digest;

    use super::inputs::{DeviceSigning, Figure};

    let DeviceSigning { figure, uncached_height, batch, record, messages, flash: content, digests } =
        *input;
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
    if figure != Figure::AfterReboot {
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
        count = if figure == Figure::Worst { cost.count.max(count) } else { cost.count + count };
        stack = cost.stack.max(stack);
    }
    Ok(Cost { count, stack: stack + size_of::<Key<'_>>() + ram_len })
}
