//! The scenarios on a Linux host, which reads its own dead stack from `/proc/self/mem`.
//!
//! Each line of the input is a scenario's name and its fields in hexadecimal. The log of each ends
//! with the line `end`.

use std::fs::File;
use std::hint::black_box;
use std::io::{self, Read, Seek, SeekFrom};
use std::{ptr, thread};

use pqmote_residue::{Claim, Watch, as_the_caller};

const PAINT: u32 = 0xC5AC_CE55;
const PAINTED_LEN: usize = 1 << 20;

/// The frames that read and print the stack stay within this much, above those of the call.
const GAP: usize = 64 << 10;

struct Host;

impl Watch for Host {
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

fn main() -> io::Result<()> {
    // One buffer and a new thread for each line, so that no address differs between two secrets.
    let mut room = vec![[0; 16 << 10]; 3];
    for line in io::read_to_string(io::stdin())?.lines() {
        let mut words = line.split(' ');
        let name = words.next().unwrap_or_default().as_bytes();
        let scenario = pqmote_residue::any::<Host>(name).expect("there is such a scenario");
        let mut fields = [&[][..]; 3];
        for ((field, room), hex) in fields.iter_mut().zip(&mut room).zip(words) {
            for (byte, at) in room.iter_mut().zip((0..hex.len()).step_by(2)) {
                *byte = u8::from_str_radix(&hex[at..at + 2], 16).map_err(io::Error::other)?;
            }
            *field = &room[..hex.len() / 2];
        }
        let outcome = thread::scope(|scope| {
            let thread = thread::Builder::new().stack_size(16 << 20);
            thread.spawn_scoped(scope, || scenario(&fields)).map(|thread| thread.join())
        })?;
        assert!(matches!(outcome, Ok(Some(()))), "a result is not the expected one");
        println!("end");
    }
    Ok(())
}
