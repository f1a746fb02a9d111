//! Which signature schemes suit a device's updates.

use anyhow::{Context, Result, ensure};
use pqmote_boards::Board;

use super::schemes::{Signature, signatures};
use super::update::envelope_lens;
use pqmote_checks::bench::{EMULATED, Record};
use pqmote_checks::text::grouped;
use pqmote_runner::Scratch;

#[derive(clap::Args)]
#[group(requires_all = ["ram", "flash", "image", "link"])]
pub struct Device {
    /// The RAM that checking an update may use, as in 32K (K is 1,024 bytes, and M 1,024 K)
    #[arg(long, required = false, value_name = "SIZE", value_parser = size)]
    ram: u64,
    /// The flash for two images, their envelopes and the verifier
    #[arg(long, required = false, value_name = "SIZE", value_parser = size)]
    flash: u64,
    /// The size of an image
    #[arg(long, required = false, value_name = "SIZE", value_parser = size)]
    image: u64,
    /// The link's net rate per second, as in 9600bit, 20kbit or 1Mbit
    #[arg(long, required = false, value_name = "RATE", value_parser = rate)]
    link: u64,
    /// The emulated board with the device's core [default: qemu-m4]
    #[arg(long, value_parser = crate::board())]
    board: Option<&'static Board>,
    /// Add the verifier to each image, instead of keeping it in a bootloader
    #[arg(long)]
    with_verifier: bool,
}

pub const EXAMPLE: Device = Device {
    ram: 32 << 10,
    flash: 128 << 10,
    image: 50 << 10,
    link: 20_000,
    board: None,
    with_verifier: false,
};

fn scaled(text: &str, [kilo, mega]: [f64; 2]) -> Option<u64> {
    let (number, factor) = match (text.strip_suffix('k'), text.strip_suffix('m')) {
        (Some(number), _) => (number, kilo),
        (_, Some(number)) => (number, mega),
        _ => (text, 1.0),
    };
    let value = number.trim().parse::<f64>().ok()? * factor;
    (1.0..=f64::from(1 << 30)).contains(&value).then_some(value as u64)
}

fn size(text: &str) -> Result<u64> {
    let text = text.to_lowercase();
    let number = text.trim_end_matches("ib").trim_end_matches('b');
    scaled(number, [1024.0, 1024.0 * 1024.0]).context("a size is 1 to 1024M, such as 5000 or 32K")
}

fn rate(text: &str) -> Result<u64> {
    ensure!(!text.contains("Bps"), "that is bytes: give bits per second, such as 20kbit");
    let text = text.to_lowercase();
    let number = text.trim_end_matches("/s").trim_end_matches("bit").trim_end_matches("bps");
    scaled(number, [1e3, 1e6]).context("a rate is in bits per second, such as 9600bit or 20kbit")
}

/// What updates with one scheme take.
struct Needs {
    scheme: Signature,
    ram: u64,
    flash: u64,
    sent: u64,
    instructions: u64,
}

impl Device {
    /// The scheme's verifier, and what SUIT adds to that of LMS.
    fn needs(&self, scheme: Signature, record: &Record, scratch: &Scratch) -> Result<Needs> {
        let board = self.board.map_or("qemu-m4", |board| board.name);
        ensure!(EMULATED.contains(&board), "there are figures for {}", EMULATED.join(", "));
        let values = |case| record.values(case, "fast", board);
        let (own, suit, lms) =
            (values(scheme.case)?, values("suit-verify-lms-50k")?, values("lms-verify-h10w4")?);
        let verifier = scheme.verifier_len(record, board)? + (suit.flash - lms.flash);

        let (carried, resident) = if self.with_verifier { (verifier, 0) } else { (0, verifier) };
        let [envelope] = envelope_lens(scratch, &scheme, [self.image + carried])?;
        let sent = self.image + carried + envelope;
        let ram = own.stack + (suit.stack - lms.stack);
        Ok(Needs { scheme, ram, flash: 2 * sent + resident, sent, instructions: own.count })
    }

    fn shortfalls(&self, needs: &Needs) -> Vec<String> {
        [("RAM", needs.ram, self.ram), ("flash", needs.flash, self.flash)]
            .into_iter()
            .filter(|(_, needed, there)| needed > there)
            .map(|(what, needed, there)| {
                format!("{} B of {what}, {} too many", grouped(needed), grouped(needed - there))
            })
            .collect()
    }

