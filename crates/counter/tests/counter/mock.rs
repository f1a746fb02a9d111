//! The other tests are worth only as much as the mock is strict.

use embedded_storage::nor_flash::{NorFlash, ReadNorFlash};
use pqmote_core::bytes::Aligned;
use pqmote_testkit::{MockFlash, PowerCut, Tear};

type Flash = MockFlash<4, 2, 64>;

#[test]
#[should_panic = "not freshly erased"]
fn a_torn_write_that_reads_as_blank_cannot_be_written_again() {
    let mut flash = Flash::new(1);
    flash.cut_after(0, Tear::Untouched);
    _ = flash.write(0, &[0; 8]);
    assert!(flash.power_on() && flash.bytes() == [0xFF; 64]);
    _ = flash.write(4, &[0; 4]);
}

#[test]
#[should_panic = "not freshly erased"]
fn a_torn_erase_that_reads_as_blank_cannot_be_written() {
    let mut flash = Flash::from_bytes(&[0; 64]);
    flash.cut_after(63, Tear::Complete);
    _ = flash.erase(0, 64);
    assert!(flash.power_on() && flash.bytes() == [0xFF; 64]);
    _ = flash.write(0, &[0; 4]);
}

#[test]
#[should_panic = "NotAligned"]
fn an_unaligned_read_is_refused() {
    _ = Flash::new(1).read(1, &mut [0; 2]);
}

#[test]
fn a_cut_falls_on_its_byte_and_lasts() {
    let mut flash = Flash::new(1);
    flash.cut_after(6, Tear::Prefix);
    assert_eq!(
        [0, 4, 8].map(|at| flash.write(at, &[0; 4])),
        [Ok(()), Err(PowerCut), Err(PowerCut)]
    );
    assert_eq!(flash.bytes()[4..12], [0, 0, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF]);
}

#[test]
#[should_panic = "not word-aligned"]
fn flash_that_reads_words_refuses_an_unaligned_buffer() {
    _ = MockFlash::<4, 4, 64>::new(1).read(0, &mut Aligned([0; 8]).0[1..5]);
}
