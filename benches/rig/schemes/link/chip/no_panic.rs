//! The receiver.

use pqmote::counter::Counter;
use pqmote::link::{Buffers, Counters, Link};
use pqmote::sig::Verifier;
use pqmote_runtime::unknown::{Driver, any, keep};

pub fn receive() -> Option<()> {
    let counters: Counters<Counter<Driver>> = any();
    let buffers: &mut Buffers<3000, 3000> = any();
    let mut link = Link::<dyn Verifier, _>::new(any(), any(), counters, buffers).ok()?;
    while any() {
        keep(link.receive(any()));
        keep(link.step(any()));
        keep(link.poll(&mut Driver, any()));
        keep(link.wait(&mut Driver, &mut Driver, any()));
    }
    Some(())
}
