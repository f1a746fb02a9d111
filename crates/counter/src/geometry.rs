//! Where slots lie, for a flash's write and erase sizes.

use crate::record::{FLAG, MAX_WORD, Record, SEAL, word};

#[derive(Clone, Copy)]
pub(crate) struct Geometry {
    pub(crate) copy_len: usize,
    pub(crate) seal_len: usize,
    pub(crate) slot_len: u32,
    /// One erase page, or as many as two slots need.
    pub(crate) page_len: u32,
    /// Where a page has its mark, and after that its flag. Only flash that may have ECC needs them.
    pub(crate) mark_at: Option<u32>,
}

impl Geometry {
    pub(crate) const fn of<const N: usize>(write_size: usize, erase_size: u32) -> Self {
        /// No flash with ECC has a shorter word.
        const ECC_WORD: usize = 8;

        let copy_len = Record::<N>::LEN.next_multiple_of(write_size);
        let seal_len = SEAL.len().next_multiple_of(write_size);
        let slot_len = (2 * copy_len + seal_len) as u32;
        let page_len = (2 * slot_len).next_multiple_of(erase_size);
        let at = page_len - 2 * seal_len as u32;
        let mark_at = if write_size >= ECC_WORD && at >= 2 * slot_len { Some(at) } else { None };
        Self { copy_len, seal_len, slot_len, page_len, mark_at }
    }
}

/// Gives `write` each offset in a range of `len`, and the bytes that provisioning a counter at 0
/// leaves there. `None` if such a range and flash can hold no counter.
#[doc(hidden)]
pub fn provisioned<const N: usize>(
    (write_size, erase_size): (usize, u32),
    len: u32,
    payload: [u8; N],
    write: &mut dyn FnMut(u32, &[u8]),
) -> Option<()> {
    if !(1..=MAX_WORD).contains(&write_size) || erase_size == 0 {
        return None;
    }
    let Geometry { copy_len, seal_len, page_len, mark_at, .. } =
        Geometry::of::<N>(write_size, erase_size);
    let pages = Some(len / page_len).filter(|pages| *pages >= 2)?;
    let copy = Record { value: 0, payload }.encode([pages * page_len, 0]);
    write(0, &copy.0[..copy_len]);
    write(copy_len as u32, &copy.0[..copy_len]);
    write(2 * copy_len as u32, &word(SEAL).0[..seal_len]);
    if let Some(at) = mark_at {
        write(at + seal_len as u32, &word(FLAG).0[..seal_len]);
    }
    Some(())
}
