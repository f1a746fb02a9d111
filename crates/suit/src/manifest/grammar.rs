//! Checks all of a manifest before any of it runs, the branches not taken too. So no update stops
//! halfway at something that this processor does not know.

use super::labels::*;
use super::{COMMON, COMPONENTS, Manifest, Phase, SEQUENCE_NUMBER, SHARED, component};
use crate::cbor::{ARRAY, BYTES, Item, MAP, NULL, TAG, TEXT, TRUE, UNSIGNED};
use crate::envelope::is_severable;
use crate::numbers::PEN_TAG;
use crate::numbers::member::{self, REFERENCE_URI, VERSION};
use crate::{Error, Malformed, limits};

const UNEXPECTED: Result<(), Error> = Err(Error::Malformed(Malformed::UnexpectedItem));
const MISPLACED: Result<(), Error> = Err(Error::Malformed(Malformed::Misplaced));

/// Checks a byte string that holds a manifest or a sequence.
#[inline(never)]
fn check_wrapped(wrapped: Item<'_>, major: u8) -> Result<(), Malformed> {
    match wrapped.content().len() {
        ..=limits::MANIFEST_LEN => wrapped.check_inner(major),
        _ => Err(Malformed::TooLong),
    }
}

impl Manifest<'_> {
    /// An extension may change what the rest means, so no unknown member is passed over.
    #[inline(never)]
    pub(crate) fn check(&self) -> Result<(), Error> {
        check_wrapped(self.envelope.manifest(), MAP)?;
        if self.member(VERSION).first() != 1 {
            return Err(Error::UnsupportedVersion);
        }
        self.member(SEQUENCE_NUMBER).expect(UNSIGNED)?;
        self.member(COMMON).check_inner(MAP)?;
        component::check(self.common(COMPONENTS))?;
        let mut entries = self.member(COMMON).inner().items();
        while let Some(key) = entries.next() {
            match (key.first(), entries.pop()) {
                (COMPONENTS, _) => {}
                (SHARED, sequence) => self.check_sequence(sequence, SHARED, 0)?,
                _ => return Err(Error::UnknownMember(key.short_label())),
            }
        }

        for key in self.envelope.map().items().step_by(2).map(Item::first) {
            if is_severable(key) && !self.member(key).is(ARRAY) {
                return Err(Error::SeverableMismatch);
            }
        }
        let mut entries = self.envelope.manifest().inner().items();
        while let Some(label) = entries.next() {
            let (key, mut value) = (label.first(), entries.pop());
            // A digest stands for a member of the envelope (section 8.6).
            if is_severable(key) && value.is(ARRAY) {
                self.hashes.check(value)?;
                let digest = core::mem::replace(&mut value, self.envelope.map().get(key));
                if !value.is_present() {
                    continue;
                }
                self.hashes.compare_bytes(digest, value.0, Error::SeverableMismatch)?;
            }
            match key {
                VERSION | SEQUENCE_NUMBER | COMMON => {}
                REFERENCE_URI => value.expect(TEXT)?,
                member::TEXT => value.check_inner(MAP)?,
                _ if Phase::has_key(key) => self.check_sequence(value, key, 0)?,
                _ => return Err(Error::UnknownMember(label.short_label())),
            }
        }
        Ok(())
    }

    /// `within` is the key of the outermost sequence.
    fn check_sequence(&self, wrapped: Item<'_>, within: u8, depth: usize) -> Result<(), Error> {
        if depth > limits::SEQUENCE_DEPTH {
            return Err(Malformed::TooDeep.into());
        }
        check_wrapped(wrapped, ARRAY)?;
        let (sequence, len) = (wrapped.inner(), wrapped.inner().count());
        if len == 0 || len % 2 == 1 {
            return UNEXPECTED;
        }
        let mut items = sequence.items();
        while let Some(command) = items.next() {
            let argument = items.pop();
            match command.label() {
                SET_COMPONENT_INDEX => self.check_selection(argument)?,
                OVERRIDE_PARAMETERS => self.check_parameters(argument, within, depth)?,
                RUN_SEQUENCE => self.check_sequence(argument, within, depth + 1)?,
                TRY_EACH if !argument.is(ARRAY) || argument.count() < 2 => return UNEXPECTED,
                TRY_EACH => {
                    let mut branches = argument.items();
                    // Only the last may be nil.
                    while !matches!(branches.0, [] | [NULL]) {
                        self.check_sequence(branches.pop(), within, depth + 1)?;
                    }
                }
                WRITE | FETCH | COPY if within == SHARED => return MISPLACED,
                INVOKE if within != Phase::Invoke as u8 => return MISPLACED,
                // The argument is a reporting policy, which is a hint.
                CHECK_VENDOR | CHECK_CLASS | CHECK_DEVICE | IMAGE_MATCH | CHECK_SLOT
                | CHECK_CONTENT | ABORT | WRITE | FETCH | COPY | INVOKE => {
                    argument.expect(UNSIGNED)?;
                }
                _ => return Err(Error::UnknownCommand(command.short_label())),
            }
        }
        // Last, since a command that we do not know may choose its components in a way of its own.
        if depth == 0 && self.component_count() > 1 && sequence.at(0).label() != SET_COMPONENT_INDEX
        {
            return Err(Malformed::NoComponentIndex.into());
        }
        Ok(())
    }

    fn check_selection(&self, selection: Item<'_>) -> Result<(), Malformed> {
        match (selection.is(ARRAY), selection.count()) {
            (true, 1..=limits::COMPONENTS) => {
                selection.items().try_for_each(|index| self.check_index(index))
            }
            (true, 1..) => Err(Malformed::TooManyComponents),
            _ if selection.first() == TRUE => Ok(()),
            _ => self.check_index(selection),
        }
    }

    #[inline(never)]
    fn check_index(&self, index: Item<'_>) -> Result<(), Malformed> {
        index.expect(UNSIGNED)?;
        if index.count() < self.component_count() {
            Ok(())
        } else {
            Err(Malformed::IndexOutOfRange)
        }
    }

    #[inline(never)]
    fn check_parameters(&self, map: Item<'_>, within: u8, depth: usize) -> Result<(), Error> {
        use Parameter::*;
        map.expect(MAP)?;
        let mut entries = map.items();
        while let Some(key) = entries.next() {
            let value = entries.pop();
            let Some(parameter) = Parameter::with_key(key) else {
                return Err(Error::UnknownParameter(key.short_label()));
            };
            if parameter == Vendor && value.is(TAG) && value.count() == PEN_TAG {
                value.inner().expect(BYTES)?;
                continue;
            }
            value.expect(parameter.major_type())?;
            match parameter {
                Vendor | Class | Device if value.count() != 16 => return UNEXPECTED,
                ImageDigest => self.hashes.check(value.inner())?,
                SourceComponent => self.check_index(value)?,
                // An installer must see it before its first write, and a boot loader at all.
                EncryptionInfo if within != SHARED => return MISPLACED,
                SoftFailure if depth == 0 => return MISPLACED,
                EncryptionInfo if value.count() == 0 => return UNEXPECTED,
                _ if value.first() == NULL => return UNEXPECTED,
                _ => {}
            }
        }
        Ok(())
    }
}
