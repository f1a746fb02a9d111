//! The tree cache: never trusted, never needed, and the checkpoint of key generation.

use std::fs;
use std::thread::sleep;
use std::time::Duration;

use crate::sandbox::{Sandbox, said};

/// The cache of `5/2,5/2` has two sections of this length: a header, and seven nodes.
const SECTION: usize = 48 + 7 * 32;

#[test]
fn a_bad_cache_is_reported_and_rebuilt_and_changes_no_signature() {
    let s = Sandbox::with_key("5/2,5/2");
    let (key, cache) = (s.read("k.key"), s.read("k.cache"));
    assert_eq!(cache.len(), 2 * SECTION);
    s.sign("k.key");
    let expected = s.read("fw.sig");
    s.ok("key advance --key k.key --to 32");
    s.sign("k.key");
    let next_child = s.read("k.cache");
    s.ok("keygen --out other --levels 5/2,5/2");
    let foreign = s.read("other.cache");

    let spliced = |at: usize, rest: &[u8]| Some([&cache[..at], &rest[at..]].concat());
    let mut flipped = cache.clone();
    flipped[SECTION + 48] ^= 1;
    for (bad, report) in [
        (None, "is missing"),
        (Some(vec![]), "damaged"),
        (Some(cache[1..].into()), "damaged"),
        (Some(vec![0; cache.len()]), "damaged"),
        (Some(flipped), "damaged"),
        (Some(foreign.clone()), "from another key"),
        // Well-formed child trees with another root: a stranger's, with its header and with ours,
        // and this key's own next one.
        (spliced(SECTION, &foreign), "damaged"),
        (spliced(SECTION + 48, &foreign), "damaged"),
        (spliced(SECTION + 48, &next_child), "damaged"),
        (Some(next_child.clone()), "building what the cache"),
    ] {
        s.forget();
        s.write("k.key", &key);
        s.ok("key adopt --key k.key --unused");
        bad.map_or_else(|| s.remove("k.cache"), |bad| s.write("k.cache", bad));
        s.says(0, "sign --key k.key fw", report);
        assert_eq!((s.read("fw.sig"), s.read("k.cache")), (expected.clone(), cache.clone()));
    }
    assert!(!s.ok("sign --key k.key fw").contains("cache"));
}

#[test]
fn a_cache_that_cannot_be_written_only_warns() {
    let s = Sandbox::with_key("5/2");
    s.remove("k.cache");
    fs::create_dir(s.path("k.cache")).unwrap();
    s.says(0, "sign --key k.key fw", "must compute the cache again");
    assert_eq!(s.verified_index("fw.sig"), 0);
}

/// How many nodes the top tree's checkpoint holds.
fn nodes_done(s: &Sandbox) -> u32 {
    fs::read(s.path("k.cache"))
        .map_or(0, |cache| u32::from_be_bytes(cache[36..40].try_into().unwrap()))
}

/// Runs `keygen` until it has saved more than it found, and returns its peak memory in KiB and
/// what it said.
fn run_to_next_checkpoint(s: &Sandbox, arguments: &str) -> (Option<u64>, String) {
    let (before, mut child) = (nodes_done(s), s.spawn(arguments));
    while nodes_done(s) == before {
        assert!(child.try_wait().unwrap().is_none(), "keygen ended early");
        sleep(Duration::from_millis(20));
    }
    let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
    child.kill().unwrap();
    let peak = status.split_whitespace().skip_while(|&word| word != "VmHWM:").nth(1);
    (peak.and_then(|kib| kib.parse().ok()), said(&child.wait_with_output().unwrap()))
}

#[test]
fn a_stopped_tall_keygen_resumes_and_stays_under_64_mib() {
    for levels in ["20/8", "25/2"] {
        let (s, keygen) = (Sandbox::new(), format!("keygen --out k --levels {levels}"));
        let (peak, _) = run_to_next_checkpoint(&s, &keygen);
        assert!(peak.map_or(!cfg!(target_os = "linux"), |kib| kib < 64 * 1024), "{peak:?} KiB");
        assert!(!s.has("k.key") && !s.has("k.pub"));
        assert!(s.is_private("k.key.partial"));
        s.refuses("keygen --out k --levels 5/1", &format!("--levels {levels}"));
        s.refuses("sign --key k.key.partial fw", "unfinished");

        let (seed, first, done) = (s.read("k.key.partial"), s.read("k.cache"), nodes_done(&s));
        let (_, said) = run_to_next_checkpoint(&s, &keygen);
        assert!(
            said.contains("what the cache k.cache lacks") && !said.contains("rebuilt"),
            "{said}"
        );
        assert!(nodes_done(&s) > done);
        assert_eq!(s.read("k.key.partial"), seed);
        // The lowest row is the second half of the nodes.
        let kept = 48 + (first.len() - 48) / 64 * 32 + 32 * done as usize;
        assert_eq!(s.read("k.cache")[48..kept], first[48..kept]);
    }
}
