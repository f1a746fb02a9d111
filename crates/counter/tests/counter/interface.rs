//! Provisioning, refusals and wear.

use embedded_storage::nor_flash::{ErrorType, NorFlash, ReadNorFlash};
use pqmote_counter::{Counter, Error, SharedFlash};
use pqmote_testkit::{MockFlash, PowerCut, SeededRng};

type Flash = MockFlash<4, 1, 256>;

fn open(flash: &Flash) -> Result<Counter<Flash>, Error<PowerCut>> {
    Counter::open(flash.clone(), flash.range())
}

fn provision(flash: &Flash, value: u64) -> Result<Counter<Flash>, Error<PowerCut>> {
    Counter::provision(flash.clone(), flash.range(), value, [])
}

#[test]
fn provisioning_takes_any_flash_but_a_counters() {
    for bytes in [vec![0xFF; 512], vec![0; 512], SeededRng::new(1).bytes(512)] {
        let flash = Flash::from_bytes(&bytes);
        assert_eq!(open(&flash).err(), Some(Error::NotProvisioned));
        provision(&flash, 9).unwrap();
        assert_eq!(provision(&flash, 0).err(), Some(Error::AlreadyProvisioned));
        assert_eq!(open(&flash).unwrap().value(), 9);
    }
}

#[test]
fn a_range_is_two_or_more_whole_pages_inside_the_flash() {
    for (start, end) in [(0, 0), (0, 256), (512, 0), (4, 516), (0, 516), (512, 1024), (0, !255)] {
        assert_eq!(Counter::<_>::open(Flash::new(3), start..end).err(), Some(Error::BadRange));
    }
}

#[test]
fn it_only_rises_and_reaches_the_last_value() {
    let flash = Flash::new(2);
    let mut counter = provision(&flash, 9).unwrap();
    assert_eq!([0, 9].map(|value| counter.advance(value, [])), [Err(Error::NotForward); 2]);
    counter.advance(u64::MAX, []).unwrap();
    assert_eq!(open(&flash).unwrap().advance(u64::MAX, []), Err(Error::NotForward));
}

#[test]
fn opening_a_whole_counter_writes_nothing() {
    let flash = Flash::new(2);
    provision(&flash, 0).unwrap().advance(1, []).unwrap();
    let before = flash.work();
    open(&flash).unwrap();
    assert_eq!(flash.work(), before);
}

#[test]
fn the_pages_wear_evenly_at_the_documented_rate() {
    assert_eq!(Counter::<MockFlash<4>>::ADVANCES_PER_ERASE, 112);
    assert_eq!(Counter::<MockFlash<4>, 16>::ADVANCES_PER_ERASE, 59);
    assert_eq!(Counter::<MockFlash<8, 1, 2048>, 16>::ADVANCES_PER_ERASE, 27);
    assert_eq!(Counter::<MockFlash<32>, 16>::ADVANCES_PER_ERASE, 41);

    let flash = Flash::new(4);
    let (mut counter, per_erase) =
        (provision(&flash, 0).unwrap(), Counter::<Flash>::ADVANCES_PER_ERASE);
    (1..=u64::from(per_erase) * 40).for_each(|value| counter.advance(value, []).unwrap());
    assert_eq!(flash.erases(), [10; 4]);
    (1000..1020).for_each(|value| open(&flash).unwrap().advance(value, []).unwrap());
    assert_eq!(flash.erases(), [15; 4]);
}

#[test]
fn two_counters_share_a_chip_and_keep_to_their_ranges() {
    let chip = Flash::new(6);
    let flash = SharedFlash::new(chip.clone());
    let mut low = Counter::provision(&flash, 256..768, 0, []).unwrap();
    let mut high = Counter::provision(&flash, 768..1280, 100, [0; 32]).unwrap();
    for step in 1..30 {
        low.advance(step, []).unwrap();
        high.advance(100 + step, [step as u8; 32]).unwrap();
    }
    assert_eq!(Counter::<_>::open(&flash, 256..768).unwrap().value(), 29);
    assert_eq!(Counter::open(&flash, 768..1280).unwrap().payload(), &[29; 32]);
    assert!(chip.bytes()[..256].iter().chain(&chip.bytes()[1280..]).all(|&byte| byte == 0xFF));
}

/// Reports success and changes nothing, as write-protected flash may.
struct Locked(Flash);

impl ErrorType for Locked {
    type Error = PowerCut;
}

impl ReadNorFlash for Locked {
    const READ_SIZE: usize = 1;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), PowerCut> {
        self.0.read(offset, bytes)
    }

    fn capacity(&self) -> usize {
        self.0.capacity()
    }
}

impl NorFlash for Locked {
    const WRITE_SIZE: usize = 4;
    const ERASE_SIZE: usize = 256;

    fn erase(&mut self, _: u32, _: u32) -> Result<(), PowerCut> {
        Ok(())
    }

    fn write(&mut self, _: u32, _: &[u8]) -> Result<(), PowerCut> {
        Ok(())
    }
}

#[test]
fn flash_that_keeps_nothing_is_noticed() {
    let flash = Flash::new(2);
    provision(&flash, 5).unwrap();
    let mut counter = Counter::open(Locked(flash), 0..512).unwrap();
    assert_eq!((counter.advance(6, []), counter.value()), (Err(Error::NotStored), 5));
}
