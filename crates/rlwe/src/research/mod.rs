//! Diffie-Hellman-like exchanges with reconciliation. **For study and comparison only.**
//!
//! A peer who sends crafted messages learns a secret that is used more than once. So every secret
//! here is consumed, and none can be copied or stored. None of these schemes is CCA-secure or
//! authenticates the peer.
//!
//! J. Ding's US patent 9,246,675 is reported to be in force until 2032, and may bear on them all.
//!
//! | Scheme | Offer | Reply |
//! | --- | ---: | ---: |
//! | [`NewHopeUsenix`] | 1,824 | 2,048 |
//! | [`DingParam1`] | 10,272 | 10,368 |
//! | [`DingParam3`] | 31,776 | 32,000 |

pub(crate) mod ding;
mod usenix;

pub use ding::{Ding, DingParam1, DingParam3, DingSecret};
pub use usenix::{NewHopeUsenix, UsenixSecret};
