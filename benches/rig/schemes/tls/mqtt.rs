//! `cargo xtask demo mqtt`: the application in `examples/mqtt` publishes to a real mosquitto.

use std::fs::{self, File};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use pqmote_boards::Board;
use pqmote_checks::Skipped;
use pqmote_checks::networked::{Emulator, Server, build_example, built_example};
use pqmote_runner::{project, setup};

use super::openssl::{self, OpenSsl};

const TARGET: &str = "thumbv8m.main-none-eabihf";
const NO_BROKER: &str = "it needs micromamba, to install a mosquitto that has ML-DSA";

pub fn run(board: Option<&'static Board>) -> Result<()> {
    ensure!(board.is_none_or(|it| it.name == "qemu-m33"), "this demo runs only on qemu-m33");
    let openssl = &OpenSsl::new()?.context(Skipped(openssl::MISSING))?;
    project::run(&mut build_example("mqtt", "mqtt", TARGET)?)?;
    fs::copy(built_example("mqtt", TARGET, "debug")?, openssl.path("sensor.elf"))?;

    println!("{} makes an ML-DSA-44 CA, and a certificate for mosquitto", openssl.version()?);
    for (name, issuer) in [("ca", None), ("broker", Some("ca"))] {
        openssl.run(&format!("genpkey -algorithm ML-DSA-44 -out {name}.key"))?;
        fs::write(openssl.path(&format!("{name}.der")), openssl.certify(name, issuer)?)?;
    }
    let broker = start_broker(openssl)?;

    let sensor = &mut Emulator::power_on(
        "-M mps2-an505 -kernel sensor.elf",
        &openssl.path(""),
        8883,
        &broker,
    )?;
    let mut expect = |words: &str| {
        let line =
            sensor.next_line().with_context(|| format!("the sensor never said `{words}`"))?;
        println!("qemu-m33: {line}");
        if !line.contains(words) {
            let rest = sensor.next_line().unwrap_or_default();
            anyhow::bail!(
                "{rest}\nit should have said `{words}`. mosquitto said:\n{}",
                log(openssl)?
            );
        }
        Ok(())
    };
    expect("a request of")?;
    println!("OpenSSL verifies the request, and issues a certificate");
    fs::write(openssl.path("client.cnf"), "extendedKeyUsage = clientAuth")?;
    openssl.run("x509 -req -inform der -in device.csr -CA ca.crt -CAkey ca.key -extfile client.cnf -outform der -out issued")?;
    fs::rename(openssl.path("issued"), openssl.path("device.der"))?;
    for kind in ["full", "resumed"] {
        [&format!("{kind} handshake with X25519MLKEM768"), "bytes:", "RAM:"]
            .into_iter()
            .try_for_each(&mut expect)?;
    }

    let log = log(openssl)?;
    let is_news = |line: &&str| {
        line.contains("u'sensor-17'") || line.contains("Received PUBLISH from sensor-17")
    };
    let news: Vec<_> = log.lines().filter(is_news).collect();
    news.iter().for_each(|line| println!("mosquitto: {line}"));
    ensure!(
        news.len() == 4,
        "mosquitto should have known the sensor twice, and got two readings:\n{log}"
    );
    println!(
        "Bytes are all that went through TCP. RAM is the whole program's, with its network stack and keys."
    );
    Ok(())
}

fn log(openssl: &OpenSsl) -> Result<String> {
    Ok(fs::read_to_string(openssl.path("broker.log"))?)
}

fn start_broker(openssl: &OpenSsl) -> Result<Server> {
    let program = setup::mosquitto()?.context(Skipped(NO_BROKER))?;
    Server::start(|address| {
        // Started as root, it would otherwise become a user who cannot read the key.
        let settings = format!(
            "user root\nlog_type all\nlog_timestamp false\nlistener {} {}\ncafile ca.crt\ncertfile broker.crt\n\
             keyfile broker.key\nrequire_certificate true\nuse_identity_as_username true\n",
            address.port(),
            address.ip()
        );
        fs::write(openssl.path("broker.conf"), settings)?;
        let mut mosquitto = Command::new(program);
        mosquitto.args(["-c", "broker.conf"]).current_dir(openssl.path(""));
        mosquitto
            .env("OPENSSL_CONF", openssl.path("empty.cnf"))
            .stderr(File::create(openssl.path("broker.log"))?);
        Ok(mosquitto)
    })
}
