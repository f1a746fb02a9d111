//! The border with QEMU: the calls of its `qemu-plugin.h`, as of releases 4.2 to 10.

#![allow(unsafe_code)]

use std::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::sync::Mutex;
use std::{io, ptr, slice};

use crate::{Block, Tracer};

type Id = u64;
type Opaque = *mut c_void;

/// The callback reads and writes no register.
const NO_REGISTERS: c_int = 0;

unsafe extern "C" {
    fn qemu_plugin_register_vcpu_tb_trans_cb(id: Id, callback: extern "C" fn(Id, Opaque));
    fn qemu_plugin_register_atexit_cb(id: Id, callback: extern "C" fn(Id, Opaque), data: Opaque);
    fn qemu_plugin_register_vcpu_tb_exec_cb(
        block: Opaque,
        callback: extern "C" fn(c_uint, Opaque),
        flags: c_int,
        data: Opaque,
    );
    fn qemu_plugin_tb_vaddr(block: Opaque) -> u64;
    fn qemu_plugin_tb_n_insns(block: Opaque) -> usize;
    fn qemu_plugin_tb_get_insn(block: Opaque, index: usize) -> Opaque;
    fn qemu_plugin_insn_vaddr(instruction: Opaque) -> u64;
}

static TRACER: Mutex<Option<Tracer>> = Mutex::new(None);

#[unsafe(export_name = "qemu_plugin_version")]
static VERSION: c_int = if cfg!(feature = "interface-2") { 2 } else { 1 };

#[unsafe(no_mangle)]
unsafe extern "C" fn qemu_plugin_install(
    id: Id,
    _: Opaque,
    count: c_int,
    arguments: *const *const c_char,
) -> c_int {
    if count <= 0 {
        return 1;
    }
    // SAFETY: QEMU passes that many C strings, which outlive this call.
    let arguments = unsafe { slice::from_raw_parts(arguments, count as usize) };
    // SAFETY: each is one of those strings.
    let texts = arguments.iter().map(|&it| unsafe { CStr::from_ptr(it) }.to_str().unwrap_or(""));
    let Some(tracer) = Tracer::new(texts) else { return 1 };
    *TRACER.lock().expect("nothing has run yet") = Some(tracer);
    // SAFETY: the id is QEMU's, and the callbacks have the types that it declares.
    unsafe {
        qemu_plugin_register_vcpu_tb_trans_cb(id, translated);
        qemu_plugin_register_atexit_cb(id, exiting, ptr::null_mut());
    }
    0
}

extern "C" fn translated(_: Id, handle: Opaque) {
    // SAFETY: the handle is valid during this callback, and a block is never empty.
    unsafe {
        let count = qemu_plugin_tb_n_insns(handle);
        let last = qemu_plugin_insn_vaddr(qemu_plugin_tb_get_insn(handle, count - 1)) as u32;
        let block = Block {
            address: qemu_plugin_tb_vaddr(handle) as u32,
            last,
            instructions: count as u32,
        };
        let data = Box::into_raw(Box::new(block)).cast();
        qemu_plugin_register_vcpu_tb_exec_cb(handle, entered, NO_REGISTERS, data);
    }
}

extern "C" fn entered(_: c_uint, data: Opaque) {
    // SAFETY: `translated` made it from a box that is never freed.
    let block = unsafe { *data.cast::<Block>() };
    with_tracer(|tracer| tracer.enter(block));
}

extern "C" fn exiting(_: Id, _: Opaque) {
    with_tracer(Tracer::end_measurement);
}

/// A panic aborts QEMU, which fails the run.
fn with_tracer(action: impl FnOnce(&mut Tracer) -> io::Result<()>) {
    let mut tracer = TRACER.lock().expect("a panic aborts");
    action(tracer.as_mut().expect("it is installed")).expect("the trace cannot be written");
}
