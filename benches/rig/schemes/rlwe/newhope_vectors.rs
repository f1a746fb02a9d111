//! NewHope's round-2 known answers. Those from before the 2020 revision count as skipped.

use std::path::Path;

use anyhow::{Result, ensure};
use pqmote::kex::KeyExchange;
use pqmote_rlwe::{Cca, Cpa, ExpandedKey, hazmat};
use pqmote_testkit::vectors::drbg::NistDrbg;
use pqmote_testkit::vectors::kat;

use pqmote_checks::vectors::{Effort, Tally, each_file_ending};

type Check = fn(&kat::Record) -> Result<()>;

/// By the name of the file.
const SCHEMES: [(&str, Check); 4] = [
    ("newhope512cpa", cpa::<512>),
    ("newhope1024cpa", cpa::<1024>),
    ("newhope512cca", cca::<512>),
    ("newhope1024cca", cca::<1024>),
];

pub fn run(folder: &Path, _: Effort) -> Result<Tally> {
    each_file_ending("rsp", folder, |path, file| {
        let scheme = SCHEMES.iter().find(|(name, _)| file.contains(name) && !file.contains("2019"));
        let outcome = |record: &kat::Record| {
            scheme.map_or(Tally::SKIPPED, |(_, check)| {
                let count = record.get("count").unwrap_or("?");
                Tally::of(format!("{file}, count {count}"), check(record))
            })
        };
        Ok(kat::read(path)?.iter().map(outcome).sum())
    })
}

fn cpa<const N: usize>(record: &kat::Record) -> Result<()> {
    exchange::<Cpa<N>>(record, |secret| {
        let mut encoded = vec![0; 14 * N / 8];
        hazmat::encode_cpa_secret(secret, &mut encoded);
        Ok(encoded)
    })
}

fn cca<const N: usize>(record: &kat::Record) -> Result<()> {
    exchange::<Cca<N>>(record, |secret| {
        Ok(secret
            .expand(&mut pqmote::Secret::<{ ExpandedKey::<1024>::LEN }>::zeroed())
            .expose()
            .to_vec())
    })?;
    let shared = ExpandedKey::<N>::new(&record.bytes("sk")?)?.decapsulate(&record.bytes("ct")?)?;
    ensure!(shared.expose() == record.bytes("ss")?, "the encoded key gives another secret");
    Ok(())
}

fn exchange<K: KeyExchange>(
    record: &kat::Record,
    encode: impl Fn(&K::Secret) -> Result<Vec<u8>>,
) -> Result<()> {
    let mut rng = NistDrbg::for_record(record)?;
    let (mut offer, mut reply) = (vec![0; K::OFFER_LEN], vec![0; K::REPLY_LEN]);
    let (secret, offer) = K::offer(&mut rng, &mut offer)?;
    ensure!(offer == record.bytes("pk")?, "another public key");
    ensure!(encode(&secret)? == record.bytes("sk")?, "another secret key");
    let (shared, reply) = K::reply(offer, &mut rng, &mut reply)?;
    ensure!(reply == record.bytes("ct")?, "another ciphertext");
    ensure!(shared.expose() == record.bytes("ss")?, "encapsulation gives another secret");
    ensure!(K::finish(secret, reply)? == shared, "decapsulation gives another secret");
    Ok(())
}
