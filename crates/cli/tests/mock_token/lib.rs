//! A PKCS #11 module with one HSS and one ML-DSA-44 key, for which no token was at hand in CI.
//!
//! It is as awkward as some real ones: it hides the HSS public key until a login, labels that key's
//! halves differently, and signs with it only in a read-write session. `MOCK_TOKEN` names a folder that
//! has the key pairs `hss` and `ml-dsa`, and in which it logs each login and signature. A file `faulty`
//! there makes it damage its signatures, and a key pair `slh-dsa` of SHAKE-128f replaces the ML-DSA one.

#![cfg(unix)]
#![allow(
    unsafe_code,
    clippy::undocumented_unsafe_blocks,
    reason = "the standard says what each pointer is"
)]

use std::io::Write;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Mutex;
use std::{env, fs, mem, slice};

use cryptoki_sys::*;

const PIN: &[u8] = b"pin 4711";
const HSS_PUBLIC: CK_ULONG = 1;
const HSS_PRIVATE: CK_ULONG = 2;
const ML_DSA_PUBLIC: CK_ULONG = 3;
const ML_DSA_PRIVATE: CK_ULONG = 4;

struct State {
    is_logged_in: bool,
    found: Vec<CK_ULONG>,
    /// The key and the context.
    signing: Option<(CK_ULONG, Vec<u8>)>,
}

static STATE: Mutex<State> =
    Mutex::new(State { is_logged_in: false, found: Vec::new(), signing: None });

/// The command does the token's mathematics. A library that links pqmote would export `defmt`'s symbols.
fn run(arguments: &str) -> Vec<u8> {
    let mut command = Command::new(env::current_exe().unwrap());
    let output = command.args(arguments.split_whitespace()).current_dir(folder()).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    output.stdout
}

fn folder() -> PathBuf {
    env::var_os("MOCK_TOKEN").unwrap().into()
}

fn has_slh_dsa() -> bool {
    folder().join("slh-dsa.pub").exists()
}

fn stateless() -> &'static str {
    if has_slh_dsa() { "slh-dsa" } else { "ml-dsa" }
}

fn log(event: &str) {
    let mut file =
        fs::File::options().create(true).append(true).open(folder().join("token.log")).unwrap();
    writeln!(file, "{event}").unwrap();
}

fn attribute(object: CK_ULONG, kind: CK_ULONG) -> Option<Vec<u8>> {
    let (is_hss, is_private) = (object <= HSS_PRIVATE, object.is_multiple_of(2));
    Some(match (kind, object) {
        (CKA_CLASS, _) => {
            if is_private { CKO_PRIVATE_KEY } else { CKO_PUBLIC_KEY }.to_ne_bytes().into()
        }
        (CKA_KEY_TYPE, _) if !is_hss && has_slh_dsa() => CKK_SLH_DSA.to_ne_bytes().into(),
        (CKA_PARAMETER_SET, _) if has_slh_dsa() => CKP_SLH_DSA_SHAKE_128F.to_ne_bytes().into(),
        (CKA_KEY_TYPE, _) => if is_hss { CKK_HSS } else { CKK_ML_DSA }.to_ne_bytes().into(),
        (CKA_ID, _) => vec![is_hss.into()],
        (CKA_LABEL, HSS_PUBLIC) => b"hss public".into(),
        (CKA_LABEL, HSS_PRIVATE) => b"hss".into(),
        (CKA_LABEL, _) => stateless().into(),
        (CKA_VALUE, HSS_PUBLIC) => run("pubkey hss.pub --format raw"),
        (CKA_VALUE, ML_DSA_PUBLIC) => run(&format!("pubkey {}.pub --format raw", stateless())),
        _ => return None,
    })
}

unsafe fn bytes<'a>(start: *const u8, len: CK_ULONG) -> &'a [u8] {
    if len == 0 { &[] } else { unsafe { slice::from_raw_parts(start, len as usize) } }
}

