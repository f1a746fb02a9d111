//! Where slots lie, for a flash's write and erase sizes.

use crate::record::{MAX_WORD, Record, SEAL};

#[derive(Clone, Copy)]
pub(crate) struct Geometry {
    pub(crate) copy_len: usize,
    pub(crate) seal_len: usize,
    pub(crate) slot_len: u32,
    /// One erase page, or as many as two slots need.
    pub(crate) page_len: u32,
}

impl Geometry {
    pub(crate) const fn of<const N: usize>(write_size: usize, erase_size: u32) -> Self {
        let copy_len = Record::<N>::LEN.next_multiple_of(write_size);
        let seal_len = SEAL.len().next_multiple_of(write_size);
        let slot_len = (2 * copy_len + seal_len) as u32;
        Self { copy_len, seal_len, slot_len, page_len: (2 * slot_len).next_multiple_of(erase_size) }
    }
}

/// Gives `write` the bytes that provisioning a counter at 0 leaves at the start of a range of `len`.
/// `None` if such a range and flash can hold no counter.
#[doc(hidden)]
pub fn provisioned<const N: usize>(
    (write_size, erase_size): (usize, u32),
    len: u32,
    payload: [u8; N],
    write: &mut dyn FnMut(&[u8]),
) -> Option<()> {
    if !(1..=MAX_WORD).contains(&write_size) || erase_size == 0 {
        return None;
    }
    let Geometry { copy_len, seal_len, page_len, .. } = Geometry::of::<N>(write_size, erase_size);
    let pages = Some(len / page_len).filter(|pages| *pages >= 2)?;
    let copy = Record { value: 0, payload }.encode([pages * page_len, 0]);
    [&copy.0[..copy_len], &copy.0[..copy_len], &crate::record::seal().0[..seal_len]]
        .into_iter()
        .for_each(write);
    Some(())
}
