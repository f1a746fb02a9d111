//! CBOR as a tree, in the subset that SUIT uses: definite lengths, distinct keys and no floats.

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::fmt;

use anyhow::{Context, Result, anyhow, bail, ensure};
use minicbor::data::Type;
use minicbor::{Decoder, decode, encode};

/// Both are more than a device takes.
const MAX_DEPTH: usize = 16;
const MAX_ITEMS: usize = 4096;

pub type Encoder = minicbor::Encoder<Vec<u8>>;
pub type Written<'e> = Result<&'e mut Encoder, encode::Error<Infallible>>;

/// The bytes that `write` produces.
pub fn encoded(write: impl FnOnce(&mut Encoder) -> Written<'_>) -> Vec<u8> {
    let mut encoder = Encoder::new(Vec::new());
    write(&mut encoder).expect("a vector takes any write");
    encoder.into_writer()
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Item<'a> {
    Int(i128),
    Bytes(&'a [u8]),
    Text(&'a str),
    Array(Vec<Self>),
    Map(Vec<(Self, Self)>),
    Tagged(u64, Box<Self>),
    Bool(bool),
    Null,
}

impl<'a> Item<'a> {
    /// The one item that `bytes` hold.
    pub fn decode(bytes: &'a [u8]) -> Result<Self> {
        let mut reader = Reader::new(bytes);
        let item = reader.item()?;
        reader.finish().map(|()| item)
    }

    /// The item inside this byte string.
    pub fn unwrapped(&self) -> Result<Self> {
        Self::decode(self.bytes()?)
    }

    pub fn int(&self) -> Result<i128> {
        let Self::Int(number) = self else { bail!("an integer is expected") };
        Ok(*number)
    }

    pub fn bytes(&self) -> Result<&'a [u8]> {
        let Self::Bytes(bytes) = self else { bail!("a byte string is expected") };
        Ok(bytes)
    }

    pub fn array(&self) -> Result<&[Self]> {
        let Self::Array(items) = self else { bail!("an array is expected") };
        Ok(items)
    }

    pub fn map(&self) -> Result<&[(Self, Self)]> {
        let Self::Map(entries) = self else { bail!("a map is expected") };
        Ok(entries)
    }

    /// The value under `key`, if this is a map that has one.
    pub fn get(&self, key: impl Into<i128>) -> Option<&Self> {
        let key = Self::Int(key.into());
        let found = self.map().ok()?.iter().find(|(other, _)| *other == key);
        found.map(|(_, value)| value)
    }
}

/// Reads items one after another, for a caller that needs their positions.
pub struct Reader<'a> {
    decoder: Decoder<'a>,
    items: usize,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { decoder: Decoder::new(bytes), items: 0 }
    }

    pub fn position(&self) -> usize {
        self.decoder.position()
    }

    /// Reads a tag, if one comes next.
    pub fn tag(&mut self) -> Option<u64> {
        (self.decoder.datatype().ok()? == Type::Tag)
            .then(|| self.decoder.tag().ok())?
            .map(u64::from)
    }

    pub fn map_len(&mut self) -> Result<u64> {
        self.decoder.map().map_err(explain)?.context(INDEFINITE)
    }

    pub fn item(&mut self) -> Result<Item<'a>> {
        self.nested(0)
    }

    pub fn finish(self) -> Result<()> {
        let left = self.decoder.input().len() - self.position();
        ensure!(left == 0, "it has trailing bytes: {left} after its end");
        Ok(())
    }

    fn nested(&mut self, depth: usize) -> Result<Item<'a>> {
        self.items += 1;
        ensure!(depth <= MAX_DEPTH, "its CBOR is nested more than {MAX_DEPTH} deep");
        ensure!(self.items <= MAX_ITEMS, "it has more than {MAX_ITEMS} CBOR items");
        let decoder = &mut self.decoder;
        let simple = match decoder.datatype().map_err(explain)? {
            Type::U8
            | Type::U16
            | Type::U32
            | Type::U64
            | Type::I8
            | Type::I16
            | Type::I32
            | Type::I64
            | Type::Int => decoder.int().map(|number| Item::Int(number.into())),
            Type::Bytes => decoder.bytes().map(Item::Bytes),
            Type::String => decoder.str().map(Item::Text),
            Type::Bool => decoder.bool().map(Item::Bool),
            Type::Null => decoder.null().map(|()| Item::Null),
            Type::Tag => {
                let tag = decoder.tag().map_err(explain)?;
                Ok(Item::Tagged(tag.into(), self.nested(depth + 1)?.into()))
            }
            Type::Array => {
                let len = decoder.array().map_err(explain)?.context(INDEFINITE)?;
                Ok(Item::Array((0..len).map(|_| self.nested(depth + 1)).collect::<Result<_>>()?))
            }
            Type::Map => {
                let len = self.map_len()?;
                let entry = |_| Ok((self.nested(depth + 1)?, self.nested(depth + 1)?));
                let entries: Vec<_> = (0..len).map(entry).collect::<Result<_>>()?;
                check_distinct(entries.iter().map(|(key, _)| key))?;
                Ok(Item::Map(entries))
            }
            Type::BytesIndef | Type::StringIndef | Type::ArrayIndef | Type::MapIndef => {
                bail!(INDEFINITE)
            }
            other => bail!("it has a CBOR item that SUIT does not use ({other})"),
        };
        simple.map_err(explain)
    }
}

const INDEFINITE: &str = "it has an item of indefinite length";

pub fn check_distinct<'i, 'a: 'i>(mut keys: impl Iterator<Item = &'i Item<'a>>) -> Result<()> {
    let mut seen = BTreeSet::new();
    ensure!(keys.all(|key| seen.insert(key)), "a map has a duplicate key");
    Ok(())
}

#[derive(Debug)]
pub struct CutShort;

impl fmt::Display for CutShort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("it is cut short")
    }
}

impl std::error::Error for CutShort {}

fn explain(error: decode::Error) -> anyhow::Error {
    if error.is_end_of_input() { CutShort.into() } else { anyhow!("{error}") }
}
