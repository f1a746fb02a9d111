//! A layout file. The input is its text.

use pqmote_suit::Layout;

/// What is accepted has regions that lie apart, and a boot state of whole sectors.
pub fn check(input: &[u8]) {
    let Ok(layout) = Layout::parse(&String::from_utf8_lossy(input)) else { return };
    let banks = layout.envelopes.iter().chain(layout.images.iter().flatten());
    let mut regions: Vec<_> = (banks.map(|range| (layout.bank_base, range)))
        .chain(layout.run.iter().map(|range| (layout.flash_base, range)))
        .chain([(layout.state_base, &layout.state)])
        .map(|(base, range)| (base + range.start, base + range.end))
        .collect();
    regions.sort_unstable();
    assert!(regions.iter().all(|(start, end)| start < end));
    assert!(regions.windows(2).all(|pair| pair[0].1 <= pair[1].0));
    assert!([layout.state.start, layout.state.end].iter().all(|at| at % layout.erase_size == 0));
}

pub fn seeds() -> Vec<Vec<u8>> {
    let usual = include_str!("../../../../examples/ota/rp2350/layout.x");
    let embassy =
        usual.replace("IMAGE", "DFU").replace("RUN ", "ACTIVE (rx)").replace("8K", "12K - 4096");
    [usual, &embassy].map(Vec::from).into()
}
