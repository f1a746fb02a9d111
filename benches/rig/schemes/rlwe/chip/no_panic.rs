//! Both sides of each exchange, with each form of private key.

use pqmote::rlwe::research::{DingParam1, DingParam3, NewHopeUsenix};
use pqmote::rlwe::{ExpandedKey, NewHope512Cca, NewHope512Cpa, NewHope1024Cca, NewHope1024Cpa};
use pqmote_runtime::unknown::{Calls, any, both_sides, keep, reusable};

pub const CALLS: &[Calls] = &[
    both_sides::<NewHope512Cpa>,
    both_sides::<NewHope1024Cpa>,
    reusable::<NewHope512Cca>,
    reusable::<NewHope1024Cca>,
    expanded::<512>,
    expanded::<1024>,
    both_sides::<NewHopeUsenix>,
    both_sides::<DingParam1>,
    both_sides::<DingParam3>,
];

fn expanded<const N: usize>() -> Option<()> {
    keep(ExpandedKey::<N>::new(any()).ok()?.decapsulate(any()));
    Some(())
}
