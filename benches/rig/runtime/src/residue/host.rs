//! The scenarios on a Linux host, which reads its own dead stack from `/proc/self/mem`.

use std::fs::File;
use std::hint::black_box;
use std::io::{self, Read, Seek, SeekFrom};
use std::{ptr, thread};

use super::{Claim, Scenario, Secrets, Watch, Watched, as_the_caller};
use crate::input::Input;

const PAINT: u32 = 0xC5AC_CE55;
const PAINTED_LEN: usize = 1 << 20;

/// The frames that read and print the stack stay within this much, above those of the call.
const GAP: usize = 64 << 10;

/// Sees the stack of this process.
pub struct Machine;

impl Watch for Machine {
    fn watch<T>(claim: Claim, name: &str, call: impl FnOnce() -> T) -> T {
        let mut painted_from = 0;
        let result = beneath_a_gap(call, &mut painted_from);
        log(claim, name, painted_from).expect("a process can read its own stack");
        result
    }
}

/// Returns the lowest address.
#[inline(never)]
fn paint() -> usize {
    let paint = [PAINT; PAINTED_LEN / 4];
    ptr::from_ref(black_box(&paint)).addr()
}

#[inline(never)]
fn beneath_a_gap<T>(call: impl FnOnce() -> T, painted_from: &mut usize) -> T {
    let gap = [0_u8; GAP];
    black_box(&gap);
    *painted_from = paint();
    let result = as_the_caller(call);
    black_box(&gap);
    result
}

#[inline(never)]
fn log(claim: Claim, name: &str, painted_from: usize) -> io::Result<()> {
    let (mut memory, mut bytes) = (File::open("/proc/self/mem")?, vec![0; PAINTED_LEN]);
    memory.seek(SeekFrom::Start(painted_from as u64))?;
    memory.read_exact(&mut bytes)?;
    let words: Vec<_> = bytes.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word)).collect();
    let used = &words[words.iter().take_while(|word| **word == PAINT).count()..];
    assert!(used.len() < words.len(), "the call went beneath the paint");
    let mut text = format!("call {} {} {name}\n", claim.name(), 4 * used.len());
    for (word, depth) in used.iter().rev().zip((4..).step_by(4)).filter(|(word, _)| **word != 0) {
        text += &format!("{depth} {word}\n");
    }
    print!("{text}");
    Ok(())
}

/// Runs the scenario of each input on the standard input, which `find` must know, and exits.
pub fn watch_each(find: fn(&[u8]) -> Option<Scenario>) -> ! {
    let mut inputs = Vec::new();
    io::stdin().read_to_end(&mut inputs).expect("the standard input can be read");
    // One buffer and a new thread for each input, so that no address differs between two secrets.
    let (mut rest, mut room) = (&inputs[..], Box::new([[0; 16 << 10]; 3]));
    while !rest.is_empty() {
        let Watched { name, secrets } =
            Watched::read_tagged(&mut rest).expect("a scenario follows");
        let scenario = find(name).expect("there is such a scenario");
        let [seed, random, expected] = &mut *room;
        let secrets = Secrets {
            seed: copy(secrets.seed, seed),
            random: copy(secrets.random, random),
            expected: copy(secrets.expected, expected),
        };
        let outcome = thread::scope(|scope| {
            let thread = thread::Builder::new().stack_size(16 << 20);
            thread.spawn_scoped(scope, || scenario(&secrets)).map(|thread| thread.join())
        });
        assert!(matches!(outcome, Ok(Ok(Some(())))), "a result is not the expected one");
        println!("end");
    }
    std::process::exit(0)
}

fn copy<'a>(bytes: &[u8], room: &'a mut [u8]) -> &'a [u8] {
    room[..bytes.len()].copy_from_slice(bytes);
    &room[..bytes.len()]
}
