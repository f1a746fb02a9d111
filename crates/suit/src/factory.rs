//! What a device's flash holds when it leaves the factory, for `pqmote suit factory`.

use crate::record::{Mark, Record};
use crate::{Layout, Manifest, header};

/// Gives `write` the offsets and the bytes of a boot state in which `manifest` is confirmed, in the first bank.
/// `None` if the layout's range is too short for one.
pub fn state(
    layout: &Layout,
    (manifest, generation): (&Manifest<'_>, u8),
    write: &mut dyn FnMut(u32, &[u8]),
) -> Option<()> {
    let mark = Mark::new(generation, manifest.sequence_number(), manifest.digest());
    let record =
        Record { floor: mark, kept: Some(false), candidate: mark, ..Record::provisioned(0, 0) };
    let sizes = (layout.write_size as usize, layout.erase_size);
    pqmote_counter::provisioned(sizes, layout.state.len() as u32, record.encode(), write)
}

/// Gives `write` the envelope as a bank stores it.
pub fn envelope(manifest: &Manifest<'_>, write: &mut dyn FnMut(&[u8])) {
    write(header::of(manifest.envelope).as_flattened());
    manifest.envelope.stripped().into_iter().for_each(write);
}
