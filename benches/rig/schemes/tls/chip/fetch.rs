//! Fetches a page over post-quantum TLS 1.3, through a UART.
//!
//! Its randomness comes from the host.

use core::convert::Infallible;
use core::time::Duration;

use embedded_io::{BufRead, Write};
use pqmote::hash::{Digest, Hash, Hasher, Sha256};
use pqmote::tls::io::{Stream, StreamError};
use pqmote::tls::{Anchors, Buffers, Client, ClientConfig, FULL_RECORD_LEN, Scheme};
use pqmote_runtime::harness;
use pqmote_runtime::host::{HostRng, RamMeter, Uart};

use super::inputs::{HOST, SMALL_RECORD_LEN, Trust};
use super::replay::ML_DSA_44_HANDSHAKE_LEN;

#[inline(never)]
fn fetch(uart: Uart, rng: &mut HostRng) -> Result<(), StreamError<Infallible>> {
    let Trust { anchor, now } = harness::only_input();
    let (anchors, now) = ([anchor], Duration::from_secs(now));
    let config = ClientConfig::x509(Anchors::new(&anchors, &[Scheme::ML_DSA_44]), HOST, now);
    let buffers = Buffers {
        receive: &mut [0; FULL_RECORD_LEN],
        send: &mut [0; SMALL_RECORD_LEN],
        handshake: &mut [0; ML_DSA_44_HANDSHAKE_LEN],
    };
    let mut client: Client = Client::new(config, buffers, rng);
    let mut stream = Stream::new(&mut client, uart);

    stream.handshake()?;
    if let Some(agreed) = stream.connection().negotiated() {
        defmt::println!("suite: {}", agreed.suite);
        defmt::println!("group: {}", agreed.group);
        agreed.peer_scheme.inspect(|scheme| defmt::println!("server's signature: {}", scheme));
    }

    stream.write_all(b"GET /page.txt HTTP/1.0\r\n\r\n")?;
    let (mut hasher, mut total, mut longest) = (Sha256.hasher(), 0, 0);
    while let data @ [_, ..] = stream.fill_buf()? {
        if total == 0 {
            show_first_lines(data);
        }
        _ = hasher.update(data);
        let len = data.len();
        (total, longest) = (total + len, longest.max(len));
        stream.consume(len);
    }
    let mut digest = Digest::default();
    _ = hasher.finish(&mut digest);
    defmt::println!("{} bytes in all, up to {} in a record, then close_notify", total, longest);
    defmt::println!("SHA-256: {=[u8]:02x}", digest[..4]);
    stream.close()
}

fn show_first_lines(data: &[u8]) {
    for line in data.split(|&byte| byte == b'\n').take(4) {
        defmt::println!("reply: {=str}", str::from_utf8(line.trim_ascii()).unwrap_or("(no text)"));
    }
}

#[inline(always)]
pub fn start() -> ! {
    let ram = RamMeter::start();
    let Ok(mut rng) = HostRng::open() else { harness::fail("the host gives no entropy") };
    match fetch(Uart::enable(), &mut rng) {
        Ok(()) => defmt::println!("peak RAM: {} bytes, with all buffers and the log", ram.peak()),
        Err(why) => defmt::println!("refused: {}", why),
    }
    harness::succeed()
}
