//! One end of a link: it signs with LMS from flash, and verifies its peer, over the UART.
//!
//! The demo parses the lines logged here.

use core::ops::Range;

use embedded_storage::nor_flash::{NorFlash, ReadNorFlash};
use pqmote::Secret;
use pqmote::counter::{Counter, SharedFlash};
use pqmote::hash::Sha256;
use pqmote::link::{Address, Buffers, Config, Counters, Event, Link, message_len};
use pqmote::lms::{
    DeviceSigner, FlashIndex, Height, KEY_RECORD_LEN, Level, Params, PrivateKey, VerifyingKey,
    Width,
};
use pqmote::sig::NoRng;
use pqmote_runtime::harness;
use pqmote_runtime::host::{self, HostFlash, HostRng, RamMeter, Uart};
use semihosting::fs::{self, File};
use semihosting::io::Read;

use super::inputs::Pairing;

const PARAMS: Params = Params::single(Level::new(Height::H10, Width::W4));
const UNCACHED_HEIGHT: u32 = 3;
/// The leaves that one flash write reserves, and so the most that a power cut skips.
const BATCH: u32 = 8;
const SIGNER_RAM_LEN: usize = PARAMS.device_ram_len(UNCACHED_HEIGHT);

const PAYLOAD_LEN: usize = 64;
const MESSAGE_LEN: usize = message_len(PAYLOAD_LEN, PARAMS.signature_len::<Sha256>());

const PAGE: u32 = 4096;
const KEY: u32 = 0;
const INDEX: Range<u32> = PAGE..3 * PAGE;
const SENT: Range<u32> = 3 * PAGE..5 * PAGE;
const RECEIVED: Range<u32> = 5 * PAGE..7 * PAGE;
const TREES: Range<u32> = 7 * PAGE..7 * PAGE + PARAMS.device_flash_len(UNCACHED_HEIGHT, PAGE);

type Flash<'a> = &'a SharedFlash<HostFlash>;

fn or_fail<T>(result: Result<T, impl defmt::Format>, step: &str) -> T {
    result.unwrap_or_else(|why| {
        defmt::println!("{}", why);
        harness::fail(step)
    })
}

#[inline(always)]
pub fn start() -> ! {
    let ram = RamMeter::start();
    let flash = SharedFlash::new(or_fail(HostFlash::open(c"flash.bin"), "opening the flash"));
    let Pairing { local, peer, peer_key } = harness::only_input();
    if peer_key.is_empty() {
        provision(&flash, &ram)
    }
    let address = |bytes: &[u8]| Address(or_fail(bytes.try_into().map_err(drop), "an address"));
    let mut config = Config::new(address(local), address(peer));
    // An emulator on a busy host can stand still for seconds.
    config.retries = 120;
    talk(&flash, config, peer_key, &ram)
}

/// Once in a key's life. A later boot that cannot open the index must never come here.
#[inline(never)]
fn provision(mut flash: Flash<'_>, ram: &RamMeter) -> ! {
    let mut rng = or_fail(HostRng::open(), "opening the generator");
    let key = or_fail(PrivateKey::generate(Sha256, PARAMS, &mut rng), "drawing a key");
    let record = or_fail(key.to_record(0..PARAMS.capacity()), "encoding the key");
    or_fail(flash.write(KEY, record.expose()), "storing the key");
    or_fail(FlashIndex::provision(flash, INDEX, &key, 0..PARAMS.capacity()), "making the index");
    for pages in [SENT, RECEIVED] {
        or_fail(Counter::provision(flash, pages, 0, []), "making a counter");
    }

    let mut signer_ram = [0; SIGNER_RAM_LEN];
    let mut signer = load_signer(flash, &mut signer_ram);
    // A watchdog would be fed between the steps.
    while !or_fail(signer.prepare(16), "building the tree").is_complete() {}
    let public = or_fail(signer.public_key(), "reading the root");
    defmt::println!("ram {=usize}", ram.peak());
    defmt::println!("key {=[u8]}", public.as_bytes());
    harness::succeed()
}

fn load_signer<'a>(mut flash: Flash<'a>, ram: &'a mut [u8]) -> DeviceSigner<'a, Sha256, Flash<'a>> {
    let mut record = Secret::<KEY_RECORD_LEN>::zeroed();
    or_fail(flash.read(KEY, record.expose_mut()), "reading the key");
    let (key, _) = or_fail(PrivateKey::from_record(Sha256, record.expose()), "loading the key");
    let index = or_fail(FlashIndex::open(flash, INDEX, &key, BATCH), "opening the index");
    or_fail(DeviceSigner::new(key, index, TREES, UNCACHED_HEIGHT, ram), "opening the tree")
}

#[inline(never)]
fn talk(flash: Flash<'_>, config: Config, peer_key: &[u8], ram: &RamMeter) -> ! {
    let mut signer_ram = [0; SIGNER_RAM_LEN];
    let mut signer = load_signer(flash, &mut signer_ram);
    let peer_key = or_fail(VerifyingKey::hss(Sha256, peer_key), "reading the peer's key");
    let open = |pages| or_fail(Counter::open(flash, pages), "opening a counter");
    let counters = Counters { sent: open(SENT), received: open(RECEIVED) };
    let mut buffers = Buffers::<MESSAGE_LEN, MESSAGE_LEN>::new();
    let mut link = or_fail(Link::new(config, &peer_key, counters, &mut buffers), "the settings");
    let mut uart = Uart::enable();
    defmt::println!("up");

    loop {
        if !link.is_sending()
            && let Some(reading) = read_sensor(&mut [0; PAYLOAD_LEN])
        {
            let counter = or_fail(link.send(&mut signer, &mut NoRng, reading), "signing");
            defmt::println!("ram {=usize}", ram.peak());
            defmt::println!("signed {=u64}", counter);
        }
        match or_fail(link.poll(&mut uart, host::now_ms() as u32), "running the link") {
            Some(event) => report(event, ram),
            None => uart.wait(),
        }
    }
}

/// A file that xtask leaves stands in for a sensor.
fn read_sensor(buffer: &mut [u8]) -> Option<&[u8]> {
    let len = File::open(c"sensor.txt").ok()?.read(buffer).ok()?;
    fs::remove_file(c"sensor.txt").ok()?;
    buffer.get(..len)
}

fn report(event: Event<'_>, ram: &RamMeter) {
    defmt::println!("ram {=usize}", ram.peak());
    match event {
        Event::Received { counter, payload, .. } => {
            let text = str::from_utf8(payload).unwrap_or("(not text)");
            defmt::println!("accepted {=u64}: {=str}", counter, text);
        }
        Event::Refused(why) => defmt::println!("refused: {}", why),
        Event::Sent { counter, outcome, .. } => {
            defmt::println!("sent {=u64}: {}", counter, outcome)
        }
        _ => {}
    }
}
