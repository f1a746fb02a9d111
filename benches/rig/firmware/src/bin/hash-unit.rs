//! Verifies with a SHA-256 peripheral that holds one context.
//!
//! The emulated chips have none, so `Driver` is a mock. Put your HAL's driver in its place, and
//! keep the rest.

#![no_std]
#![no_main]

use core::cell::{RefCell, RefMut};

use pqmote::hash::{Digest, Hash, HashError, HashFunction, Hasher, Offload, Sha256};
use pqmote::lms::VerifyingKey;
use pqmote::sig::{Verifier, VerifyError};
use sha2::Digest as _;

#[derive(Default)]
struct Driver {
    context: sha2::Sha256,
    digests: u32,
}

impl Driver {
    fn start(&mut self) {
        self.context.reset();
    }

    fn write(&mut self, data: &[u8]) -> Result<(), HashError> {
        self.context.update(data);
        Ok(())
    }

    fn read_digest(&mut self, digest: &mut Digest) -> Result<(), HashError> {
        self.context.finalize_into_reset(digest.into());
        self.digests += 1;
        Ok(())
    }
}

/// What pqmote takes in place of `Sha256`.
#[derive(Clone, Copy)]
struct Unit<'d>(&'d RefCell<Driver>);

impl<'d> Hash for Unit<'d> {
    const FUNCTION: HashFunction = HashFunction::Sha256;

    type Hasher = UnitHasher<'d>;

    fn hasher(&self) -> UnitHasher<'d> {
        UnitHasher { driver: self.0, claim: None }
    }
}

/// Holds the peripheral from its first `update` until `finish`, or until it is dropped.
struct UnitHasher<'d> {
    driver: &'d RefCell<Driver>,
    claim: Option<RefMut<'d, Driver>>,
}

impl<'d> UnitHasher<'d> {
    /// A second open hash is an error, and never a wrong digest.
    fn take_claim(&mut self) -> Result<RefMut<'d, Driver>, HashError> {
        if let Some(driver) = self.claim.take() {
            return Ok(driver);
        }
        let mut driver = self.driver.try_borrow_mut().map_err(|_| HashError)?;
        driver.start();
        Ok(driver)
    }
}

impl Hasher for UnitHasher<'_> {
    fn update(&mut self, data: &[u8]) -> Result<(), HashError> {
        let driver = self.take_claim()?;
        self.claim.insert(driver).write(data)
    }

    fn finish(&mut self, digest: &mut Digest) -> Result<(), HashError> {
        self.take_claim()?.read_digest(digest)
    }
}

fn verify([key, message, signature]: &[&[u8]; 3]) -> Result<(), VerifyError> {
    let driver = RefCell::new(Driver::default());
    let hash = Offload { short: Unit(&driver), long: Sha256 };
    VerifyingKey::hss(hash, key)?.verify(message, signature)?;
    // The tests run this program, and must notice if the peripheral stands idle.
    assert!(driver.borrow().digests > 0);
    Ok(())
}

pqmote_firmware::program!(verify);
