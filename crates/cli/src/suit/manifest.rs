//! The manifest of one component: the draft's templates for a compatibility check, a download, a
//! trusted invocation and A/B images (section 7).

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
    /// One image, or one for each bank.
    pub builds: &'a [Build],
}

pub struct Build {
    pub digest: Digest,
    pub size: u64,
    pub uri: String,
    /// A `COSE_Encrypt`.
    pub encryption: Option<Vec<u8>>,
}

impl Build {
    fn about_the_image(&self) -> Parameters {
        let entries = encoded(|e| {
            e.i8(parameter::IMAGE_DIGEST)?.bytes(&self.digest.encode())?;
            e.i8(parameter::IMAGE_SIZE)?.u64(self.size)
        });
        let plain = Parameters { count: 2, entries };
        let Some(info) = &self.encryption else { return plain };
        plain.and(Parameters {
            count: 1,
            entries: encoded(|e| e.i8(parameter::ENCRYPTION_INFO)?.bytes(info)),
        })
    }

    fn uri(&self) -> Parameters {
        Parameters { count: 1, entries: encoded(|e| e.i8(parameter::URI)?.str(&self.uri)) }
    }
}

/// Entries of a map, in the order of their keys.
struct Parameters {
    count: u64,
    entries: Vec<u8>,
}

impl Parameters {
    fn and(self, more: Self) -> Self {
        Self { count: self.count + more.count, entries: [self.entries, more.entries].concat() }
    }

    /// The command that sets them.
    fn set(self) -> Vec<u8> {
        [encoded(|e| e.i32(command::OVERRIDE_PARAMETERS)?.map(self.count)), self.entries].concat()
    }
}

fn run(command: i32, policy: u8) -> Vec<u8> {
    encoded(|e| e.i32(command)?.u8(policy))
}

fn sequence(commands: &[Vec<u8>]) -> Vec<u8> {
    [encoded(|e| e.array(2 * commands.len() as u64)), commands.concat()].concat()
}

/// The command that sets the parameters of the build for the device's bank.
fn by_bank(builds: &[Build], parameters: fn(&Build) -> Parameters) -> Vec<u8> {
    let mut try_each = encoded(|e| e.i32(command::TRY_EACH)?.array(builds.len() as u64));
    for (bank, build) in (0..).zip(builds) {
        let entries = encoded(|e| e.i8(parameter::COMPONENT_SLOT)?.u8(bank));
        let slot = Parameters { count: 1, entries }.set();
        let branch =
            sequence(&[slot, run(command::CHECK_SLOT, REPORT_ALL), parameters(build).set()]);
        try_each.extend(encoded(|e| e.bytes(&branch)));
    }
    try_each
}

impl Manifest<'_> {
    /// In the deterministic encoding of RFC 8949, section 4.2.1.
    pub fn encode(&self) -> Vec<u8> {
        let entries = encoded(|e| {
            e.i8(parameter::VENDOR_ID)?.bytes(self.vendor.as_bytes())?;
            e.i8(parameter::CLASS_ID)?.bytes(self.class.as_bytes())
        });
        let ids = Parameters { count: 2, entries };
        let (mut shared, locate) = match self.builds {
            [only] => (vec![ids.and(only.about_the_image()).set()], only.uri().set()),
            each => {
                (vec![ids.set(), by_bank(each, Build::about_the_image)], by_bank(each, Build::uri))
            }
        };
        shared.extend([command::CHECK_VENDOR, command::CHECK_CLASS].map(|it| run(it, REPORT_ALL)));
        let (shared, check) = (sequence(&shared), || run(command::IMAGE_MATCH, REPORT_ALL));
        let common = encoded(|e| {
            e.map(2)?.u8(common::COMPONENTS)?.array(1)?.array(1)?.bytes(&[0])?;
            e.u8(common::SHARED)?.bytes(&shared)
        });
        let validate = sequence(&[check()]);
        let invoke = sequence(&[run(command::INVOKE, REPORT_FAILURE)]);
        let install = sequence(&[locate, run(command::FETCH, REPORT_FAILURE), check()]);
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
