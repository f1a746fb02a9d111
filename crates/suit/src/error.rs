use core::convert::Infallible;
use core::fmt;

use pqmote_core::hash::HashError;
use pqmote_counter::Error as CounterError;
use pqmote_sig::{FormatError, VerifyError};

use crate::{FetchError, StorageError, limits};

/// Why bytes are not an envelope that this crate reads.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Malformed {
    /// The bytes do not start with tag 107.
    NotAnEnvelope,
    /// The bytes end too early.
    Truncated,
    /// Bytes follow the end.
    TrailingBytes,
    /// An item is not CBOR, or not of the type or length that its place calls for.
    UnexpectedItem,
    /// A string, an array or a map has an indefinite length.
    IndefiniteLength,
    /// A number or a length is not in its shortest form.
    NotShortest,
    /// A map has a key twice, or both headers of a signature have it.
    DuplicateKey,
    /// A member that the draft requires is absent.
    MissingMember,
    /// The manifest comes before the authentication wrapper.
    ManifestFirst,
    /// A signature carries its payload, which must be detached.
    AttachedPayload,
    /// A signature marks as critical a header that this crate does not know.
    CriticalHeader,
    /// The manifest lists a component twice.
    DuplicateComponent,
    /// A component index is past the end of the list.
    IndexOutOfRange,
    /// A sequence for several components does not start by choosing among them.
    NoComponentIndex,
    /// A command or a parameter is in a sequence where it is not allowed.
    Misplaced,
    /// Over [`limits::MANIFEST_LEN`].
    TooLong,
    /// Over [`limits::AUTHENTICATION_LEN`].
    AuthenticationTooLong,
    /// Over [`limits::CBOR_ITEMS`].
    TooManyItems,
    /// Over [`limits::CBOR_DEPTH`] or [`limits::SEQUENCE_DEPTH`].
    TooDeep,
    /// Over [`limits::MAP_ENTRIES`].
    TooManyEntries,
    /// Over [`limits::SIGNATURES`].
    TooManySignatures,
    /// Over [`limits::COMPONENTS`].
    TooManyComponents,
}

impl fmt::Display for Malformed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut over = |limit, what| write!(f, "it has more than {limit} {what}");
        let text = match self {
            Self::NotAnEnvelope => "it does not start with the tag of a SUIT envelope",
            Self::Truncated => "it is cut short",
            Self::TrailingBytes => "it has trailing bytes",
            Self::UnexpectedItem => "it has an item of the wrong type or length",
            Self::IndefiniteLength => "it has an item of indefinite length",
            Self::NotShortest => "it has a number that is not in its shortest form",
            Self::DuplicateKey => "it has a duplicate key",
            Self::MissingMember => "it lacks a required member",
            Self::ManifestFirst => "its manifest comes before its authentication wrapper",
            Self::AttachedPayload => "it has a signature whose payload is not detached",
            Self::CriticalHeader => "it has a signature with an unknown critical header",
            Self::DuplicateComponent => "it lists a component twice",
            Self::IndexOutOfRange => "it has a component index past the end of its list",
            Self::NoComponentIndex => "it has a sequence that does not choose a component first",
            Self::Misplaced => "it has a command or a parameter where none such is allowed",
            Self::TooDeep => "it nests too deep",
            Self::TooLong => return over(limits::MANIFEST_LEN, "bytes in a manifest or sequence"),
            Self::AuthenticationTooLong => {
                return over(limits::AUTHENTICATION_LEN, "bytes in its authentication wrapper");
            }
            Self::TooManyItems => return over(limits::CBOR_ITEMS, "items in one CBOR item"),
            Self::TooManyEntries => return over(limits::MAP_ENTRIES, "entries in a map"),
            Self::TooManySignatures => return over(limits::SIGNATURES, "signatures"),
            Self::TooManyComponents => return over(limits::COMPONENTS, "components"),
        };
        f.write_str(text)
    }
}

impl core::error::Error for Malformed {}

