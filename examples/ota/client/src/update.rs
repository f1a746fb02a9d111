//! All that an application needs of pqmote to update itself.

use config::{Bootloader, ENVELOPE_LEN};
use embedded_storage_async::nor_flash::NorFlash;
use pqmote::suit::Installed;
use pqmote::suit::asynch::{BootState, SharedFlash, Updater};

use crate::{Failure, http};

pub async fn update<F: NorFlash>(
    http: &mut http::Client<'_>,
    flash: &SharedFlash<F>,
    bootloader: &Bootloader,
) -> Result<Installed, Failure> {
    let mut state = BootState::open(flash, bootloader.layout().state.clone()).await?;
    let (received, buffer) = (&mut [0; ENVELOPE_LEN], &mut [0; ENVELOPE_LEN]);
    let envelope = http.get("update.suit", 0).await?.read_all(received).await?;

    // This image has reached the server, so it could fetch a fix. That makes it worth keeping.
    state.confirm().await?;
    log::info!("release {} is confirmed", state.floor());

    let mut updater = Updater::for_bootloader(bootloader, &mut state, flash)?;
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
