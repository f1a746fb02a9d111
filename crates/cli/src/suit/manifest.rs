//! The manifest of one image: the draft's templates for a compatibility check, a download and a
//! trusted invocation (section 7).

use pqmote::suit::numbers::{command, common, member, parameter};
use uuid::Uuid;

use super::cbor::encoded;
use super::digest::Digest;

/// Reporting policies, as in the draft's examples: all of a condition, and a directive's failure.
const REPORT_ALL: u8 = 15;
const REPORT_FAILURE: u8 = 2;

pub struct Manifest<'a> {
    pub sequence_number: u64,
    pub vendor: Uuid,
    pub class: Uuid,
    pub digest: &'a Digest,
    pub size: u64,
    pub uri: &'a str,
}

impl Manifest<'_> {
    /// In the deterministic encoding of RFC 8949, section 4.2.1.
    pub fn encode(&self) -> Vec<u8> {
        let shared = encoded(|e| {
            e.array(6)?.i32(command::OVERRIDE_PARAMETERS)?.map(4)?;
            e.i8(parameter::VENDOR_ID)?.bytes(self.vendor.as_bytes())?;
            e.i8(parameter::CLASS_ID)?.bytes(self.class.as_bytes())?;
            e.i8(parameter::IMAGE_DIGEST)?.bytes(&self.digest.encode())?;
            e.i8(parameter::IMAGE_SIZE)?.u64(self.size)?;
            e.i32(command::CHECK_VENDOR)?.u8(REPORT_ALL)?.i32(command::CHECK_CLASS)?.u8(REPORT_ALL)
        });
        let common = encoded(|e| {
            e.map(2)?.u8(common::COMPONENTS)?.array(1)?.array(1)?.bytes(&[0])?;
            e.u8(common::SHARED)?.bytes(&shared)
        });
        let validate = encoded(|e| e.array(2)?.i32(command::IMAGE_MATCH)?.u8(REPORT_ALL));
        let invoke = encoded(|e| e.array(2)?.i32(command::INVOKE)?.u8(REPORT_FAILURE));
        let install = encoded(|e| {
            e.array(6)?.i32(command::OVERRIDE_PARAMETERS)?.map(1)?;
            e.i8(parameter::URI)?.str(self.uri)?;
            e.i32(command::FETCH)?.u8(REPORT_FAILURE)?.i32(command::IMAGE_MATCH)?.u8(REPORT_ALL)
        });
        encoded(|e| {
            e.map(6)?.u8(member::VERSION)?.u8(1)?;
            e.u8(member::SEQUENCE_NUMBER)?.u64(self.sequence_number)?;
            e.u8(member::COMMON)?.bytes(&common)?;
            e.u8(member::VALIDATE)?.bytes(&validate)?;
            e.u8(member::INVOKE)?.bytes(&invoke)?;
            e.u8(member::INSTALL)?.bytes(&install)
        })
    }
}
