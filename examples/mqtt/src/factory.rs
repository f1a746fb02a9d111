//! What happens once, on the production line. A real device would keep the results in flash.

use pqmote::Secret;
use pqmote::mldsa::{ExpandedKey, MlDsa44, ParameterSet};
use pqmote::tls::SigningRequest;
use semihosting::println;

use crate::host::{self, File};

pub struct Device {
    key: Secret<{ MlDsa44::EXPANDED_KEY_LEN }>,
    pub certificate: File,
    pub ca: File,
}

impl Device {
    pub const fn blank() -> Self {
        Self { key: Secret::zeroed(), certificate: File::EMPTY, ca: File::EMPTY }
    }

    pub async fn enrol(&mut self) {
        self.request_a_certificate();
        self.ca.wait_for(c"ca.der").await;
        self.certificate.wait_for(c"device.der").await;
    }

    /// The private key never leaves the device.
    #[inline(never)]
    fn request_a_certificate(&mut self) {
        let mut key =
            ExpandedKey::<MlDsa44>::generate(&mut host::Rng, &mut self.key).expect("entropy");
        let (public, out) = (&mut [0; MlDsa44::PUBLIC_KEY_LEN], &mut [0; 4096]);
        let public = key.public_key(public).expect("it fits").as_bytes();
        let request = SigningRequest::new("sensor-17").write(&mut key, public, &mut host::Rng, out);
        let request = request.expect("it fits");
        semihosting::fs::write(c"device.csr", request).expect("the host takes it");
        println!("made an ML-DSA-44 key, and a request of {} bytes", request.len());
    }

    pub fn key(&self) -> ExpandedKey<'_, MlDsa44> {
        ExpandedKey::new(self.key.expose()).expect("it was generated")
    }
}
