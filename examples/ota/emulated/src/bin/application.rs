//! A sensor that updates itself while it keeps sampling. `cargo xtask demo ota` runs it.

#![no_std]
#![no_main]

use core::net::Ipv4Addr;

use embassy_executor::Spawner;
use embassy_futures::select::select;
use embassy_net::{Config, Ipv4Cidr, StackResources, StaticConfigV4};
use embassy_time::{Duration, Instant, Timer};
use emulated::{AsyncFlash, BOOTLOADER, Flash};

const VERSION: &str = match option_env!("VERSION") {
    Some(version) => version,
    None => "1",
};
const ADDRESS: Ipv4Addr = Ipv4Addr::new(10, 0, 2, 15);
const SERVER: (Ipv4Addr, u16) = (Ipv4Addr::new(10, 0, 2, 100), 80);

/// The device's real job. It reports each time that it has waited longer than ever for its turn.
#[embassy_executor::task]
async fn sample() {
    let mut longest = None;
    for count in 0_u32.. {
        let due = Instant::now() + Duration::from_millis(5);
        Timer::at(due).await;
        let wait = due.elapsed().as_millis();
        if Some(wait) > longest || count % 100 == 0 {
            longest = longest.max(Some(wait));
            log::debug!("sample {count} waited {wait}");
        }
    }
}

#[embassy_executor::main]
async fn main(spawner: Spawner) {
    emulated::start_log();
    mps2::clock::start();
    log::info!("version {VERSION} is running");
    spawner.spawn(sample().expect("one such task"));

    let address = Ipv4Cidr::new(ADDRESS, 24);
    let config = StaticConfigV4 { address, gateway: None, dns_servers: Default::default() };
    let resources = &mut StackResources::<2>::new();
    let (stack, mut network) =
        embassy_net::new(mps2::Lan9118::start(), Config::ipv4_static(config), resources, 1);

    let flash = AsyncFlash(Flash::open());
    select(network.run(), client::until_updated(stack, SERVER.into(), flash, &BOOTLOADER)).await;
    cortex_m::peripheral::SCB::sys_reset();
}
