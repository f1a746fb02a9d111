//! A sensor that makes its key, gets a certificate, and publishes twice over mutual TLS.
//! `cargo xtask demo mqtt` runs it against mosquitto.

#![no_std]
#![no_main]

mod factory;
mod host;
mod meters;
mod publish;

use core::net::Ipv4Addr;

use embassy_executor::Spawner;
use embassy_futures::select::select;
use embassy_net::tcp::TcpSocket;
use embassy_net::{Config, Ipv4Cidr, Stack, StackResources, StaticConfigV4};
use embassy_time::Duration;
use pqmote::rand_core::TryRng;
use semihosting::{println, process};

use self::factory::Device;
use self::meters::Counted;

const ADDRESS: Ipv4Addr = Ipv4Addr::new(10, 0, 2, 15);
const BROKER: (Ipv4Addr, u16) = (Ipv4Addr::new(10, 0, 2, 100), 8883);

async fn sense(stack: Stack<'_>) {
    let device = &mut Device::blank();
    device.enrol().await;

    // mosquitto's ticket holds our certificate. Keep it in RAM that a deep sleep retains.
    let ticket = &mut [0; 4608];
    for reading in ["21.5", "21.7"] {
        let [incoming, outgoing] = &mut [[0; 1536]; 2];
        let mut socket = TcpSocket::new(stack, incoming, outgoing);
        socket.set_timeout(Some(Duration::from_secs(120)));
        socket.connect(BROKER).await.expect("the broker listens");

        let mut line = Counted::new(&mut socket);
        meters::forget_the_peak();
        let agreed = publish::publish(&mut line, device, ticket, reading).await;
        let kind = if agreed.is_resumed { "resumed" } else { "full" };
        println!("{kind} handshake with {}: published {reading}", agreed.group);
        println!("  bytes: {} sent, {} received", line.sent, line.received);
        println!("  RAM: {} static, {} of stack", meters::static_len(), meters::peak_stack_len());
        socket.close();
        _ = socket.flush().await;
    }
}

#[embassy_executor::main]
async fn main(_spawner: Spawner) {
    mps2::clock::start();
    let address = Ipv4Cidr::new(ADDRESS, 24);
    let config = StaticConfigV4 { address, gateway: None, dns_servers: Default::default() };
    let (resources, seed) =
        (&mut StackResources::<1>::new(), host::Rng.try_next_u64().expect("entropy"));
    let (stack, mut network) =
        embassy_net::new(mps2::Lan9118::start(), Config::ipv4_static(config), resources, seed);
    select(network.run(), sense(stack)).await;
    process::exit(0)
}
