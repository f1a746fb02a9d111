//! Computes how often two honest sides disagree, and holds the manual's table to the result.
//!
//! `cargo test -p pqmote-rlwe --test failure_probability -- --nocapture` prints the figures.

use std::f64::consts::LN_2;

const MANUAL: &str = include_str!("../../../docs/ring-lwe.md");

/// The manual's row for `scheme` must give `probability`, rounded up to a power of two.
fn assert_documented(scheme: &str, probability: f64) {
    println!("{scheme}: 2^{:.2}", probability.log2());
    let row = format!("| {scheme} | 2^{} |", probability.log2().ceil());
    assert!(MANUAL.contains(&row), "the manual lacks the row {row}");
}

/// NewHope with noise of parameter `k`. A key bit is decided by `n / 256` coefficients, and is
/// right while the sum of their errors' magnitudes is at most `margin`.
///
/// That sum is the largest inner product of the errors with a vector y of signs. The errors are
/// `e s' - e' s + e''`, and the ring splits so that those of one key bit are a sum of 512 independent
/// products in Z[X] / (X^(n / 256) + 1), plus `e''`. So Chernoff's bound applies with the exact
/// moment-generating function. Then comes a union bound over the signs and the 256 bits.
fn newhope(n: usize, k: i32, margin: f64) -> f64 {
    let width = n / 256;
    let for_signs = |signs: usize| {
        let histogram = weights_of_s(width, k, signs);
        let log_bound = |t: f64| {
            let noise = |weight: f64| (t * weight / 2.0).cosh().powi(2 * k);
            let by_weight: Vec<_> = (0..=k * width as i32).map(|w| noise(w.into())).collect();
            let term = |(weights, odds): &(Vec<usize>, f64)| {
                weights.iter().fold(*odds, |product, weight| product * by_weight[*weight])
            };
            let product: f64 = histogram.iter().map(term).sum();
            512.0 * product.ln() + width as f64 * noise(1.0).ln() - t * margin
        };
        // Every t gives a bound.
        (1..=100).map(|step| log_bound(f64::from(step) / 1000.0)).fold(0.0, f64::min).exp()
    };
    // Multiplying by X permutes the sign vectors and keeps the errors' distribution. All plus is in
    // one orbit; with four coefficients, one minus in second place is in the only other.
    256.0 * f64::from(1 << width) * for_signs(0).max(for_signs(0b10))
}

/// In the inner product of `e s` with the signs, each coefficient of `s` has a weight that depends
/// on `e`. Returns the odds of each sorted list of the weights' magnitudes.
fn weights_of_s(width: usize, k: i32, signs: usize) -> Vec<(Vec<usize>, f64)> {
    let choose = |up_to: i32| (0..up_to).map(|i| f64::from(2 * k - i) / f64::from(i + 1));
    let odds: Vec<f64> = (0..=2 * k).map(|x| choose(x).product::<f64>() / 4_f64.powi(k)).collect();
    let sign = |at: usize| 1 - 2 * ((signs >> (at % width) & 1) ^ (at / width)) as i32;
    let places = odds.len() * width;
    let mut histogram = vec![0.0; (places / 2).pow(width as u32)];
    let digits = |number: usize, base: usize| {
        (0..width).map(move |place| number / base.pow(place as u32) % base)
    };
    for number in 0..odds.len().pow(width as u32) {
        let e: Vec<_> = digits(number, odds.len()).collect();
        let weight = |j| (0..width).map(|i| sign(i + j) * (e[i] as i32 - k)).sum::<i32>();
        let mut weights: Vec<_> = (0..width).map(|j| weight(j).unsigned_abs() as usize).collect();
        weights.sort_unstable();
        let index = weights.iter().fold(0, |index, weight| index * (places / 2) + weight);
        histogram[index] += e.iter().map(|x| odds[*x]).product::<f64>();
    }
    let possible = histogram.into_iter().enumerate().filter(|(_, odds)| *odds > 0.0);
    possible.map(|(index, odds)| (digits(index, places / 2).collect(), odds)).collect()
}

#[test]
fn newhope_round_2() {
    // A wrong bit needs errors of q / 4 a coefficient, less 2 for rounding q / 2 twice and 768 for
    // compression at its worst.
    let margin = 12289.0 / 4.0 - 2.0 - 768.0;
    assert_documented("NewHope512", newhope(512, 8, 2.0 * margin));
    assert_documented("NewHope1024", newhope(1024, 8, 4.0 * margin));
}

#[test]
fn newhope_usenix() {
    assert_documented("NewHope-USENIX", newhope(1024, 16, 0.75 * 12289.0 - 2.0));
}

/// The distribution of a positive number, rounded up to a power of `RATIO` at every step.
struct RoundedUp {
    /// The exponent that `odds[0]` is for.
    lowest: i32,
    odds: Vec<f64>,
}

