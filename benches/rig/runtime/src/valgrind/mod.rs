//! Runs operations on secrets that Valgrind's memcheck takes for undefined memory. It then reports
//! each branch and each address that depends on one.
//!
//! The program is built with `--cfg pqmote_memcheck`, which makes the libraries' `declassify` calls
//! take effect.

mod arch;
mod exchange;
mod secrets;

use std::error::Error;
use std::hint::black_box;

pub use exchange::{answer, exchange};
use pqmote_kex::KeyExchange;
pub use secrets::{SecretRng, assert_secret, published};

/// What a scheme's operations end in.
pub type Outcome = Result<(), Box<dyn Error>>;

/// Runs each scheme's operations, and exits. The only argument names a deliberate leak of a secret
/// of `K`, to run instead.
pub fn memcheck<K: KeyExchange>(schemes: &[fn() -> Outcome]) -> ! {
    assert!(secrets::are_tracked(), "this must run under Valgrind's memcheck, on x86-64");
    let outcome = match std::env::args().nth(1) {
        Some(how) => leak::<K>(&how),
        None => schemes.iter().try_for_each(|run| run()),
    };
    outcome.expect("every operation succeeds");
    println!("{}", arch::extensions());
    std::process::exit(0)
}

/// Leaks a shared secret, so that the marks must have come through a whole exchange.
#[inline(never)]
fn leak<K: KeyExchange>(how: &str) -> Outcome {
    let (secret, _) = K::offer(&mut SecretRng::default(), &mut vec![0; K::OFFER_LEN])?;
    let byte = K::finish(secret, &vec![0; K::REPLY_LEN])?.expose()[0];
    match how {
        "branch" => (0..byte).for_each(|round| _ = black_box(round)),
        "address" => _ = black_box(black_box(&[0_u8; 256])[usize::from(byte)]),
        _ => return Err(format!("no leak is named `{how}`").into()),
    }
    Ok(())
}
