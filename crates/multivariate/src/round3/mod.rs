//! Classic Rainbow as in round 3 of NIST's process, over GF(16) or GF(256).
//!
//! ```text
//! x_V = w_V + T1 w_O1 + T2 w_O2        x_O1 = w_O1 + T3 w_O2        x_O2 = w_O2
//! z = (F1(x) + S F2(x), F2(x))         T4 = T2 + T1 T3
//!
//! private key = seed || S || T1 || T4 || T3 || F1 || F2             signature = w || salt
//! ```

mod drbg;
mod private;
mod verify;

pub use private::Round3;
pub(crate) use verify::accepts;

pub(crate) const SALT_LEN: usize = 16;
