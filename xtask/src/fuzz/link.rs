//! Valid inputs in the layout that `fuzz/fuzz_targets/link.rs` describes.

use pqmote_testkit::link::{kind, to_be_signed};

pub(super) fn seeds() -> Vec<Vec<u8>> {
    let operation = |code: u8, bytes: &[u8]| [&[code, bytes.len() as u8], bytes].concat();
    let frame = |kind: u8, position: u8, body: &[u8]| {
        operation(1, &[&[kind << 5 | 1, 0, position], body].concat())
    };
    let message = [to_be_signed([2; 8], [1; 8], 1, b"fuzz"), vec![0x2A]].concat();
    let receiving = [
        frame(kind::END_OF_BURST, 0, &message[..20]),
        frame(kind::END_OF_MESSAGE, 20, &message[20..]),
        operation(7, &[]),
        frame(kind::END_OF_MESSAGE, 0, &message),
    ];
    let sending = [
        operation(3, b"fuzz"),
        frame(kind::HOLDS, 26, &[0, 13]),
        operation(5, &[]),
        frame(kind::REFUSED, 39, &[]),
        frame(kind::ACCEPTED, 26, &1_u64.to_be_bytes()),
    ];
    [receiving.concat(), sending.concat()].map(|rest| [vec![20, 2], rest].concat()).into()
}
