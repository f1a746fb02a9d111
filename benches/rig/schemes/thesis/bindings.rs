//! All that TLS needs to take a research scheme: a type of our own, and a private-use code point.

use pqmote::multivariate::{ParameterSet, Rainbow31, SigningKey, Tts, VerifyingKey};
use pqmote::rlwe::research::{DingParam1, DingParam3};
use pqmote::sig::{StatelessSigner, Verifier, VerifyError};
use pqmote::tls::group::Group;
use pqmote::tls::{GroupId, HandshakeKey, Scheme, SchemeId};

pub struct Param1;

impl Group for Param1 {
    const ID: GroupId = GroupId::new(0xFE01);
    type Exchange = DingParam1;
}

pub struct Param3;

impl Group for Param3 {
    const ID: GroupId = GroupId::new(0xFE03);
    type Exchange = DingParam3;
}

pub struct Key<'a, P>(pub SigningKey<'a, P>);

// The OIDs are 2.999.1 and 2.999.2, from the arc for examples.

impl HandshakeKey for Key<'_, Tts> {
    const SCHEME: Scheme =
        Scheme::new(SchemeId::new(0xFE10), b"\x06\x03\x88\x37\x01", verify::<Tts>);

    fn signer(&mut self) -> &mut impl StatelessSigner {
        &mut self.0
    }
}

impl HandshakeKey for Key<'_, Rainbow31> {
    const SCHEME: Scheme =
        Scheme::new(SchemeId::new(0xFE11), b"\x06\x03\x88\x37\x02", verify::<Rainbow31>);

    fn signer(&mut self) -> &mut impl StatelessSigner {
        &mut self.0
    }
}

fn verify<P: ParameterSet>(
    key: &[u8],
    message: &[u8],
    signature: &[u8],
) -> Result<(), VerifyError> {
    VerifyingKey::<P>::new(key)?.verify(message, signature)
}