/// Gives the length alone to a caller without a buffer.
unsafe fn give(value: &[u8], out: *mut u8, len: &mut CK_ULONG) -> CK_RV {
    match (mem::replace(len, value.len() as _) as usize >= value.len(), out.is_null()) {
        (_, true) => {}
        (true, _) => unsafe { out.copy_from(value.as_ptr(), value.len()) },
        (false, _) => return CKR_BUFFER_TOO_SMALL,
    }
    CKR_OK
}

unsafe extern "C" fn initialize(_: *mut std::ffi::c_void) -> CK_RV {
    CKR_OK
}

unsafe extern "C" fn library_info(info: *mut CK_INFO) -> CK_RV {
    unsafe {
        *info =
            CK_INFO { manufacturerID: [b' '; _], libraryDescription: [b' '; _], ..mem::zeroed() }
    };
    CKR_OK
}

unsafe extern "C" fn slots(_: CK_BBOOL, list: *mut CK_ULONG, count: *mut CK_ULONG) -> CK_RV {
    unsafe {
        *count = 1;
        list.as_mut().into_iter().for_each(|first| *first = 7);
    }
    CKR_OK
}

unsafe extern "C" fn slot_info(_: CK_ULONG, info: *mut CK_SLOT_INFO) -> CK_RV {
    unsafe {
        *info =
            CK_SLOT_INFO { slotDescription: [b' '; _], manufacturerID: [b' '; _], ..mem::zeroed() }
    };
    CKR_OK
}

unsafe extern "C" fn token_info(_: CK_ULONG, info: *mut CK_TOKEN_INFO) -> CK_RV {
    let (label, flags) =
        (*b"my token                        ", CKF_TOKEN_INITIALIZED | CKF_LOGIN_REQUIRED);
    unsafe { *info = CK_TOKEN_INFO { label, flags, ..mem::zeroed() } };
    CKR_OK
}

/// A session's handle is its flags.
unsafe extern "C" fn open(
    _: CK_ULONG,
    flags: CK_FLAGS,
    _: *mut std::ffi::c_void,
    _: CK_NOTIFY,
    session: *mut CK_ULONG,
) -> CK_RV {
    unsafe { *session = flags };
    CKR_OK
}

unsafe extern "C" fn end(_: CK_ULONG) -> CK_RV {
    CKR_OK
}

unsafe extern "C" fn session_info(_: CK_ULONG, info: *mut CK_SESSION_INFO) -> CK_RV {
    let state = if STATE.lock().unwrap().is_logged_in {
        CKS_RW_USER_FUNCTIONS
    } else {
        CKS_RW_PUBLIC_SESSION
    };
    unsafe { *info = CK_SESSION_INFO { state, ..mem::zeroed() } };
    CKR_OK
}

unsafe extern "C" fn login(_: CK_ULONG, _: CK_ULONG, pin: *mut u8, len: CK_ULONG) -> CK_RV {
    log("login");
    let is_right = unsafe { bytes(pin, len) } == PIN;
    STATE.lock().unwrap().is_logged_in = is_right;
    if is_right { CKR_OK } else { CKR_PIN_INCORRECT }
}

unsafe extern "C" fn search(_: CK_ULONG, template: *mut CK_ATTRIBUTE, count: CK_ULONG) -> CK_RV {
    let (template, mut state) =
        (unsafe { slice::from_raw_parts(template, count as usize) }, STATE.lock().unwrap());
    let has = |object, it: &CK_ATTRIBUTE| {
        attribute(object, it.type_).as_deref()
            == Some(unsafe { bytes(it.pValue.cast(), it.ulValueLen) })
    };
    let shown = (HSS_PUBLIC..=ML_DSA_PRIVATE)
        .filter(|&object| state.is_logged_in || object == ML_DSA_PUBLIC);
    state.found = shown.filter(|&object| template.iter().all(|it| has(object, it))).collect();
    CKR_OK
}

unsafe extern "C" fn next_found(
    _: CK_ULONG,
    out: *mut CK_ULONG,
    most: CK_ULONG,
    count: *mut CK_ULONG,
) -> CK_RV {
    let found = &mut STATE.lock().unwrap().found;
    let some = Vec::from_iter(found.drain(..found.len().min(most as usize)));
    unsafe {
        out.copy_from(some.as_ptr(), some.len());
        *count = some.len() as _;
    }
    CKR_OK
}