    /// Those that fit, with the fewest bytes to send first, and the others.
    fn rank(&self, mut all: Vec<Needs>) -> (Vec<Needs>, Vec<Needs>) {
        all.sort_by_key(|needs| needs.sent);
        all.into_iter().partition(|needs| self.shortfalls(needs).is_empty())
    }
}

fn reason(needs: &Needs, fitting: &[Needs]) -> String {
    let mut reasons = vec![match needs.sent - fitting[0].sent {
        0 => "sends the least".into(),
        more => format!("sends {} B more", grouped(more)),
    }];
    let leads = |figure: fn(&Needs) -> u64| fitting.iter().all(|it| figure(needs) <= figure(it));
    reasons.extend(leads(|it| it.ram).then(|| "least RAM".into()));
    reasons.extend(leads(|it| it.flash).then(|| "least flash".into()));
    reasons.extend(leads(|it| it.instructions).then(|| "fastest".into()));
    format!("{}. {}", reasons.join(", "), needs.scheme.status)
}

pub fn print(device: &Device, record: &Record) -> Result<()> {
    let scratch = Scratch::new()?;
    let sound = signatures().filter(Signature::is_post_quantum);
    let all: Result<_> = sound.map(|scheme| device.needs(scheme, record, &scratch)).collect();
    let (fitting, others) = device.rank(all?);

    if !fitting.is_empty() {
        println!("   scheme             sent   seconds      RAM      flash  instructions  why");
    }
    for (place, needs) in (1..).zip(&fitting) {
        let [sent, ram, flash, count] =
            [needs.sent, needs.ram, needs.flash, needs.instructions].map(grouped);
        let (name, seconds) = (needs.scheme.name, 8.0 * needs.sent as f64 / device.link as f64);
        println!(
            "{place}. {name:<12} {sent:>10} {seconds:>9.1} {ram:>8} {flash:>10} {count:>13}  {}",
            reason(needs, &fitting)
        );
    }
    for needs in &others {
        println!("-  {:<12} needs {}", needs.scheme.name, device.shortfalls(needs).join("; "));
    }
    println!(
        "\nRAM and flash are estimates, in bytes: a verifier's figures, and what SUIT adds to those \
         of LMS.\nFlash holds two images with their envelopes. Instructions are for the signature \
         alone, under QEMU."
    );
    ensure!(!fitting.is_empty(), "no post-quantum scheme fits this device");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_and_rates_are_read_as_people_write_them() {
        for (text, bytes) in [("5000", 5000), ("32K", 32768), ("32 KiB", 32768), ("1.5MB", 3 << 19)]
        {
            assert_eq!(size(text).unwrap(), bytes);
        }
        for (text, bits) in [("9600", 9600), ("20kbit", 20_000), ("1Mbit/s", 1_000_000)] {
            assert_eq!(rate(text).unwrap(), bits);
        }
        for text in ["", "0", "-1", "K", "nan", "inf", "1e30", "20kbyte", "20kBps"] {
            assert!(size(text).is_err() && rate(text).is_err(), "{text}");
        }
    }

    #[test]
    fn what_fits_is_ranked_by_the_bytes_sent() {
        let (ram, flash) = (EXAMPLE.ram, EXAMPLE.flash);
        let figures = [[ram, flash, 30], [ram + 1, 1, 10], [1, flash + 1, 15], [1, flash, 20]];
        let all = (signatures().zip(figures)).map(|(scheme, [ram, flash, sent])| Needs {
            scheme,
            ram,
            flash,
            sent,
            instructions: sent,
        });
        let (fitting, others) = EXAMPLE.rank(all.collect());
        assert_eq!(Vec::from_iter(fitting.iter().map(|needs| needs.sent)), [20, 30]);
        assert!(
            reason(&fitting[0], &fitting).starts_with("sends the least, least RAM, least flash")
        );
        assert!(reason(&fitting[1], &fitting).starts_with("sends 10 B more, least flash."));
        assert_eq!(EXAMPLE.shortfalls(&others[0]), ["32,769 B of RAM, 1 too many"]);
        assert_eq!(EXAMPLE.shortfalls(&others[1]), ["131,073 B of flash, 1 too many"]);
    }
}