/// Why an update or a boot did not go ahead.
///
/// A label that does not fit an `i8` is given as the nearest that does. With two bytes, an error
/// travels in registers, which saves much flash.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Error {
    /// The envelope is not well formed, or is over one of the [`limits`].
    Malformed(Malformed),
    /// The trust store has no key, or its policy asks for no signature.
    NothingTrusted,
    /// A key in the trust store is not a key of its scheme.
    BadTrustedKey(FormatError),
    /// The envelope has no signature.
    Unsigned,
    /// No signature has the algorithm and key id of a trusted key.
    UnknownSigner,
    /// A signature does not verify under the trusted key that it names.
    Signature(VerifyError),
    /// Some signatures are good, but the policy asks for more.
    PolicyNotMet,
    /// The manifest is not the one that was signed.
    ManifestMismatch,
    /// A severable member is not the one that the manifest names.
    SeverableMismatch,
    /// The procedure needs a sequence that was severed from this envelope.
    Severed,
    /// The manifest's version is not 1.
    UnsupportedVersion,
    /// A digest is SHA3-256, and the trust store was not given that hash.
    Sha3NotGiven,
    /// A digest has this COSE algorithm, which is not implemented.
    UnknownDigest(i8),
    /// The envelope or the manifest has a member with this unknown key.
    UnknownMember(i8),
    /// A sequence has this command, which is not implemented.
    UnknownCommand(i8),
    /// A sequence sets this parameter, which is not implemented.
    UnknownParameter(i8),
    /// The manifest lists a component that the device does not have.
    UnknownComponent,
    /// A command needs the parameter with this label, and it is not set.
    MissingParameter(i8),
    /// A procedure ran more than [`limits::COMMANDS`] commands.
    TooManyCommands,
    /// The shared sequence does not check both the vendor id and the class id of one component.
    IdentityNotChecked,
    /// The manifest would leave or invoke an image whose digest it has not checked.
    ImageNotChecked,
    /// The invoke sequence invokes nothing.
    NothingInvoked,
    /// The manifest copies a component onto itself.
    CopyOntoItself,
    /// The manifest is for another vendor's device.
    WrongVendor,
    /// The manifest is for another class of device.
    WrongClass,
    /// The manifest is for another single device.
    WrongDevice,
    /// The manifest is for another slot.
    WrongSlot,
    /// An image has more or fewer bytes than the manifest says.
    WrongSize,
    /// An image does not have the digest that the manifest gives.
    ImageMismatch,
    /// A component does not hold the content that the manifest gives.
    ContentMismatch,
    /// The manifest ran its abort condition.
    Aborted,
    /// The image is encrypted, and no [`DecryptionKey`](crate::DecryptionKey) was given.
    NoDecryptionKey,
    /// The image is encrypted, and not for this device's key.
    NotARecipient,
    /// The image is encrypted in a way that this crate does not know.
    UnknownEncryption,
    /// The envelope or its manifest is not as `pqmote suit create` writes it, which is all that a
    /// [`Bootloader`](crate::Bootloader) reads.
    NotForBootloader,
    /// A boot loader's second check disagreed with its first. Reset the chip.
    Disturbed,
    /// The keys that signed are of an earlier generation than those of the confirmed image.
    Revoked,
    /// The sequence number is below the floor.
    Rollback,
    /// The sequence number equals the floor, but another manifest had it.
    SequenceReused,
    /// Another update is pending, whose sequence number is the same or higher.
    Superseded,
    /// This update was reverted. [`BootState::allow_retry`](crate::BootState::allow_retry) admits
    /// it again.
    Reverted,
    /// The running image is on trial, and the other bank holds what it would revert to.
    Unconfirmed,
    /// Neither bank holds an envelope.
    NoImage,
    /// The buffer is too small for an envelope without its integrated payloads.
    BufferTooSmall,
    /// The envelope in a bank fails its checksum.
    DamagedEnvelope,
    /// The envelope in a bank was stored by a later release, in a format that this one does not know.
    UnsupportedStoredVersion,
    /// The counter that holds the rollback floor cannot be used.
    State(pqmote_counter::Error<Infallible>),
    /// A slot or its flash failed.
    Storage(StorageError),
    /// A payload could not be fetched.
    Fetch(FetchError),
    /// A call on this download was dropped before it ended. Begin again, and it resumes.
    Interrupted,
    /// Bytes were given from an offset past the first that is missing.
    Gap,
    /// The download was finished while a payload was still missing. Begin again, and it resumes.
    Incomplete,
    /// The boot loader needs the running image's envelope, and no second slot was given for the new one.
    NoSpareEnvelope,
    /// The hash unit failed.
    HashFailed,
}

impl Error {
    /// Whether the hardware failed, which says nothing about what was being checked.
    pub(crate) fn is_fault(self) -> bool {
        matches!(
            self,
            Self::HashFailed
                | Self::Storage(StorageError::Failed)
                | Self::Signature(VerifyError::HashFailed)
        )
    }
}

impl From<Malformed> for Error {
    fn from(cause: Malformed) -> Self {
        Self::Malformed(cause)
    }
}

impl From<StorageError> for Error {
    fn from(cause: StorageError) -> Self {
        Self::Storage(cause)
    }
}

impl From<FetchError> for Error {
    fn from(cause: FetchError) -> Self {
        Self::Fetch(cause)
    }
}

