//! What the boards share: the update itself, and as much HTTP as that needs.

#![no_std]

mod http;
mod update;

use config::Bootloader;
use embassy_net::{IpEndpoint, Stack};
use embassy_time::Timer;
use embedded_storage_async::nor_flash::NorFlash;
use pqmote::suit::Installed;
use pqmote::suit::asynch::SharedFlash;

#[derive(Debug)]
#[expect(dead_code, reason = "the fields are for the log")]
enum Failure {
    Refused(pqmote::suit::Error),
    Http(http::Error),
}

impl From<pqmote::suit::Error> for Failure {
    fn from(cause: pqmote::suit::Error) -> Self {
        Self::Refused(cause)
    }
}

impl From<http::Error> for Failure {
    fn from(cause: http::Error) -> Self {
        Self::Http(cause)
    }
}

/// Asks `server` for updates until one is installed. The caller then resets, to boot it.
pub async fn until_updated(
    stack: Stack<'_>,
    server: IpEndpoint,
    flash: impl NorFlash,
    bootloader: &Bootloader,
) {
    let (flash, http) = (&SharedFlash::new(flash), &mut http::Client::new(stack, server));
    loop {
        stack.wait_config_up().await;
        match update::update(http, flash, bootloader).await {
            Ok(Installed::Pending) => return log::info!("installed the update"),
            Ok(_) => log::info!("up to date"),
            Err(cause) => log::warn!("no update: {cause:?}"),
        }
        Timer::after_secs(60).await;
    }
}
