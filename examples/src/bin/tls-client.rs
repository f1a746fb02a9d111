//! A TLS 1.3 client that pins its server's ML-DSA key. The server runs here too.
//!
//! Over a socket, `tls::io::Stream` does what `carry` does. `cargo xtask demo tls` shows that, with
//! OpenSSL as the server.

#![no_std]
#![no_main]

use examples::HostRng;
use pqmote::mldsa::{MlDsa44, SeedKey};
use pqmote::tls::{
    Buffers, Client, ClientConfig, Error, Identity, Pin, Scheme, Server, ServerConfig, Status,
};
use semihosting::{println, process};

/// Everyone can read this one. A real server's is secret, and the client has only its public key.
const SERVER_SEED: [u8; 32] = [7; 32];

/// Moves what each side has to send to the other.
fn carry(client: &mut Client<'_>, server: &mut Server<'_>) -> Result<(), Error> {
    let taken = server.receive(client.outgoing())?;
    client.sent(taken);
    let taken = client.receive(server.outgoing())?;
    server.sent(taken);
    Ok(())
}

fn talk() -> Result<(), Error> {
    let key = SeedKey::<MlDsa44>::from_seed(&SERVER_SEED);
    let (mut signer, public) = (key.expanded_key(), key.public_key().as_bytes());
    let [receive, send, handshake] = &mut [[0; 3000]; 3];
    let config = ServerConfig::new(Identity::raw_key(&mut signer, public));
    let mut server: Server =
        Server::new(config, Buffers { receive, send, handshake }, &mut HostRng);

    let pins = [Pin::new(Scheme::ML_DSA_44, public)];
    let [receive, send, handshake] = &mut [[0; 3000]; 3];
    let config = ClientConfig::pinned(&pins);
    let mut client: Client =
        Client::new(config, Buffers { receive, send, handshake }, &mut HostRng);

    while server.status()? == Status::Handshaking {
        carry(&mut client, &mut server)?;
    }
    client.write(b"hello")?;
    carry(&mut client, &mut server)?;
    println!("the server read: {}", str::from_utf8(server.readable()?).unwrap_or("no text"));
    Ok(())
}

#[examples::entry]
fn main() -> ! {
    talk().expect("a connection");
    process::exit(0)
}