impl From<HashError> for Error {
    fn from(_: HashError) -> Self {
        Self::HashFailed
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut unknown = |what, label| match label {
            i8::MIN => write!(f, "a custom {what} is not supported"),
            i8::MAX => write!(f, "an unknown {what} is not supported"),
            _ => write!(f, "{what} {label} is not supported"),
        };
        let text = match self {
            Self::Malformed(cause) => return write!(f, "the envelope is malformed: {cause}"),
            Self::NothingTrusted => "the trust store or its policy is empty",
            Self::BadTrustedKey(cause) => return write!(f, "a trusted key is malformed: {cause}"),
            Self::Unsigned => "the envelope has no signature",
            Self::UnknownSigner => "no signature is by a trusted key",
            Self::Signature(cause) => return write!(f, "a signature is not valid: {cause}"),
            Self::PolicyNotMet => "too few trusted keys of the required kinds have signed",
            Self::ManifestMismatch => "the manifest does not match its signed digest",
            Self::SeverableMismatch => "a severable member does not match the manifest",
            Self::Severed => "a sequence that is needed was severed from the envelope",
            Self::UnsupportedVersion => "the manifest's version is not 1",
            Self::Sha3NotGiven => "a digest is SHA3-256, which the trust store was not given",
            Self::UnknownDigest(label) => return unknown("digest algorithm", *label),
            Self::UnknownMember(label) => return unknown("member", *label),
            Self::UnknownCommand(label) => return unknown("command", *label),
            Self::UnknownParameter(label) => return unknown("parameter", *label),
            Self::UnknownComponent => "the manifest lists a component that this device lacks",
            Self::MissingParameter(label) => return write!(f, "parameter {label} is not set"),
            Self::TooManyCommands => "the manifest runs too many commands",
            Self::IdentityNotChecked => "the manifest does not check the vendor and the class",
            Self::ImageNotChecked => "the manifest does not check the digest of an image",
            Self::NothingInvoked => "the manifest's invoke sequence invokes nothing",
            Self::CopyOntoItself => "the manifest copies a component onto itself",
            Self::WrongVendor => "the manifest is for another vendor",
            Self::WrongClass => "the manifest is for another class of device",
            Self::WrongDevice => "the manifest is for another device",
            Self::WrongSlot => "the manifest is for another slot",
            Self::WrongSize => "the image does not have the size in the manifest",
            Self::ImageMismatch => "the image does not match the digest in the manifest",
            Self::ContentMismatch => "a component does not hold the content in the manifest",
            Self::Aborted => "the manifest aborted",
            Self::NoDecryptionKey => "the image is encrypted, and the device has no key to decrypt",
            Self::NotARecipient => "the image is not encrypted for this key",
            Self::UnknownEncryption => "the image is encrypted in a way that is not supported",
            Self::NotForBootloader => "the boot loader reads only what `pqmote suit create` writes",
            Self::Disturbed => "two checks of the same thing disagreed",
            Self::Revoked => "the keys that signed have been revoked",
            Self::Rollback => "the sequence number is below the rollback floor",
            Self::SequenceReused => "another manifest with this sequence number is confirmed",
            Self::Superseded => "an update with this or a higher sequence number is pending",
            Self::Reverted => "this update was reverted, and no retry was asked for",
            Self::Unconfirmed => "the running image has not been confirmed",
            Self::NoImage => "no image is installed",
            Self::BufferTooSmall => "the buffer is too small for the envelope",
            Self::DamagedEnvelope => "the stored envelope is damaged",
            Self::UnsupportedStoredVersion => "the stored envelope has an unknown format version",
            Self::State(cause) => return write!(f, "the rollback floor: {cause}"),
            Self::Storage(cause) => return cause.fmt(f),
            Self::Fetch(cause) => return cause.fmt(f),
            Self::Interrupted => "a call on this download was dropped, so it must begin again",
            Self::Gap => "the bytes do not follow those that are stored",
            Self::Incomplete => "the download has not been given all of its payloads",
            Self::NoSpareEnvelope => "verified boot needs a second slot for envelopes",
            Self::HashFailed => return HashError.fmt(f),
        };
        f.write_str(text)
    }
}

impl core::error::Error for Error {}

pub(crate) fn counter_error<E>(error: CounterError<E>) -> Error {
    Error::State(match error {
        CounterError::BadRange => CounterError::BadRange,
        CounterError::NotProvisioned => CounterError::NotProvisioned,
        CounterError::AlreadyProvisioned => CounterError::AlreadyProvisioned,
        CounterError::Corrupt => CounterError::Corrupt,
        CounterError::UnsupportedVersion => CounterError::UnsupportedVersion,
        CounterError::NotForward => CounterError::NotForward,
        CounterError::Superseded => CounterError::Superseded,
        CounterError::NotStored => CounterError::NotStored,
        _ => return StorageError::Failed.into(),
    })
}
