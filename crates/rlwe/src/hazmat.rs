//! For tests only. **It shows secrets that are meant never to leave their type.**

use crate::CpaSecret;
use crate::newhope::pke;
#[cfg(feature = "research")]
pub use crate::research::ding::replay::{DingSamples, replay_ding};
use crate::ring::Poly;

/// `param3` with n = 32, which has **no security**. It runs the same source in few enough
/// instructions to trace them all, and in the RAM of any board.
#[cfg(feature = "research")]
pub type DingMiniature = crate::research::Ding<32>;

/// Writes a CPA secret key in the specification's encoding: 14 `N` / 8 bytes, as far as they fit.
pub fn encode_cpa_secret<const N: usize>(secret: &CpaSecret<N>, out: &mut [u8]) {
    let mut room = Poly::<N>::ZERO;
    pke::secret(&mut room, secret.0.expose()).pack(out);
}
