//! Valid inputs, in the layout that `fuzz/fuzz_targets/falcon.rs` describes.

use pqmote::falcon::{Falcon512, Falcon1024, Form};

use crate::bench::falcon::falcon;

pub fn seeds() -> Vec<Vec<u8>> {
    let samples = [Form::Padded, Form::Compressed]
        .map(|form| [falcon::<Falcon512>(0, form), falcon::<Falcon1024>(0, form)]);
    samples.into_iter().flatten().map(|sample| sample.expect("a signature").concat()).collect()
}
