//! The async stream lets other tasks run between public-key operations.

use std::cell::Cell;
use std::collections::VecDeque;
use std::convert::Infallible;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use embedded_io_async::{ErrorType, Read, Write};
use pqmote_mldsa::{ExpandedKey, MlDsa44, VerifyingKey};
use pqmote_sig::{StatelessSigner, Verifier};
use pqmote_testkit::x509::{NOW, Usage, algorithm};
use pqmote_tls::io::AsyncStream;
use pqmote_tls::*;

use crate::framing::reframe;
use crate::keys::{CA, CLIENT, HOST, SERVER};
use crate::meddler::{Clear, ClearPair, decode};
use crate::support::{End, leak};

thread_local!(static OPERATIONS: Cell<usize> = const { Cell::new(0) });

const COUNTING: Scheme =
    Scheme::new(SchemeId::ML_DSA_44, algorithm::ML_DSA_44, |key, message, signature| {
        OPERATIONS.set(OPERATIONS.get() + 1);
        VerifyingKey::<MlDsa44>::new(key)?.verify(message, signature)
    });

struct Counting(ExpandedKey<'static, MlDsa44>);

impl HandshakeKey for Counting {
    const SCHEME: Scheme = COUNTING;

    fn signer(&mut self) -> &mut impl StatelessSigner {
        // It is asked for the length, and then for the signature.
        OPERATIONS.set(OPERATIONS.get() | 1 << 8);
        &mut self.0
    }
}

/// A server that never makes its client wait, and sends its flight in one record.
struct Eager<G: group::Groups>(Server<'static, G, Clear>, VecDeque<u8>);

impl<G: group::Groups> ErrorType for Eager<G> {
    type Error = Infallible;
}

impl<G: group::Groups> Read for Eager<G> {
    async fn read(&mut self, out: &mut [u8]) -> Result<usize, Infallible> {
        Ok(std::io::Read::read(&mut self.1, out).unwrap())
    }
}

impl<G: group::Groups> Write for Eager<G> {
    async fn write(&mut self, bytes: &[u8]) -> Result<usize, Infallible> {
        self.0.feed(bytes, usize::MAX);
        self.1.extend(reframe(decode(&self.0.drain()), &[1 << 14], 0));
        Ok(bytes.len())
    }

    async fn flush(&mut self) -> Result<(), Infallible> {
        Ok(())
    }
}

#[test]
fn no_poll_has_two_signatures_even_if_each_future_is_dropped() {
    let upper = CA.issue(50, "Upper", Usage::Ca);
    let lower = upper.issue(51, "Lower", Usage::Ca);
    let chain = [lower.certify(&SERVER.template), lower.certificate, upper.certificate];
    let identity =
        Identity::x509(leak(Counting(CLIENT.key.expanded_key())), leak([CLIENT.certificate]));
    let client = ClientConfig::x509(Anchors::new(leak([CA.certificate]), &[COUNTING]), HOST, NOW);
    let server = ServerConfig::new(SERVER.with_chain(&chain)).require_x509(CA.anchors(), NOW);
    let ClearPair { mut client, server } = ClearPair::new((client.with_identity(identity), server));

    let (mut stream, mut polls) =
        (AsyncStream::new(&mut client, Eager(server, [].into())), Vec::new());
    let outcome = loop {
        let poll = pin!(stream.handshake()).poll(&mut Context::from_waker(Waker::noop()));
        polls.extend(Some(OPERATIONS.take()).filter(|&count| count > 0));
        if let Poll::Ready(outcome) = poll {
            break outcome;
        }
    };
    assert_eq!((outcome, stream.into_transport().0.status()), (Ok(()), Ok(Status::Open)));
    assert_eq!(polls, [1, 1, 1, 1, 1 << 8]);
}
