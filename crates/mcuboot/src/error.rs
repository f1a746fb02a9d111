use core::fmt;

/// Why a slot holds no image that can be hashed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Error {
    /// The slot's driver failed.
    Unreadable,
    /// It lacks MCUboot's magic number.
    NotAnImage,
    /// It has the magic number of MCUboot before 1.0.
    OldFormat,
    /// It is for a big-endian chip.
    BigEndian,
    /// It does not end within the slot.
    Truncated,
    /// The header says that it is shorter than its own fields.
    ShortHeader,
    /// The entries are not where the header says, or one runs past the end of its area.
    BadEntries,
    /// Its hash is of a plaintext that the slot does not hold.
    Encrypted,
    /// It has another hash once it is decompressed.
    Compressed,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Unreadable => "it cannot be read",
            Self::NotAnImage => {
                "it does not start with MCUboot's header, which `imgtool sign` adds"
            }
            Self::OldFormat => "it has the header of MCUboot before 1.0",
            Self::BigEndian => "it is big-endian, and pqmote takes only little-endian images",
            Self::Truncated => "it is cut short (truncated)",
            Self::ShortHeader => "its header size is below 32 bytes",
            Self::BadEntries => "its TLV area is damaged",
            Self::Encrypted => "it is encrypted, and pqmote takes only plain images",
            Self::Compressed => "it is compressed, and pqmote takes only plain images",
        })
    }
}

impl core::error::Error for Error {}
