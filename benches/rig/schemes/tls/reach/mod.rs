//! Servers and clients as they are deployed today, all on loopback: OpenSSL's, Go's and GnuTLS's.

mod authority;
mod chains;
mod clients;
mod device;
mod reconnect;
mod refusals;
mod servers;

use anyhow::{Context, Result};
use pqmote_checks::Skipped;
use pqmote_runner::Scratch;

use self::servers::Peers;
use super::openssl::{self, OpenSsl};

type Check = fn(&Peers) -> Result<()>;

const CHECKS: &[(&str, Check)] = &[
    ("chains of every shape", chains::each_shape_connects_as_the_probe_says),
    ("issuers with a scheme of their own", chains::a_list_for_issuers_is_read),
    ("self-signed, pinned, and with no clock", chains::trust_without_a_ca_or_a_clock),
    ("a request that lists many CAs", chains::a_long_request_needs_no_room),
    ("errors", refusals::each_names_its_cause),
    ("ALPN", servers::agree_on_a_protocol),
    ("tickets", reconnect::tickets_resume),
    ("pre-shared keys", reconnect::keys_work_in_both_roles),
    ("our server", clients::fit_the_manuals_buffers),
    ("record_size_limit", clients::agree_on_record_sizes),
    ("requests for certificates", device::requests_get_certificates),
];

pub fn check() -> Result<()> {
    let openssl = OpenSsl::new()?.context(Skipped(openssl::MISSING))?;
    let peers = Peers::new(openssl, Scratch::new()?)?;
    for (name, check) in CHECKS {
        check(&peers).context(*name)?;
        println!("{name}: passed");
    }
    Ok(())
}
