//! The verifier, with each hash and each source of a signature.

use pqmote::hash::{AsconHash256, Bits192, Hash, Offload, Sha3_256, Sha256, Sha256Small, Shake256};
use pqmote::lms::{KeyInfo, Seekable, Sequential, SignatureInfo, SignatureReader, VerifyingKey};
use pqmote_runtime::unknown::{Calls, Driver, any, in_pieces, keep, whole_and_in_pieces};

pub const CALLS: &[Calls] = &[
    verify::<Sha256>,
    verify::<Sha256Small>,
    verify::<Shake256>,
    verify::<Sha3_256>,
    verify::<AsconHash256>,
    verify::<Bits192<Sha256>>,
    verify::<Bits192<Sha256Small>>,
    verify::<Bits192<Shake256>>,
    verify::<Offload<Sha256, Sha256Small>>,
    from_streams,
];

struct Reader;

impl SignatureReader for Reader {
    type Error = ();

    fn read_at(&mut self, offset: usize, buffer: &mut [u8]) -> Result<(), ()> {
        keep((offset, buffer));
        any()
    }
}

fn verify<H: Hash>() -> Option<()> {
    let key = VerifyingKey::<H>::new(any(), any(), any()).ok()?;
    whole_and_in_pieces(&key)?;
    in_pieces(key.begin_from_reader(Reader, any()))
}

fn from_streams() -> Option<()> {
    keep(KeyInfo::parse(any(), any()));
    keep(SignatureInfo::parse(any(), any()).map(|info| (info.index(), info)));
    let key = VerifyingKey::hss(Sha256, any()).ok()?;
    in_pieces(key.begin_from_reader(Seekable::new(Driver), any()))?;
    in_pieces(key.begin_from_reader(Sequential::new(Driver), any()))
}
