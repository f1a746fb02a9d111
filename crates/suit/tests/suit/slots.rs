//! `FlashSlot` on flash that panics at any breach of its contract.

use pqmote_suit::{CHUNK_LEN, FlashSlot, Slot, StorageError};
use pqmote_testkit::{MockFlash, SeededRng};

fn round_trips<const WRITE: usize, const READ: usize, const ERASE: usize>() {
    let flash = MockFlash::<WRITE, READ, ERASE>::from_bytes(&vec![0x5A; 22 * ERASE]);
    let range = ERASE as u32..21 * ERASE as u32;
    let mut slot = FlashSlot::new(flash.clone(), range).unwrap();
    let lens = [1, 255, 256, 257, ERASE + 1, 20 * ERASE, 33];
    // The caller's buffers start at each offset from a word boundary.
    for (len, skew) in lens.into_iter().flat_map(|len| [0, 1, 2, 3].map(|skew| (len, skew))) {
        let (image, erases) = (SeededRng::new(len as u64).bytes(skew + len), flash.erases());
        let image = &image[skew..];
        for (offset, chunk) in (0..).step_by(CHUNK_LEN).zip(image.chunks(CHUNK_LEN)) {
            slot.write(offset, chunk).unwrap();
        }
        let erased = flash.erases().iter().sum::<u32>() - erases.iter().sum::<u32>();
        assert_eq!(erased as usize, len.div_ceil(ERASE));
        for offset in [0, 1, 31, 32].map(|offset| len.min(offset)) {
            let read = &mut vec![0; skew + len - offset][skew..];
            slot.read(offset as u32, read).unwrap();
            assert_eq!(read, &image[offset..]);
        }
    }
    for offset in [slot.capacity(), u32::MAX] {
        assert_eq!(slot.write(offset, &[0]), Err(StorageError::TooLarge));
        assert_eq!(slot.read(offset, &mut [0]), Err(StorageError::TooLarge));
    }
    let bytes = flash.bytes();
    assert!(bytes[..ERASE].iter().chain(&bytes[21 * ERASE..]).all(|byte| *byte == 0x5A));
}

#[test]
fn images_round_trip_with_one_erase_a_page() {
    round_trips::<1, 1, 4096>();
    round_trips::<8, 4, 64>();
    round_trips::<32, 32, 384>();
    round_trips::<4, 1, { 128 << 10 }>();
}

#[test]
fn a_slot_is_whole_pages_within_its_flash() {
    for (from, to) in [(0, 0), (1, 4096), (0, 4095), (4096, 12288), (8192, 4096)] {
        let slot = FlashSlot::new(MockFlash::<4>::new(2), from..to);
        assert_eq!(slot.err(), Some(StorageError::BadRange));
    }
}