const RATIO: f64 = 1.004;
/// Larger values of an exponential variable are counted as failures.
const CUTOFF: f64 = 200.0;

fn exponent_above(value: f64) -> i32 {
    value.log(RATIO).ceil() as i32
}

impl RoundedUp {
    /// From the odds of exceeding a value, between two bounds.
    fn new(low: f64, high: f64, exceeds: impl Fn(f64) -> f64) -> Self {
        let lowest = exponent_above(low);
        let tail = |exponent| if exponent < lowest { 1.0 } else { exceeds(RATIO.powi(exponent)) };
        Self {
            lowest,
            odds: (lowest..=exponent_above(high)).map(|e| tail(e - 1) - tail(e)).collect(),
        }
    }

    fn times(&self, other: &Self) -> Self {
        let mut odds = vec![0.0; self.odds.len() + other.odds.len()];
        for (i, first) in self.odds.iter().enumerate() {
            odds[i..].iter_mut().zip(&other.odds).for_each(|(sum, second)| *sum += first * second);
        }
        Self { lowest: self.lowest + other.lowest, odds }
    }

    /// The sum of two independent copies.
    fn doubled(&self) -> Self {
        let carry = |gap: usize| exponent_above(1.0 + RATIO.powi(-(gap as i32))) as usize;
        let mut odds = vec![0.0; self.odds.len() + carry(0)];
        for gap in 0..self.odds.len() {
            let orders = if gap == 0 { 1.0 } else { 2.0 };
            let pairs = self.odds.iter().zip(&self.odds[gap..]);
            for (sum, (smaller, larger)) in odds[gap + carry(gap)..].iter_mut().zip(pairs) {
                *sum += orders * smaller * larger;
            }
        }
        Self { lowest: self.lowest, odds }
    }

    fn mean_of(&self, function: impl Fn(f64) -> f64) -> f64 {
        (self.lowest..).zip(&self.odds).map(|(e, odds)| odds * function(RATIO.powi(e))).sum()
    }
}

/// With u = s c + r and v = e c + f on each side, k_A - k_B = 2 (v_B u_A - v_A u_B + g_A - g_B).
///
/// The model takes every sample as a continuous Gaussian with the rounded one's variance. At each of
/// the n / 2 pairs of complex roots of x^n + 1, the polynomials' values are then independent complex
/// Gaussians. Given c, the values of u and v have variance n (alpha^2 |c|^2 + beta^2), and |c|^2 is
/// exponential. Given d and B's values too, a coefficient of k_A - k_B is Gaussian. This returns the
/// distribution of its variance, without `g`.
fn ding_variance(n: usize, deviations: [f64; 3]) -> RoundedUp {
    let [alpha2, beta2, gamma2] = deviations.map(|deviation| deviation * deviation + 1.0 / 12.0);
    let spread = n as f64 * alpha2 * gamma2;
    let side = RoundedUp::new(beta2 + spread / 64.0, beta2 + spread * CUTOFF, |value| {
        (-(value - beta2) / spread).exp()
    });
    // |u_B|^2 + |v_B|^2 is a sum of two exponentials. The 8 collects the constant factors.
    let pair = RoundedUp::new(0.25, 8.0 * CUTOFF, |x| (1.0 + x / 8.0) * (-x / 8.0).exp());
    let one_root = side.times(&side).times(&pair);
    let variance = (0..(n / 2).ilog2()).fold(one_root, |sum, _| sum.doubled());

    // Rounding up may only add a little to the mean that the coefficients give directly.
    let excess = variance.mean_of(|x| x) / (8.0 * n as f64 * (spread + beta2).powi(2));
    assert!((1.0..1.05).contains(&excess), "the mean is off by a factor of {excess}");
    variance
}

fn ding(n: usize, q: f64, deviations: [f64; 3]) -> f64 {
    // The sampler ends at 9.42 deviations, which bounds 2 (g_A - g_B).
    let margin = q / 4.0 - 3.0 - 4.0 * 9.5 * deviations[1];
    let both_tails = |variance: f64| (LN_2 - margin * margin / (2.0 * variance)).exp();
    let cut_off = (n / 2) as f64 * (3.0 + CUTOFF) * (-CUTOFF).exp();
    n as f64 * ding_variance(n, deviations).mean_of(both_tails) + cut_off
}

#[test]
fn ding_param1() {
    assert_documented(
        "`param1`",
        ding(1024, 915_641_436_161.0, [3.397, 1_229.845_368_67, 101.919]),
    );
}

#[test]
fn ding_param3() {
    let q = 3_845_762_179_574_480_897.0;
    assert_documented("`param3`", ding(2048, q, [3.397, 1_781_006.336, 161.371]));
}
