//! An nRF52840 DK that updates itself through a W5500 on its Arduino header, while it blinks.

#![no_std]
#![no_main]

use core::net::Ipv4Addr;

use embassy_embedded_hal::adapter::BlockingAsync;
use embassy_executor::Spawner;
use embassy_futures::select::select3;
use embassy_net::{Config, Ipv4Cidr, StackResources, StaticConfigV4};
use embassy_net_wiznet::{State, chip::W5500};
use embassy_nrf::gpio::{Input, Level, Output, OutputDrive, Pull};
use embassy_nrf::{bind_interrupts, nvmc::Nvmc, peripherals, rng, spim};
use embassy_time::{Delay, Timer};
use embedded_hal_bus::spi::ExclusiveDevice;
use panic_reset as _;

const BOOTLOADER: config::Bootloader = config::bootloader(pqmote::suit::layout!("../layout.x"));
const MAC: [u8; 6] = [2, 0, 0, 0, 0, 1];
const ADDRESS: Ipv4Addr = Ipv4Addr::new(192, 0, 2, 10);
const SERVER: (Ipv4Addr, u16) = (Ipv4Addr::new(192, 0, 2, 1), 80);

bind_interrupts!(struct Irqs {
    SPIM3 => spim::InterruptHandler<peripherals::SPI3>;
    RNG => rng::InterruptHandler<peripherals::RNG>;
});

#[embassy_executor::task]
async fn blink(mut led: Output<'static>) {
    loop {
        led.toggle();
        Timer::after_millis(500).await;
    }
}

#[embassy_executor::main]
async fn main(spawner: Spawner) {
    let p = embassy_nrf::init(Default::default());
    let led = Output::new(p.P0_13, Level::High, OutputDrive::Standard);
    spawner.spawn(blink(led).expect("one such task"));

    let bus = spim::Spim::new(p.SPI3, Irqs, p.P1_15, p.P1_14, p.P1_13, spim::Config::default());
    let select = Output::new(p.P1_12, Level::High, OutputDrive::Standard);
    let Ok(spi) = ExclusiveDevice::new(bus, select, Delay);
    let interrupt = Input::new(p.P1_03, Pull::Up);
    let reset = Output::new(p.P1_04, Level::High, OutputDrive::Standard);
    let state = &mut State::<2, 2>::new();
    let ethernet =
        embassy_net_wiznet::new::<2, 2, W5500, _, _, _>(MAC, state, spi, interrupt, reset);
    let (device, ethernet) = ethernet.await.expect("a W5500");

    let address = Ipv4Cidr::new(ADDRESS, 24);
    let config = StaticConfigV4 { address, gateway: None, dns_servers: Default::default() };
    let (resources, seed) = (&mut StackResources::<2>::new(), &mut [0; 8]);
    rng::Rng::new(p.RNG, Irqs).fill_bytes(seed).await;
    let (stack, mut network) =
        embassy_net::new(device, Config::ipv4_static(config), resources, u64::from_le_bytes(*seed));

    // With Bluetooth on, pass the `Flash` of nrf-mpsl or nrf-softdevice instead.
    let flash = BlockingAsync::new(Nvmc::new(p.NVMC));
    let update = client::until_updated(stack, SERVER.into(), flash, &BOOTLOADER);
    select3(ethernet.run(), network.run(), update).await;
    cortex_m::peripheral::SCB::sys_reset();
}
