//! For known-answer tests only. **It shows secrets that are meant never to leave their type.**

use crate::CpaSecret;
use crate::newhope::pke;
#[cfg(feature = "research")]
pub use crate::research::ding::replay::{DingSamples, replay_ding};
use crate::ring::Poly;

/// Writes a CPA secret key in the specification's encoding: 14 `N` / 8 bytes, as far as they fit.
pub fn encode_cpa_secret<const N: usize>(secret: &CpaSecret<N>, out: &mut [u8]) {
    let mut room = Poly::<N>::ZERO;
    pke::secret(&mut room, secret.0.expose()).pack(out);
}
