//! The operations of the Rainbow and TTS programs.

use pqmote::multivariate::{ParameterSet, SigningKey, SigningSet, VerifyingKey};
use pqmote::sig::{NoRng, Signer, Verifier, VerifyError};

use crate::arch::Lent;
use crate::kex::{Recorded, expect_message};

type Outcome = Result<(), &'static str>;

/// Checks the key's length, and verifies in one call.
pub fn verify<P: ParameterSet>([key, message, signature]: &[&[u8]; 3]) -> Result<(), VerifyError> {
    VerifyingKey::<P>::new(key)?.verify(message, signature)
}

/// `K` makes a key pair from `input`, with the private key in `room`. `S` signs `input`.
pub fn signer<P: SigningSet, const LEN: usize>(
    room: &Lent<[u8; LEN]>,
    [name, input, private, expected]: &[&[u8]; 4],
) -> Outcome {
    match *name {
        b"K" => room.with(|room| generate::<P>(input, room, private, expected)),
        b"S" => sign::<P>(input, private, expected),
        _ => Err("no such operation"),
    }
}

/// Makes a program of [`signer`] for a set.
#[macro_export]
macro_rules! signer_program {
    ($set:ty) => {
        use pqmote::multivariate::SigningSet;
        use $crate::arch::Lent;

        static ROOM: Lent<[u8; <$set>::PRIVATE_KEY_LEN]> = Lent::empty();

        #[$crate::arch::entry]
        fn main() -> ! {
            ROOM.lend(&mut [0; _], || {
                $crate::harness::run(|fields| {
                    $crate::multivariate::signer::<$set, _>(&ROOM, fields)
                })
            })
        }
    };
}

/// The public key is compared as it comes, as firmware would write it to flash.
#[inline(never)]
fn generate<P: SigningSet>(
    random: &[u8],
    room: &mut [u8],
    private: &[u8],
    mut public: &[u8],
) -> Outcome {
    let key = SigningKey::<P>::generate(&mut Recorded(random), room).or(Err("no key"))?;
    expect_message(key.as_bytes(), private).or(Err("another private key"))?;
    let mut is_same = true;
    let compare = |piece: &[u8]| is_same &= public.split_off(..piece.len()) == Some(piece);
    key.stream_public_key(compare).or(Err("no public key"))?;
    if is_same && public.is_empty() { Ok(()) } else { Err("another public key") }
}

#[inline(never)]
fn sign<P: SigningSet>(message: &[u8], private: &[u8], expected: &[u8]) -> Outcome {
    let (mut key, mut out) = (SigningKey::<P>::new(private).or(Err("bad key"))?, [0; 66]);
    let signature = key.sign(message, &mut NoRng, &mut out).or(Err("not signed"))?;
    expect_message(signature, expected).or(Err("another signature"))
}
