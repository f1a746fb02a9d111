//! The bound on a signature's length as a vector, at its very edge.

use pqmote_falcon::{Falcon512, Falcon1024, Form, ParameterSet};
use pqmote_sig::VerifyError;
use pqmote_testkit::falcon::{encode_public_key, encode_signature, solve_for_key, with_norm};

use crate::support::{MESSAGE, padded, peer_accepts, verdict};

fn check_edge<P: ParameterSet>(bound: u32) {
    for s2 in [1, -1, 127, -128, 2047, -2047_i16] {
        for (norm, expected) in [(bound, Ok(())), (bound + 1, Err(VerifyError::Mismatch))] {
            let s1 = with_norm(norm - u32::from(s2.unsigned_abs()).pow(2), P::N);
            let (key, signature) = solve_for_key(MESSAGE, &s1, s2);
            assert_eq!(verdict::<P>(&key, Form::Compressed, MESSAGE, &signature), expected);
            assert_eq!(peer_accepts(&key, MESSAGE, &padded::<P>(&signature)), expected.is_ok());
        }
    }
}

#[test]
fn the_bound_is_accepted_and_one_more_is_not() {
    check_edge::<Falcon512>(34_034_726);
    check_edge::<Falcon1024>(70_265_242);
}

#[test]
fn a_norm_that_wraps_32_bits_is_refused() {
    // 256 squares of 4096 make 2^32.
    let s1 = [[4096; 256], [0; 256]].concat();
    let (key, signature) = solve_for_key(MESSAGE, &s1, 1);
    let outcome = verdict::<Falcon512>(&key, Form::Compressed, MESSAGE, &signature);
    assert_eq!(outcome, Err(VerifyError::Mismatch));
}

#[test]
fn the_largest_values_that_can_be_encoded_overflow_nothing() {
    let key = encode_public_key(&[12288; 1024]);
    let signature = encode_signature(&[0; 40], &[-2047; 1024]);
    let outcome = verdict::<Falcon1024>(&key, Form::Compressed, MESSAGE, &signature);
    assert_eq!(outcome, Err(VerifyError::Mismatch));
}
