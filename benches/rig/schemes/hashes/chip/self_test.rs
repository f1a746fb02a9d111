//! Compares each kernel with its twin, and calibrates the meters.

use pqmote::hash::{Hash, Hasher, Sha256, Sha256Small};
use pqmote_runtime::{arch, harness, meter};
use sha2::Digest as _;

use super::inputs::SelfTest;
use super::keccak;

/// A scheme's module, the name of its kernels, and whether they agree with their twins on some bytes.
type DspKernels = (&'static str, &'static str, fn(&[u8; 512]) -> bool);

/// Fills buffers with edge values first, and then from a seeded xorshift.
struct Patterns {
    round: usize,
    state: u32,
}

impl Patterns {
    const EDGES: [u8; 5] = [0x00, 0xFF, 0x80, 0x7F, 0x01];

    fn fill(&mut self, buffer: &mut [u8]) {
        for byte in buffer {
            self.state ^= self.state << 13;
            self.state ^= self.state >> 17;
            self.state ^= self.state << 5;
            *byte = *Self::EDGES.get(self.round).unwrap_or(&(self.state as u8));
        }
    }
}

fn digest(hash: &impl Hash, parts: [&[u8]; 2]) -> [u8; 32] {
    let (mut hasher, mut digest) = (hash.hasher(), [0; 32]);
    for part in parts {
        hasher.update(part).unwrap();
    }
    hasher.finish(&mut digest).unwrap();
    digest
}

/// Every length up to three blocks, at every alignment, cut at changing places.
fn hashes_like_sha2(hash: &impl Hash, patterns: &mut Patterns) -> bool {
    let mut buffer = [0; 200];
    patterns.fill(&mut buffer);
    (0..=193).all(|len| {
        let input = &buffer[(len + patterns.round) % 4..][..len];
        let (head, tail) = input.split_at(patterns.round * 13 % (len + 1));
        digest(hash, [head, tail]) == sha2::Sha256::digest(input)[..]
    })
}

/// SLH-DSA's chain, from the state after a first block.
fn seeded_chains_like_sha2<const N: usize>(patterns: &mut Patterns) -> bool {
    [(0, 1), (0, 15), (14, 1), (255, 1), (250, 5)].into_iter().all(|(first, steps)| {
        let (mut block, mut address, mut value) = ([0; 64], [0; 22], [0; 32]);
        [&mut block[..N], &mut address, &mut value]
            .into_iter()
            .for_each(|bytes| patterns.fill(bytes));
        address[21] = first;
        let mut expected = value;
        for step in 0..steps {
            let twin = sha2::Sha256::new().chain_update(block).chain_update(&address[..21]);
            expected =
                twin.chain_update([first + step]).chain_update(&expected[..N]).finalize().into();
        }
        let seeded = pqmote::hash::SeededSha256::new(&block[..N]);
        seeded.chains::<N>(&[address], steps, core::slice::from_mut(&mut value));
        value[..N] == expected[..N]
    })
}

fn chains_like_sha2<const N: usize>(patterns: &mut Patterns) -> bool {
    // One step, a W4 chain, the top of the range, the wrap from 255, and all 256 steps.
    [(0, 0), (0, 14), (250, 254), (255, 255), (255, 3), (255, 254)].into_iter().all(
        |(first, last)| {
            let mut buffer = [0; 3 + 22 + 32];
            patterns.fill(&mut buffer);
            let (prefix, rest) =
                buffer[patterns.round % 4..].split_first_chunk_mut::<22>().unwrap();
            let value = rest.first_chunk_mut::<32>().unwrap();

            let mut expected = *value;
            for step in 0..=u8::wrapping_sub(last, first) {
                let twin = sha2::Sha256::new().chain_update(*prefix);
                let twin =
                    twin.chain_update([first.wrapping_add(step)]).chain_update(&expected[..N]);
                expected = twin.finalize().into();
            }
            Sha256.chain::<N>(prefix, first, last, value).unwrap();
            value[..N] == expected[..N]
        },
    )
}

fn require(holds: bool, otherwise: &str) {
    if !holds {
        harness::fail(otherwise);
    }
}

#[inline(always)]
pub fn start(schemes: &[DspKernels]) -> ! {
    let SelfTest { sha256_kernel, has_dsp } = harness::only_input();
    require(Sha256::KERNEL.as_bytes() == sha256_kernel, "SHA-256 has another kernel");

    // The one-block example of FIPS 180.
    let abc = digest(&Sha256, [b"a", b"bc"]);
    let high = 0xba7816bf_8f01cfea_414140de_5dae2223_u128.to_be_bytes();
    let low = 0xb00361a3_96177a9c_b410ff61_f20015ad_u128.to_be_bytes();
    require(abc[..16] == high && abc[16..] == low, "SHA-256 of \"abc\" is wrong");

    require(pqmote_core::keccak::KERNEL != "portable", "every board has a Keccak kernel");
    for (module, kernel, _) in schemes {
        require((*kernel == "dsp") == has_dsp, module);
    }

    let mut patterns = Patterns { round: 0, state: 0x9E37_79B9 };
    for round in 0..24 {
        patterns.round = round;
        require(hashes_like_sha2(&Sha256, &mut patterns), "the block kernel differs from sha2");
        require(hashes_like_sha2(&Sha256Small, &mut patterns), "small SHA-256 differs from sha2");
        require(chains_like_sha2::<32>(&mut patterns), "the 256-bit chain differs from sha2");
        require(chains_like_sha2::<24>(&mut patterns), "the 192-bit chain differs from sha2");
        let seeded = [
            seeded_chains_like_sha2::<16>,
            seeded_chains_like_sha2::<24>,
            seeded_chains_like_sha2::<32>,
        ];
        require(
            seeded.iter().all(|agrees| agrees(&mut patterns)),
            "a seeded chain differs from sha2",
        );
        require(keccak::agrees(round, |bytes| patterns.fill(bytes)), "Keccak differs from sha3");
        let mut bytes = [0; 512];
        patterns.fill(&mut bytes);
        for (module, _, agree) in schemes.iter().filter(|_| has_dsp) {
            require(agree(&bytes), module);
        }
    }

    let (_, nops) = meter::measure(|()| arch::ten_thousand_nops(), ());
    let (_, stack) = meter::measure(|()| arch::use_512_bytes_of_stack(), ());
    defmt::println!("calibration {=u64} {=usize}", nops.count, stack.stack);
    harness::succeed()
}
