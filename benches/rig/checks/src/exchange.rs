//! Inputs for either side of any key exchange.

use anyhow::{Result, ensure};
use pqmote_kex::KeyExchange;
use pqmote_runner::Sample;
use pqmote_runtime::inputs::Side;
use pqmote_testkit::{ReplayRng, SeededRng};

/// Every value of one exchange.
#[derive(Clone, Default)]
pub struct Transcript {
    /// What each side's generator gave.
    pub initiators_random: Vec<u8>,
    pub responders_random: Vec<u8>,
    pub offer: Vec<u8>,
    pub reply: Vec<u8>,
    pub shared: Vec<u8>,
}

impl Transcript {
    /// Runs it on the host, with `lens` random bytes for each side.
    pub fn record<K: KeyExchange>(rng: &mut SeededRng, lens: [usize; 2]) -> Result<Self> {
        let [initiators_random, responders_random] = lens.map(|len| rng.bytes(len));
        let (mut offer, mut reply) = (vec![0; K::OFFER_LEN], vec![0; K::REPLY_LEN]);
        K::offer(&mut ReplayRng(&initiators_random), &mut offer)?;
        let (shared, _) = K::reply(&offer, &mut ReplayRng(&responders_random), &mut reply)?;
        let shared = shared.expose().into();
        Ok(Self { initiators_random, responders_random, offer, reply, shared })
    }

    /// With as many random bytes as a lattice scheme draws.
    pub fn seeded<K: KeyExchange>(seed: u64) -> Result<Self> {
        Self::record::<K>(&mut SeededRng::new(seed), [64, 32])
    }

    /// With an altered reply, and the secret that the initiator then gets.
    pub fn altered<K: KeyExchange>(mut self, alter: fn(&mut [u8])) -> Result<Self> {
        alter(&mut self.reply);
        let rng = &mut ReplayRng(&self.initiators_random);
        let (secret, _) = K::offer(rng, &mut vec![0; K::OFFER_LEN])?;
        let shared = K::finish(secret, &self.reply)?.expose().to_vec();
        ensure!(shared != self.shared, "the altered reply gives the same secret");
        Ok(Self { shared, ..self })
    }

    pub fn initiator(&self) -> Sample {
        let Self { initiators_random: random, offer: sent, reply: received, shared, .. } = self;
        Sample::of(Side { is_initiator: true, received, random, sent, shared })
    }

    pub fn responder(&self) -> Sample {
        let Self { responders_random: random, offer: received, reply: sent, shared, .. } = self;
        Sample::of(Side { is_initiator: false, received, random, sent, shared })
    }
}

/// Under different secrets, an initiator with a genuine reply, and one with a reply that is altered
/// at both ends.
pub fn genuine_and_altered<K: KeyExchange>() -> Result<Vec<Sample>> {
    let record = |seed| Transcript::record::<K>(&mut SeededRng::new(seed), [96, 96]);
    let altered = record(1)?.altered::<K>(|reply| {
        reply[..64].fill(0);
        reply[reply.len() - 1] ^= 1;
    })?;
    Ok(vec![record(0)?.initiator(), altered.initiator()])
}
