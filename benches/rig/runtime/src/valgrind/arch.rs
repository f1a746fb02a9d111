//! Client requests to Valgrind. The crates that make them need libclang and Valgrind's headers.

#![allow(unsafe_code)]

/// Memcheck's requests are numbered from "MC" in the upper half.
#[derive(Clone, Copy)]
#[repr(usize)]
enum Request {
    MakeUndefined = 0x4D43_0001,
    MakeDefined = 0x4D43_0002,
    GetValidityBits = 0x4D43_0008,
}

/// Valgrind's answer, or 0 without it.
fn ask(request: Request, [first, second, third]: [usize; 3]) -> usize {
    let words = [request as usize, first, second, third, 0, 0];
    core::cfg_select! {
        target_arch = "x86_64" => {
            let mut answer = 0;
            // SAFETY: the rotations add up to 128 bits, so a processor changes only the flags.
            // Valgrind knows the sequence, reads `words`, and writes only where a request says.
            unsafe {
                core::arch::asm!(
                    "rol rdi, 3", "rol rdi, 13", "rol rdi, 61", "rol rdi, 51", "xchg rbx, rbx",
                    in("rax") words.as_ptr(),
                    inout("rdx") answer,
                    options(nostack),
                );
            }
            answer
        }
        _ => {
            _ = words;
            0
        }
    }
}

pub fn mark_secret(bytes: &mut [u8]) {
    ask(Request::MakeUndefined, [bytes.as_mut_ptr().expose_provenance(), bytes.len(), 0]);
}

/// What `pqmote_core::ct::declassify` calls.
#[unsafe(no_mangle)]
fn pqmote_mark_public(start: *const u8, len: usize) {
    ask(Request::MakeDefined, [start.expose_provenance(), len, 0]);
}

/// For each byte, the bits that depend on a secret.
pub fn secret_bits(bytes: &[u8]) -> Vec<u8> {
    let mut bits = vec![0; bytes.len()];
    let (from, to) = (bytes.as_ptr().expose_provenance(), bits.as_mut_ptr().expose_provenance());
    ask(Request::GetValidityBits, [from, to, bytes.len()]);
    bits
}

/// What the libraries see when they choose a kernel. Valgrind offers less than the processor has.
pub fn extensions() -> String {
    core::cfg_select! {
        target_arch = "x86_64" => {
            let [avx2, sha] = [is_x86_feature_detected!("avx2"), is_x86_feature_detected!("sha")]
                .map(|is_there| if is_there { "with" } else { "without" });
            format!("{avx2} AVX2, {sha} SHA-NI")
        }
        _ => { String::new() }
    }
}
