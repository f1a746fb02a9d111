//! An RP2350 that updates itself through a W5500 on SPI0, while it blinks.

#![no_std]
#![no_main]

use core::net::Ipv4Addr;

use embassy_executor::Spawner;
use embassy_futures::select::select3;
use embassy_net::{Config, Ipv4Cidr, StackResources, StaticConfigV4};
use embassy_net_wiznet::{State, chip::W5500};
use embassy_rp::flash::{Async, Flash};
use embassy_rp::gpio::{Input, Level, Output, Pull};
use embassy_rp::peripherals::{DMA_CH0, DMA_CH1, DMA_CH2, TRNG};
use embassy_rp::{bind_interrupts, dma, spi, trng};
use embassy_time::{Delay, Timer};
use embedded_hal_bus::spi::ExclusiveDevice;
use panic_reset as _;

const BOOTLOADER: config::Bootloader = config::bootloader(pqmote::suit::layout!("../layout.x"));
const MAC: [u8; 6] = [2, 0, 0, 0, 0, 1];
const ADDRESS: Ipv4Addr = Ipv4Addr::new(192, 0, 2, 10);
const SERVER: (Ipv4Addr, u16) = (Ipv4Addr::new(192, 0, 2, 1), 80);

bind_interrupts!(struct Irqs {
    DMA_IRQ_0 => dma::InterruptHandler<DMA_CH0>, dma::InterruptHandler<DMA_CH1>, dma::InterruptHandler<DMA_CH2>;
    TRNG_IRQ => trng::InterruptHandler<TRNG>;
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
    let p = embassy_rp::init(Default::default());
    spawner.spawn(blink(Output::new(p.PIN_25, Level::Low)).expect("one such task"));

    let (clock, out, into, settings) = (p.PIN_18, p.PIN_19, p.PIN_16, spi::Config::default());
    let bus = spi::Spi::new(p.SPI0, clock, out, into, p.DMA_CH0, p.DMA_CH1, Irqs, settings);
    let Ok(spi) = ExclusiveDevice::new(bus, Output::new(p.PIN_17, Level::High), Delay);
    let (interrupt, reset) = (Input::new(p.PIN_21, Pull::Up), Output::new(p.PIN_20, Level::High));
    let state = &mut State::<2, 2>::new();
    let ethernet =
        embassy_net_wiznet::new::<2, 2, W5500, _, _, _>(MAC, state, spi, interrupt, reset);
    let (device, ethernet) = ethernet.await.expect("a W5500");

    let address = Ipv4Cidr::new(ADDRESS, 24);
    let config = StaticConfigV4 { address, gateway: None, dns_servers: Default::default() };
    let resources = &mut StackResources::<2>::new();
    let seed = trng::Trng::new(p.TRNG, Irqs, trng::Config::default()).blocking_next_u64();
    let (stack, mut network) =
        embassy_net::new(device, Config::ipv4_static(config), resources, seed);

    let flash = Flash::<_, Async, { 2 << 20 }>::new(p.FLASH, p.DMA_CH2, Irqs);
    let update = client::until_updated(stack, SERVER.into(), flash, &BOOTLOADER);
    select3(ethernet.run(), network.run(), update).await;
    cortex_m::peripheral::SCB::sys_reset();
}
