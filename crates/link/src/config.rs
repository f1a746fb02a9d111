use crate::ConfigError;
use crate::frame::{MAX_PACKET_LEN, MIN_PACKET_LEN};

/// A device's name in signed messages, such as its EUI-64. Devices that share a key, or that trust
/// the same one, must have different addresses.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Address(pub [u8; 8]);

/// Who talks, and how this end sends. The two ends need to agree only on the addresses.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Config {
    /// This device.
    pub local: Address,
    /// The other one.
    pub peer: Address,
    /// The most bytes in a frame, with all its overhead: the BLE payload, from 20 (the default) to
    /// 244.
    pub packet_len: u8,
    /// How many frames go out before the sender waits for an acknowledgement; 8 by default. The
    /// bridge and the peer's UART must be able to buffer them.
    pub burst: u8,
    /// How long that wait is; 1,000 by default. The peer verifies and writes flash meanwhile.
    pub timeout_ms: u32,
    /// How often a burst is repeated in a row, and how often a message is started over, before the
    /// sender gives up; 8 by default.
    pub retries: u8,
}

impl Config {
    /// The defaults, which fit the smallest BLE packet.
    pub const fn new(local: Address, peer: Address) -> Self {
        Self {
            local,
            peer,
            packet_len: MIN_PACKET_LEN as u8,
            burst: 8,
            timeout_ms: 1000,
            retries: 8,
        }
    }

    pub(crate) fn check(&self) -> Result<(), ConfigError> {
        if self.local == self.peer {
            Err(ConfigError::SameAddress)
        } else if !(MIN_PACKET_LEN..=MAX_PACKET_LEN).contains(&self.packet_len.into()) {
            Err(ConfigError::PacketLenOutOfRange)
        } else if self.burst == 0 {
            Err(ConfigError::EmptyBurst)
        } else if self.timeout_ms == 0 {
            Err(ConfigError::ZeroTimeout)
        } else {
            Ok(())
        }
    }
}
