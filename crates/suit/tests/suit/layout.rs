//! Layout files.

use pqmote_suit::Layout;
use pqmote_testkit::seeded;
use proptest::prelude::*;

use crate::sensor::LAYOUT;

const TEXT: &str = include_str!("sensor.x");

#[test]
fn ranges_are_offsets_from_the_base_of_their_flash() {
    assert_eq!((LAYOUT.state, LAYOUT.run), (0..0x400, Some(0x3400..0x4800)));
    let external = TEXT
        .replace("_0 : ORIGIN = 0x08", "_0 : ORIGIN = 0x90")
        .replace("_1 : ORIGIN = 0x08", "_1 : ORIGIN = 0x90");
    let layout = Layout::parse(&(external + "BANK_BASE = 0x90000000;")).unwrap();
    assert_eq!((layout.images, layout.bank_base), (LAYOUT.images, 0x9000_0000));
}

#[test]
fn it_reads_a_script_as_people_write_one() {
    for (from, to) in [
        ("\n", "\r\n"),
        ("FLASH_BASE", "\u{FEFF}/* RUN : ORIGIN = 1, LENGTH = 1 */ FLASH_BASE"),
        (" = ", "="),
        ("WRITE_SIZE", "# BANK_BASE = 4K;\n\"WRITE_SIZE\""),
        ("ORIGIN", "org"),
        ("LENGTH = 5K", "l = 0x1800 - 2k + 1024"),
        ("}", "RAM (!x) : ORIGIN = ORIGIN(RUN) * 4, LENGTH = 64K }\nREGION_ALIAS(\"FLASH\", RUN);"),
        ("RUN", "ACTIVE"),
    ] {
        assert_eq!(Layout::parse(&TEXT.replace(from, to)), Ok(LAYOUT), "{to}");
    }
}

#[test]
fn each_mistake_is_named() {
    for (from, to, message) in [
        ("FLASH_BASE", "BASE", "FLASH_BASE is missing"),
        ("= 8;", "= 8", "WRITE_SIZE is not a number and a semicolon"),
        ("= 8;", "= 010;", "WRITE_SIZE is not a number and a semicolon"),
        ("= 8;", "= 8; WRITE_SIZE += 8;", "WRITE_SIZE is changed after it is set"),
        ("= 8;", "= 64;", "WRITE_SIZE is not from 1 to 32"),
        ("= 512", "= 1K", "BOOT_STATE has fewer than two sectors of ERASE_SIZE"),
        ("= 512", "= 2K", "BOOT_STATE is not whole sectors of ERASE_SIZE"),
        ("ENVELOPE_1", "ENVELOPE_0", "ENVELOPE_0 is defined twice"),
        ("IMAGE_1", "IMAGE_2", "IMAGE_1 is missing"),
        ("0x08002000", "0x08001E00", "IMAGE_1 overlaps IMAGE_0"),
        ("0x08002000", "0x2000", "IMAGE_1 lies below the base of its flash"),
        ("0x08002000", "0xFFFFFE00", "IMAGE_1 is empty, or ends past 4 GiB"),
        ("5K", "5K * 2", "IMAGE_0 is not `ORIGIN = number, LENGTH = number`"),
        ("5K", "LENGTH(RUN)", "IMAGE_0 is not `ORIGIN = number, LENGTH = number`"),
    ] {
        assert_eq!(Layout::parse(&TEXT.replace(from, to)).unwrap_err().to_string(), message);
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn a_changed_file_is_refused_or_has_no_overlap(at in 0..TEXT.len(), with in "[0-9A-Fx+*/;(){} -]{0,3}") {
        if let Ok(layout) = Layout::parse(&[&TEXT[..at], &with, &TEXT[at + 1..]].concat()) {
            let mut ranges = [&[layout.state][..], &layout.envelopes, &layout.images.unwrap()].concat();
            ranges.sort_by_key(|range| range.start);
            prop_assert!(ranges.windows(2).all(|pair| pair[0].end <= pair[1].start));
        }
    }
}
