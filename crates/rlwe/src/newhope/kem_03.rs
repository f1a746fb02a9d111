//! The sizes that make `pqmote_kex::kem_03::Kem` work with the CCA schemes.

use hybrid_array::sizes::{U928, U1120, U1824, U2208};
use pqmote_kex::kem_03::Sizes;

use super::{NewHope512Cca, NewHope1024Cca};

impl Sizes for NewHope512Cca {
    type OfferSize = U928;
    type ReplySize = U1120;
}

impl Sizes for NewHope1024Cca {
    type OfferSize = U1824;
    type ReplySize = U2208;
}
