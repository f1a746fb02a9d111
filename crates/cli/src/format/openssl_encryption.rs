//! Private keys under a passphrase, as OpenSSL has them: PBES2 (RFC 8018), and two older ways.

use aes::{Aes128, Aes192, Aes256};
use anyhow::{Context, Result, anyhow, bail, ensure};
use cbc::cipher::block_padding::Pkcs7;
use cbc::cipher::{BlockCipherDecrypt, BlockModeDecrypt, KeyInit, KeyIvInit};
use des::TdesEde3;
use md5::{Digest, Md5};
use pkcs8::pkcs5::pbes2::{self, Kdf};
use pkcs8::pkcs5::{self, scrypt};
use x509_cert::der::asn1::{AnyRef, OctetStringRef};
use x509_cert::der::{Decode, Encode};
use x509_cert::spki::AlgorithmIdentifierRef;
use zeroize::Zeroizing;

use super::encrypted::random;
use super::pkcs12;
use crate::passphrase::{self, Passphrase};
use crate::scheme::name_of;

const MAX_ITERATIONS: u32 = 10_000_000;
/// In scrypt's blocks of 128 bytes: 1 GiB, and four passes over that.
const MAX_MEMORY: u64 = 1 << 23;
const MAX_WORK: u64 = 1 << 25;

const CONVERT: &str = "`openssl pkcs8 -topk8 -v2 aes256` converts it";

type Ask<'a> = &'a dyn Fn() -> Result<Passphrase>;

/// The algorithm and the data of an EncryptedPrivateKeyInfo (RFC 5958, section 3).
fn parts(der: &[u8]) -> Option<(AlgorithmIdentifierRef<'_>, &[u8])> {
    let [algorithm, data] = Vec::<AnyRef<'_>>::from_der(der).ok()?[..] else { return None };
    Some((algorithm.decode_as().ok()?, data.decode_as::<&OctetStringRef>().ok()?.as_bytes()))
}

pub fn is_encrypted_pkcs8(der: &[u8]) -> bool {
    parts(der).is_some()
}

/// scrypt with 16 MiB, since OpenSSL refuses 32. Five lanes make up the work.
pub fn encrypt_pkcs8(der: &[u8], passphrase: &[u8]) -> Result<Vec<u8>> {
    let cost = scrypt::Params::new(14, 8, 5)?;
    let parameters =
        pbes2::Parameters::generate_scrypt_aes256cbc(cost, &random::<16>()?, random()?)?;
    let data = parameters.encrypt(passphrase, der)?;
    let info = pkcs8::EncryptedPrivateKeyInfoRef {
        encryption_algorithm: parameters.into(),
        encrypted_data: OctetStringRef::new(&data)?,
    };
    Ok(info.to_der()?)
}

/// Asks for the passphrase only if the file can be opened at a sane cost.
pub fn decrypt_pkcs8(der: &[u8], ask: Ask<'_>) -> Result<Zeroizing<Vec<u8>>> {
    let (algorithm, data) = parts(der).context("it is damaged")?;
    if algorithm.oid == pkcs12::SHA1_WITH_3DES {
        return decrypt_with_3des(algorithm, data, ask);
    }
    ensure!(
        algorithm.oid == pbes2::PBES2_OID,
        "it is encrypted with {}, which pqmote lacks: {CONVERT}",
        name_of(algorithm.oid)
    );
    let scheme = pkcs5::EncryptionScheme::from_der(&algorithm.to_der()?);
    let scheme = scheme.map_err(|cause| anyhow!("its cipher, its salt, its key derivation or the cost of that is not supported ({cause}): {CONVERT}"))?;
    match scheme.pbes2().map(|it| &it.kdf) {
        Some(Kdf::Pbkdf2(it)) => ensure!(
            it.iteration_count <= MAX_ITERATIONS,
            "its key derivation costs too much: {} iterations",
            it.iteration_count
        ),
        Some(Kdf::Scrypt(it)) => {
            let (n, r, p) =
                (it.cost_parameter, u64::from(it.block_size), u64::from(it.parallelization));
            let memory = n.saturating_mul(r);
            let is_sane = memory.saturating_add(r * p) <= MAX_MEMORY + 64
                && memory.saturating_mul(p) <= MAX_WORK;
            ensure!(
                is_sane,
                "its key derivation costs too much: scrypt with N = {n}, r = {r} and p = {p}"
            );
            ensure!(
                n > 1 && n.is_power_of_two() && r > 0 && p > 0,
                "its key derivation is invalid"
            );
        }
        _ => bail!("its key derivation is not supported: {CONVERT}"),
    }
    let tried = ask()?;
    match scheme.decrypt(&*tried, data) {
        Ok(plain) => only_der(plain, &tried),
        Err(pkcs5::Error::DecryptFailed) => Err(passphrase::is_wrong(&tried)),
        Err(cause) => bail!("it cannot be decrypted ({cause}): {CONVERT}"),
    }
}

