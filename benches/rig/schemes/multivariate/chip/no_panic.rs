//! The verifier.

use pqmote::multivariate::{
    ParameterSet, Rainbow1Classic, Rainbow2, Rainbow31, Rainbow256, Tts, Tts2, VerifyingKey,
};
use pqmote_runtime::unknown::{Calls, any, whole_and_in_pieces};

pub const CALLS: &[Calls] = &[
    verify::<Rainbow1Classic>,
    verify::<Rainbow256>,
    verify::<Rainbow31>,
    verify::<Rainbow2>,
    verify::<Tts>,
    verify::<Tts2>,
];

fn verify<P: ParameterSet>() -> Option<()> {
    whole_and_in_pieces(&VerifyingKey::<P>::new(any()).ok()?)
}
