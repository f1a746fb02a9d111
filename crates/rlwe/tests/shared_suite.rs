//! The rules that every key exchange must keep.

use pqmote_rlwe::{NewHope512Cca, NewHope512Cpa, NewHope1024Cca, NewHope1024Cpa};
use pqmote_testkit::kex::{check, check_reusable};

#[test]
fn newhope_cpa() {
    check::<NewHope512Cpa>();
    check::<NewHope1024Cpa>();
}

#[test]
fn newhope_cca() {
    check_reusable::<NewHope512Cca>();
    check_reusable::<NewHope1024Cca>();
}

#[cfg(feature = "research")]
mod research {
    use pqmote_rlwe::research::{DingParam1, DingParam3, NewHopeUsenix};

    use super::check;

    #[test]
    fn newhope_usenix() {
        check::<NewHopeUsenix>();
    }

    #[test]
    fn ding_param1() {
        check::<DingParam1>();
    }

    #[test]
    fn ding_param3() {
        check::<DingParam3>();
    }
}
