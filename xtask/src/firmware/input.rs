//! The content of a board's input region, in the format that `benches/rig/firmware/src/input.rs` reads.

use anyhow::{Result, ensure};
use pqmote_boards::Board;

use super::{DoesNotFit, Sample};

const HEADER_LEN: usize = 8;

/// All that follows the magic bytes.
pub(super) fn encode(samples: &[Sample]) -> Vec<u8> {
    let with_len = |bytes: &[u8]| [&(bytes.len() as u32).to_le_bytes(), bytes].concat();
    let fields: Vec<u8> = samples.iter().flatten().flat_map(|field| with_len(field)).collect();
    with_len(&fields)
}

/// Splits `samples` into runs that each fit the board's input region.
pub(super) fn batches<'a>(mut samples: &'a [Sample], board: &Board) -> Result<Vec<&'a [Sample]>> {
    let len = |sample: &Sample| sample.iter().map(|field| 4 + field.len()).sum::<usize>();
    let (room, mut batches) = (board.input.len as usize - HEADER_LEN, Vec::new());
    while let Some(first) = samples.first() {
        ensure!(
            len(first) <= room,
            DoesNotFit(format!("the input has {} bytes, and there is room for {room}", len(first)))
        );
        let mut total = 0;
        let fitting = samples.iter().take_while(|sample| {
            total += len(sample);
            total <= room
        });
        let batch;
        (batch, samples) = samples.split_at(fitting.count());
        batches.push(batch);
    }
    Ok(batches)
}