/// As Java and OpenSSL long did by default.
fn decrypt_with_3des(
    algorithm: AlgorithmIdentifierRef<'_>,
    data: &[u8],
    ask: Ask<'_>,
) -> Result<Zeroizing<Vec<u8>>> {
    let fields = algorithm.parameters.and_then(|it| it.decode_as::<Vec<AnyRef<'_>>>().ok());
    let Some([salt, iterations]) = fields.as_deref() else { bail!("it is damaged") };
    let iterations = iterations.decode_as().ok().filter(|&count: &u32| count <= MAX_ITERATIONS);
    let (iterations, tried) = (iterations.context("its key derivation costs too much")?, ask()?);
    let [key, iv] = [1, 2].map(|purpose| pkcs12::derive(&tried, salt.value(), iterations, purpose));
    only_der(
        in_cbc::<TdesEde3>(&key, &iv[..8], data).ok_or_else(|| passphrase::is_wrong(&tried))?,
        &tried,
    )
}

/// `dek_info` is the cipher and its IV (RFC 1421), as in `AES-256-CBC,00FF...`.
pub fn decrypt_traditional(
    dek_info: &str,
    data: &[u8],
    ask: Ask<'_>,
) -> Result<Zeroizing<Vec<u8>>> {
    let (cipher, iv) = dek_info.split_once(',').context("its DEK-Info line has no IV")?;
    let decrypt = match cipher {
        "AES-128-CBC" => in_cbc::<Aes128>,
        "AES-192-CBC" => in_cbc::<Aes192>,
        "AES-256-CBC" => in_cbc::<Aes256>,
        "DES-EDE3-CBC" => in_cbc::<TdesEde3>,
        _ => bail!("it is encrypted with {cipher:?}, which pqmote lacks: {CONVERT}"),
    };
    let iv = hex::decode(iv)
        .ok()
        .filter(|iv| iv.len() >= 8)
        .context("its DEK-Info line has a damaged IV")?;
    let tried = ask()?;
    // As OpenSSL's manual gives it, in EVP_BytesToKey(3), with one round of MD5.
    let block = |before: &[u8]| {
        Md5::new().chain_update(before).chain_update(&*tried).chain_update(&iv[..8]).finalize()
    };
    let first = block(&[]);
    let key = Zeroizing::new([first, block(&first)].concat());
    only_der(decrypt(&key, &iv, data).ok_or_else(|| passphrase::is_wrong(&tried))?, &tried)
}

fn in_cbc<C: BlockCipherDecrypt + KeyInit>(key: &[u8], iv: &[u8], data: &[u8]) -> Option<Vec<u8>> {
    cbc::Decryptor::<C>::new_from_slices(key.get(..C::key_size())?, iv)
        .ok()?
        .decrypt_padded_vec::<Pkcs7>(data)
        .ok()
}

/// One wrong passphrase in 256 gives valid padding.
fn only_der(plain: Vec<u8>, tried: &[u8]) -> Result<Zeroizing<Vec<u8>>> {
    let is_der = Vec::<AnyRef<'_>>::from_der(&plain).is_ok();
    if is_der { Ok(plain.into()) } else { Err(passphrase::is_wrong(tried)) }
}
