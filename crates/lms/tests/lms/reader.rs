//! Signatures from a `SignatureReader`. Every test that asks for `Verdicts` also checks that no byte
//! is read twice or past the end.

use std::ops::Range;

use pqmote_core::hash::{HashFunction, Sha256};
use pqmote_lms::{Params, ReadError, SignatureReader, VerifyingKey};
use pqmote_sig::{FormatError, Verification};
use pqmote_testkit::lms::params;

use crate::support::{MESSAGE, Sample, StrictReader, bare, stream};

fn sample(params: Params) -> Sample {
    Sample::new(HashFunction::Sha256, params, 11)
}

fn verify<R: SignatureReader>(
    sample: &Sample,
    reader: R,
    len: usize,
) -> Result<(), ReadError<R::Error>> {
    let key = VerifyingKey::new(Sha256, &sample.key, sample.params.form()).unwrap();
    stream(key.begin_from_reader(reader, len), &[&MESSAGE[..9], &MESSAGE[9..]])
}

fn reads(sample: &Sample) -> Vec<Range<usize>> {
    let mut reader = StrictReader::new(&sample.signature);
    assert_eq!(verify(sample, &mut reader, sample.signature.len()), Ok(()));
    reader.reads
}

#[test]
fn one_level_is_read_in_order_from_start_to_end() {
    for sample in [params(&[(5, 4)]), bare(5, 1), bare(10, 2)].map(sample) {
        assert!(reads(&sample).into_iter().flatten().eq(0..sample.signature.len()));
    }
}

#[test]
fn several_levels_are_read_once_and_completely() {
    let sample = sample(params(&[(5, 4), (5, 2), (5, 4)]));
    let mut bytes: Vec<_> = reads(&sample).into_iter().flatten().collect();
    bytes.sort_unstable();
    assert!(bytes.into_iter().eq(0..sample.signature.len()));
}

#[test]
fn the_stated_length_counts_whatever_the_storage_holds() {
    let sample = sample(params(&[(5, 4), (5, 4)]));
    let (len, flash) = (sample.signature.len(), [&sample.signature[..], &[0xFF; 64]].concat());
    assert_eq!(verify(&sample, StrictReader::new(&flash), len), Ok(()));
    for stated in [0, 3, 100, len / 2, len - 1, len + 1, usize::MAX] {
        let mut reader = StrictReader::new(&flash);
        let cause = if stated < len { FormatError::Truncated } else { FormatError::TrailingBytes };
        assert_eq!(verify(&sample, &mut reader, stated), Err(cause.into()));
        assert!(reader.reads.iter().all(|read| read.end <= stated));
    }
}

#[test]
fn nothing_is_read_before_the_first_update() {
    let sample = sample(params(&[(5, 4)]));
    let key = VerifyingKey::hss(Sha256, &sample.key).unwrap();
    let mut reader = StrictReader::new(&sample.signature);
    let _ = key.begin_from_reader(&mut reader, sample.signature.len());
    assert_eq!(reader.reads, []);
}

/// Fails one read, though it delivers the right bytes even then.
struct Flaky<'a> {
    inner: StrictReader<'a>,
    fail_at: usize,
}

impl SignatureReader for Flaky<'_> {
    type Error = usize;

    fn read_at(&mut self, offset: usize, buffer: &mut [u8]) -> Result<(), usize> {
        let Ok(()) = self.inner.read_at(offset, buffer);
        if self.inner.reads.len() == self.fail_at + 1 { Err(self.fail_at) } else { Ok(()) }
    }
}

#[test]
fn a_failure_of_any_read_is_reported_and_ends_the_reading() {
    let sample = sample(params(&[(5, 4), (5, 4)]));
    let key = VerifyingKey::hss(Sha256, &sample.key).unwrap();
    for fail_at in 0..reads(&sample).len() {
        let mut reader = Flaky { inner: StrictReader::new(&sample.signature), fail_at };
        let mut verification = key.begin_from_reader(&mut reader, sample.signature.len());
        MESSAGE.chunks(20).for_each(|chunk| verification.update(chunk));
        assert_eq!(verification.finish(), Err(ReadError::Reader(fail_at)));
        assert!(verification.finish().is_err());
        assert_eq!(reader.inner.reads.len(), fail_at + 1);
    }
}
