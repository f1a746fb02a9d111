//! How a program's input gets from the host to a chip. [`input!`](crate::input!) declares a type for
//! both: the host writes it, and the chip reads it where it lies.
//!
//! An input is its type's tag, and then its fields. A number is a little-endian word, and a string
//! of bytes follows its length. Nothing is padded, so most strings are not aligned.

/// Takes an input as it is written.
pub trait Sink {
    /// Appends a number.
    fn word(&mut self, word: u32);

    /// Appends bytes, whose length has been written.
    fn string(&mut self, bytes: &[u8]);
}

/// A part of an input.
pub trait Field<'a>: Sized {
    /// Appends it to `sink`.
    fn write(&self, sink: &mut dyn Sink);

    /// Takes it off the front of `bytes`.
    fn read(bytes: &mut &'a [u8]) -> Option<Self>;
}

/// What a program takes in one call.
pub trait Input<'a>: Field<'a> {
    /// Tells this type from others, so that no program misreads the input of another.
    const TAG: u32;

    /// Takes a tag and an input off the front of `bytes`.
    fn read_tagged(bytes: &mut &'a [u8]) -> Option<Self> {
        u32::read(bytes).filter(|tag| *tag == Self::TAG).and_then(|_| Self::read(bytes))
    }
}

/// The FNV-1a hash of a type's declaration.
pub const fn tag(declaration: &str) -> u32 {
    let (mut hash, mut rest) = (0x811C_9DC5_u32, declaration.as_bytes());
    while let [byte, tail @ ..] = rest {
        (hash, rest) = ((hash ^ *byte as u32).wrapping_mul(0x0100_0193), tail);
    }
    hash
}

impl<'a> Field<'a> for u32 {
    fn write(&self, sink: &mut dyn Sink) {
        sink.word(*self);
    }

    fn read(bytes: &mut &'a [u8]) -> Option<Self> {
        Some(Self::from_le_bytes(bytes.split_off(..4)?.try_into().ok()?))
    }
}

impl<'a> Field<'a> for u64 {
    fn write(&self, sink: &mut dyn Sink) {
        sink.word(*self as u32);
        sink.word((*self >> 32) as u32);
    }

    fn read(bytes: &mut &'a [u8]) -> Option<Self> {
        Some(Self::from_le_bytes(bytes.split_off(..8)?.try_into().ok()?))
    }
}

impl<'a> Field<'a> for bool {
    fn write(&self, sink: &mut dyn Sink) {
        sink.word((*self).into());
    }

    fn read(bytes: &mut &'a [u8]) -> Option<Self> {
        u32::read(bytes).map(|word| word != 0)
    }
}

impl<'a> Field<'a> for &'a [u8] {
    fn write(&self, sink: &mut dyn Sink) {
        sink.word(self.len() as u32);
        sink.string(self);
    }

    fn read(bytes: &mut &'a [u8]) -> Option<Self> {
        let len = u32::read(bytes)?;
        bytes.split_off(..len as usize)
    }
}

/// Declares a struct or an enum that is an [`Input`]. Its lifetime, if it has one, is named `'a`.
///
/// A benchmark also runs with a bit flipped in its input's last string of bytes, and must refuse
/// that. So put the expected result last.
#[macro_export]
macro_rules! input {
    (
        $(#[$meta:meta])*
        pub struct $name:ident $(<$life:lifetime>)? {
            $($(#[$field_meta:meta])* pub $field:ident: $type:ty),* $(,)?
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy)]
        pub struct $name $(<$life>)? { $($(#[$field_meta])* pub $field: $type),* }

        impl<'a> $crate::input::Field<'a> for $name $(<$life>)? {
            fn write(&self, sink: &mut dyn $crate::input::Sink) {
                $($crate::input::Field::write(&self.$field, sink);)*
            }

            fn read(bytes: &mut &'a [u8]) -> Option<Self> {
                Some(Self { $($field: $crate::input::Field::read(bytes)?),* })
            }
        }

        impl<'a> $crate::input::Input<'a> for $name $(<$life>)? {
            const TAG: u32 = $crate::input::tag(concat!(stringify!($name) $(, stringify!($field))*));
        }
    };
    (
        $(#[$meta:meta])*
        pub enum $name:ident $(<$life:lifetime>)? {
            $(
                $(#[$variant_meta:meta])*
                $variant:ident $({ $($(#[$field_meta:meta])* $field:ident: $type:ty),* $(,)? })?
            ),* $(,)?
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy)]
        pub enum $name $(<$life>)? {
            $($(#[$variant_meta])* $variant $({ $($(#[$field_meta])* $field: $type),* })?),*
        }

        impl<'a> $crate::input::Field<'a> for $name $(<$life>)? {
            fn write(&self, sink: &mut dyn $crate::input::Sink) {
                match self {
                    $(Self::$variant $({ $($field),* })? => {
                        sink.word($crate::input::tag(stringify!($variant)));
                        $($($crate::input::Field::write($field, sink);)*)?
                    })*
                }
            }

            fn read(bytes: &mut &'a [u8]) -> Option<Self> {
                let tag = <u32 as $crate::input::Field>::read(bytes)?;
                $(if tag == const { $crate::input::tag(stringify!($variant)) } {
                    return Some(Self::$variant $({ $($field: $crate::input::Field::read(bytes)?),* })?);
                })*
                None
            }
        }

        impl<'a> $crate::input::Input<'a> for $name $(<$life>)? {
            const TAG: u32 = $crate::input::tag(concat!(stringify!($name) $(, stringify!($variant))*));
        }
    };
}
