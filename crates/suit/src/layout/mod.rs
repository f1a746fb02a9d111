//! Where the parts of an update lie in flash, from a file that the linker reads too.

mod script;

use core::fmt;
use core::ops::Range;

use self::script::Script;

/// Where the boot state, the banks and the running image lie. Each range is of offsets in its driver.
///
/// [`layout!`](crate::layout!) reads one when the firmware is built. The file is a linker script, so
/// the linker, the firmware and `pqmote suit factory` all take their addresses from one place:
///
/// ```
/// let layout = pqmote_suit::Layout::parse(
///     "FLASH_BASE = 0x10000000; WRITE_SIZE = 1; ERASE_SIZE = 4K;
///     MEMORY {
///         BOOT_STATE : ORIGIN = 0x1000E000, LENGTH = 8K
///         RUN        : ORIGIN = 0x10010000, LENGTH = 256K
///         ENVELOPE_0 : ORIGIN = 0x10050000, LENGTH = 8K
///         IMAGE_0    : ORIGIN = 0x10052000, LENGTH = 256K
///         ENVELOPE_1 : ORIGIN = 0x10092000, LENGTH = 8K
///         IMAGE_1    : ORIGIN = 0x10094000, LENGTH = 256K
///     }",
/// )?;
/// assert_eq!(layout.state, 0xE000..0x1_0000);
/// # Ok::<(), pqmote_suit::LayoutError>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Layout {
    /// `BOOT_STATE`.
    pub state: Range<u32>,
    /// `ENVELOPE_0` and `ENVELOPE_1`.
    pub envelopes: [Range<u32>; 2],
    /// `IMAGE_0` and `IMAGE_1`. A layout for `embassy-boot` has none.
    pub images: Option<[Range<u32>; 2]>,
    /// `RUN`, or `embassy-boot`'s `ACTIVE`. There is none if images run in their banks.
    pub run: Option<Range<u32>>,
    /// `FLASH_BASE`: the address of offset 0, for the driver of `run`.
    pub flash_base: u32,
    /// `STATE_BASE`, if the boot state has a driver with other offsets. Otherwise `flash_base`.
    pub state_base: u32,
    /// `BANK_BASE`, if the banks are in another flash. Otherwise `flash_base`.
    pub bank_base: u32,
    /// `WRITE_SIZE`: that of the boot state's driver.
    pub write_size: u32,
    /// `ERASE_SIZE`: that of the boot state's driver.
    pub erase_size: u32,
}

/// The [`Layout`] in a file, whose path is as for `include_str!`. A mistake in it stops the build.
#[macro_export]
macro_rules! layout {
    ($path:expr) => {
        const { $crate::Layout::or_stop_the_build($crate::Layout::parse(include_str!($path))) }
    };
}

/// `?`, in a `const fn`.
macro_rules! or_return {
    ($result:expr) => {
        match $result {
            Ok(value) => value,
            Err(error) => return Err(error),
        }
    };
}
use or_return;

const REGIONS: [&str; 7] =
    ["BOOT_STATE", "ENVELOPE_0", "ENVELOPE_1", "IMAGE_0", "IMAGE_1", "RUN", "ACTIVE"];

