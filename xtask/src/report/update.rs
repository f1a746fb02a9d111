//! The bytes that an update sends, with each signature scheme.

use std::fs;

use anyhow::Result;

use super::plot::{self, Group, Row, Scale};
use super::schemes::{Signature, signatures};
use pqmote_checks::bench::Record;
use pqmote_checks::text::{grouped, table};
use pqmote_runner::Scratch;

/// The cases of Banegas et al.: a title, the image's bytes, and whether the verifier is added.
const UPDATES: [(&str, u64, bool); 4] = [
    ("5 KB module", 5_000, false),
    ("50 KB firmware", 50_000, false),
    ("50 KB and its verifier", 50_000, true),
    ("250 KB and its verifier", 250_000, true),
];

/// Has the command make a key, and sign an envelope for an image of each length.
pub fn envelope_lens<const N: usize>(
    scratch: &Scratch,
    scheme: &Signature,
    image_lens: [u64; N],
) -> Result<[u64; N]> {
    let (name, mut lens) = (scheme.case, image_lens);
    scratch.quietly(&format!("keygen --out {name} {}", scheme.keygen))?;
    for (number, len) in lens.iter_mut().enumerate() {
        fs::write(scratch.path("firmware.bin"), vec![0x55; usize::try_from(*len)?])?;
        let envelope = format!("{name}-{number}.suit");
        scratch.quietly(&format!(
            "suit create --image firmware.bin --sequence 1 --vendor example.com --class sensor \
             --key {name}.key --out {envelope}"
        ))?;
        *len = fs::metadata(scratch.path(&envelope))?.len();
    }
    Ok(lens)
}

/// For each scheme, the bytes that each update sends beside its image.
pub struct Costs(Vec<(Signature, [u64; UPDATES.len()])>);

impl Costs {
    pub fn measure(record: &Record) -> Result<Self> {
        let scratch = Scratch::new()?;
        let of = |scheme: Signature| {
            let verifier = scheme.verifier_len(record, "qemu-m4")?;
            let added = UPDATES.map(|(_, _, has_verifier)| u64::from(has_verifier) * verifier);
            let images = std::array::from_fn(|n| UPDATES[n].1 + added[n]);
            let envelopes: [_; UPDATES.len()] = envelope_lens(&scratch, &scheme, images)?;
            Ok((scheme, std::array::from_fn(|n| envelopes[n] + added[n])))
        };
        signatures().map(of).collect::<Result<_>>().map(Self)
    }

    pub fn table(&self) -> String {
        let least = |update: usize| {
            let sound = self.0.iter().filter(|(scheme, _)| scheme.is_post_quantum());
            sound.map(|(_, extra)| extra[update]).min()
        };
        let rows = self.0.iter().map(|(scheme, extra)| {
            let cell = |(update, (_, image, _)): (usize, (&str, u64, bool))| {
                let mark = if Some(extra[update]) == least(update) { "**" } else { "" };
                let share = 100.0 * extra[update] as f64 / image as f64;
                format!("{mark}{}{mark} (+{share:.1}%)", grouped(image + extra[update]))
            };
            [scheme.name.into()]
                .into_iter()
                .chain(UPDATES.into_iter().enumerate().map(cell))
                .collect()
        });
        table(&[&["Bytes sent"][..], &UPDATES.map(|(title, ..)| title)].concat(), 1, rows)
    }

    pub fn plot(&self) -> String {
        let rows = self.0.iter().map(|(scheme, [_, without, with, _])| Row {
            label: scheme.name.into(),
            values: [*without, *with],
            stands_out: scheme.is_post_quantum(),
        });
        plot::bars(
            "Bytes added to 50 KB of firmware; grey schemes are classical",
            ["The envelope", "With the verifier and its key"],
            &[Group { title: String::new(), rows: rows.collect() }],
            Scale::Shared,
        )
    }
}
