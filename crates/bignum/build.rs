//! Sets the `cfg`s that name the target's kernels and multiplier.

fn main() {
    pqmote_platform::configure();
}