unsafe extern "C" fn attributes(
    _: CK_ULONG,
    object: CK_ULONG,
    template: *mut CK_ATTRIBUTE,
    count: CK_ULONG,
) -> CK_RV {
    let fill = |it: &mut CK_ATTRIBUTE| match attribute(object, it.type_) {
        Some(value) => unsafe { give(&value, it.pValue.cast(), &mut it.ulValueLen) },
        None => {
            it.ulValueLen = CK_UNAVAILABLE_INFORMATION;
            CKR_ATTRIBUTE_TYPE_INVALID
        }
    };
    unsafe { slice::from_raw_parts_mut(template, count as usize) }
        .iter_mut()
        .map(fill)
        .max()
        .unwrap_or(CKR_OK)
}

unsafe extern "C" fn begin_signing(
    session: CK_ULONG,
    mechanism: *mut CK_MECHANISM,
    key: CK_ULONG,
) -> CK_RV {
    let mechanism = unsafe { *mechanism };
    let extra = unsafe { mechanism.pParameter.cast::<CK_SIGN_ADDITIONAL_CONTEXT>().as_ref() };
    match (mechanism.mechanism, key) {
        (CKM_HSS, HSS_PRIVATE) if session & CKF_RW_SESSION == 0 => return CKR_SESSION_READ_ONLY,
        (CKM_HSS, HSS_PRIVATE) if extra.is_none() => {}
        (CKM_ML_DSA, ML_DSA_PRIVATE) if !has_slh_dsa() => {}
        (CKM_SLH_DSA, ML_DSA_PRIVATE) if has_slh_dsa() => {}
        _ => return CKR_MECHANISM_INVALID,
    }
    let context = extra.map_or(&[][..], |it| unsafe { bytes(it.pContext, it.ulContextLen) });
    STATE.lock().unwrap().signing = Some((key, context.into()));
    CKR_OK
}

unsafe extern "C" fn sign(
    _: CK_ULONG,
    data: *mut u8,
    len: CK_ULONG,
    out: *mut u8,
    out_len: *mut CK_ULONG,
) -> CK_RV {
    let (message, out_len) = unsafe { (bytes(data, len), &mut *out_len) };
    // The standard lets the first answer be too long.
    if out.is_null() {
        *out_len = 50_000;
        return CKR_OK;
    }
    let Some((key, context)) = STATE.lock().unwrap().signing.take() else {
        return CKR_OPERATION_NOT_INITIALIZED;
    };
    let name = if key == HSS_PRIVATE { "hss" } else { stateless() };
    log(name);
    fs::write(folder().join("token.in"), message).unwrap();
    let context = if context.is_empty() {
        String::new()
    } else {
        format!("--context {}", hex::encode(context))
    };
    let mut signature = run(&format!("sign --key {name}.key token.in --out - {context}"));
    signature[100] ^= u8::from(folder().join("faulty").exists());
    unsafe { give(&signature, out, out_len) }
}

/// The module's entry point.
///
/// # Safety
///
/// `list` is writable.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn C_GetFunctionList(list: *mut *mut CK_FUNCTION_LIST) -> CK_RV {
    let functions = CK_FUNCTION_LIST {
        version: CK_VERSION { major: 2, minor: 40 },
        C_Initialize: Some(initialize),
        C_GetInfo: Some(library_info),
        C_GetSlotList: Some(slots),
        C_GetSlotInfo: Some(slot_info),
        C_GetTokenInfo: Some(token_info),
        C_OpenSession: Some(open),
        C_CloseSession: Some(end),
        C_GetSessionInfo: Some(session_info),
        C_Login: Some(login),
        C_FindObjectsInit: Some(search),
        C_FindObjects: Some(next_found),
        C_FindObjectsFinal: Some(end),
        C_GetAttributeValue: Some(attributes),
        C_SignInit: Some(begin_signing),
        C_Sign: Some(sign),
        ..unsafe { mem::zeroed() }
    };
    unsafe { *list = Box::into_raw(Box::new(functions)) };
    CKR_OK
}
