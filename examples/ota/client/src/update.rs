//! All that an application needs of pqmote to update itself.

use embedded_storage_async::nor_flash::NorFlash;
use pqmote::suit::asynch::{BootState, SharedFlash, Updater};
use pqmote::suit::{Identity, Installed, Layout, Policy, Scheme, TrustStore, TrustedKey};

use crate::{Failure, http};

include!(env!("RELEASE_KEY"));

// The boot loader must have the same three.
pub const TRUST: TrustStore =
    TrustStore::new(&[TrustedKey::new(Scheme::LMS, &PUBLIC_KEY)], Policy::ANY);
pub const DEVICE: Identity = Identity::named("example.com", "sensor");
pub const ENVELOPE_LEN: usize = 3072;

pub async fn update<F: NorFlash>(
    http: &mut http::Client<'_>,
    flash: &SharedFlash<F>,
    layout: &Layout,
) -> Result<Installed, Failure> {
    let mut state = BootState::open(flash, layout.state.clone()).await?;
    let (received, buffer) = (&mut [0; ENVELOPE_LEN], &mut [0; ENVELOPE_LEN]);
    let envelope = http.get("update.suit", 0).await?.read_all(received).await?;

    // This image has reached the server, so it could fetch a fix. That makes it worth keeping.
    state.confirm().await?;
    log::info!("release {} is confirmed", state.floor());

    let mut updater = Updater::from_layout(&TRUST, &DEVICE, &mut state, flash, layout)?;
    let mut download = updater.begin(envelope, buffer).await?;
    if let Some(request) = download.request() {
        log::info!("fetching {} from offset {}", request.uri, request.offset);
        let mut response = http.get(request.uri, request.offset).await?;
        while let Some((offset, bytes)) = response.next(received).await? {
            download.write(offset, bytes).await?;
            log::debug!("stored {}", offset as usize + bytes.len());
        }
    }
    Ok(download.finish().await?)
}