impl Layout {
    /// Reads a linker script, and passes over every name that a layout does not have. A value is
    /// numbers, with `K` or `M` if you like, joined by `+` or `-`.
    pub const fn parse(text: &str) -> Result<Self, LayoutError> {
        let script = Script::new(text);
        let flash_base = or_return!(script.symbol("FLASH_BASE", None));
        let state_base = or_return!(script.symbol("STATE_BASE", Some(flash_base)));
        let bank_base = or_return!(script.symbol("BANK_BASE", Some(flash_base)));
        let write_size = or_return!(script.symbol("WRITE_SIZE", None));
        let erase_size = or_return!(script.symbol("ERASE_SIZE", None));
        if write_size == 0 || write_size > 32 {
            return LayoutError::of("WRITE_SIZE", "is not from 1 to 32", "");
        }
        if erase_size == 0 || erase_size > 1 << 24 || !erase_size.is_multiple_of(write_size) {
            return LayoutError::of("ERASE_SIZE", "is over 16M, or no multiple of ", "WRITE_SIZE");
        }

        let bases =
            [state_base, bank_base, bank_base, bank_base, bank_base, flash_base, flash_base];
        let (mut found, mut index) = ([const { None::<Range<u32>> }; REGIONS.len()], 0);
        while index < REGIONS.len() {
            let (name, base) = (REGIONS[index], bases[index]);
            if let Some(Range { start, end }) = or_return!(script.region(name)) {
                if start < base {
                    return LayoutError::of(name, "lies below the base of its flash", "");
                }
                let is_whole = (start - base).is_multiple_of(erase_size)
                    && (end - base).is_multiple_of(erase_size);
                if base == state_base && !is_whole {
                    return LayoutError::of(name, "is not whole sectors of ", "ERASE_SIZE");
                }
                let mut other = 0;
                while other < index {
                    if let Some(range) = &found[other]
                        && start < range.end + bases[other]
                        && range.start + bases[other] < end
                    {
                        return LayoutError::of(name, "overlaps ", REGIONS[other]);
                    }
                    other += 1;
                }
                found[index] = Some(start - base..end - base);
            } else if index < 3 {
                return LayoutError::of(name, "is missing", "");
            }
            index += 1;
        }

        let [Some(state), Some(first), Some(second), image_0, image_1, run, active] = found else {
            return LayoutError::of(REGIONS[0], "is missing", "");
        };
        let run = match (run, active) {
            (Some(_), Some(_)) => return LayoutError::of("ACTIVE", "is another name for ", "RUN"),
            (run, None) | (None, run) => run,
        };
        let images = match (image_0, image_1, &run) {
            (Some(first), Some(second), _) => Some([first, second]),
            (None, None, Some(_)) => None,
            (None, ..) => return LayoutError::of("IMAGE_0", "is missing", ""),
            _ => return LayoutError::of("IMAGE_1", "is missing", ""),
        };
        if state.end - state.start < 2 * erase_size {
            return LayoutError::of("BOOT_STATE", "has fewer than two sectors of ", "ERASE_SIZE");
        }
        let envelopes = [first, second];
        Ok(Self {
            state,
            envelopes,
            images,
            run,
            flash_base,
            state_base,
            bank_base,
            write_size,
            erase_size,
        })
    }

    /// Only for [`layout!`], which runs it in the compiler.
    #[doc(hidden)]
    pub const fn or_stop_the_build(parsed: Result<Self, LayoutError>) -> Self {
        let error = match parsed {
            Ok(layout) => return layout,
            Err(error) => error,
        };
        let parts = ["in the layout, ", error.name, " ", error.fault, error.other];
        let (mut message, mut index) = ([b' '; 128], 0);
        let mut rest = message.as_mut_slice();
        while index < parts.len() {
            let place;
            (place, rest) = rest.split_at_mut(parts[index].len());
            place.copy_from_slice(parts[index].as_bytes());
            index += 1;
        }
        match str::from_utf8(message.trim_ascii_end()) {
            Ok(message) => panic!("{}", message),
            Err(_) => panic!("the layout is not valid"),
        }
    }
}

/// Why a text is no [`Layout`]. Its `Display` names the region or the symbol, and what is wrong.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct LayoutError {
    name: &'static str,
    fault: &'static str,
    other: &'static str,
}

impl LayoutError {
    const fn of<T>(
        name: &'static str,
        fault: &'static str,
        other: &'static str,
    ) -> Result<T, Self> {
        Err(Self { name, fault, other })
    }
}

impl fmt::Display for LayoutError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}{}", self.name, self.fault, self.other)
    }
}

impl core::error::Error for LayoutError {}
