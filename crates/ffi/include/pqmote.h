// pqmote: post-quantum cryptography for microcontrollers. The manual is docs/c.md.
//
// - Only `status.code == PQMOTE_OK` is success. Zero is not.
// - You own all memory. The library allocates nothing and has no global state.
// - A pointer with a length must reach that many bytes. An input of length 0 may be NULL.
// - No input may change during a call, and no output may overlap another argument.
// - A callback returns 0 for success, and always returns.
//
// cbindgen writes this file from the Rust source.

#ifndef PQMOTE_H
#define PQMOTE_H

#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__)
#define PQMOTE_MUST_USE __attribute__((warn_unused_result))
#else
#define PQMOTE_MUST_USE
#endif

// The seed of an ML-KEM key, as `pqmote key seed` writes it.
#define PQMOTE_ML_KEM_SEED_LEN 64

// A shared secret.
#define PQMOTE_ML_KEM_SECRET_LEN 32

// A public key.
#define PQMOTE_ML_KEM_512_PUBLIC_KEY_LEN 800

// A private key, in the long form of FIPS 203.
#define PQMOTE_ML_KEM_512_PRIVATE_KEY_LEN 1632

// A ciphertext.
#define PQMOTE_ML_KEM_512_CIPHERTEXT_LEN 768

// A public key.
#define PQMOTE_ML_KEM_768_PUBLIC_KEY_LEN 1184

// A private key, in the long form of FIPS 203.
#define PQMOTE_ML_KEM_768_PRIVATE_KEY_LEN 2400

// A ciphertext.
#define PQMOTE_ML_KEM_768_CIPHERTEXT_LEN 1088

// A public key.
#define PQMOTE_ML_KEM_1024_PUBLIC_KEY_LEN 1568

// A private key, in the long form of FIPS 203.
#define PQMOTE_ML_KEM_1024_PRIVATE_KEY_LEN 3168

// A ciphertext.
#define PQMOTE_ML_KEM_1024_CIPHERTEXT_LEN 1568

// The longest signature of a one-level key.
#define PQMOTE_LMS_SIGNATURE_LEN 9328

// The longest signature of a one-level key.
#define PQMOTE_LMS_SHA256_192_SIGNATURE_LEN 5440

// The longest signature of a one-level key.
#define PQMOTE_LMS_SHAKE256_SIGNATURE_LEN 9328

// The longest signature of a one-level key.
#define PQMOTE_LMS_SHAKE256_192_SIGNATURE_LEN 5440

// A signature.
#define PQMOTE_ML_DSA_44_SIGNATURE_LEN 2420

// A signature.
#define PQMOTE_ML_DSA_44_SMALL_SIGNATURE_LEN PQMOTE_ML_DSA_44_SIGNATURE_LEN

// A signature.
#define PQMOTE_ML_DSA_65_SIGNATURE_LEN 3309

// A signature.
#define PQMOTE_ML_DSA_65_SMALL_SIGNATURE_LEN PQMOTE_ML_DSA_65_SIGNATURE_LEN

// A signature.
#define PQMOTE_ML_DSA_87_SIGNATURE_LEN 4627

// A signature.
#define PQMOTE_ML_DSA_87_SMALL_SIGNATURE_LEN PQMOTE_ML_DSA_87_SIGNATURE_LEN

// A signature.
#define PQMOTE_SLH_DSA_SHA2_128S_SIGNATURE_LEN 7856

// A signature.
#define PQMOTE_SLH_DSA_SHA2_128F_SIGNATURE_LEN 17088

// A signature.
#define PQMOTE_SLH_DSA_SHA2_192S_SIGNATURE_LEN 16224

// A signature.
#define PQMOTE_SLH_DSA_SHA2_192F_SIGNATURE_LEN 35664

// A signature.
#define PQMOTE_SLH_DSA_SHA2_256S_SIGNATURE_LEN 29792

// A signature.
#define PQMOTE_SLH_DSA_SHA2_256F_SIGNATURE_LEN 49856

// A signature.
#define PQMOTE_SLH_DSA_SHAKE_128S_SIGNATURE_LEN 7856

// A signature.
#define PQMOTE_SLH_DSA_SHAKE_128F_SIGNATURE_LEN 17088

// A signature.
#define PQMOTE_SLH_DSA_SHAKE_192S_SIGNATURE_LEN 16224

// A signature.
#define PQMOTE_SLH_DSA_SHAKE_192F_SIGNATURE_LEN 35664

// A signature.
#define PQMOTE_SLH_DSA_SHAKE_256S_SIGNATURE_LEN 29792

// A signature.
#define PQMOTE_SLH_DSA_SHAKE_256F_SIGNATURE_LEN 49856

// The seed of an ML-DSA key.
#define PQMOTE_ML_DSA_SEED_LEN 32

// A public key.
#define PQMOTE_ML_DSA_44_PUBLIC_KEY_LEN 1312

// A private key, in the long form of FIPS 204.
#define PQMOTE_ML_DSA_44_PRIVATE_KEY_LEN 2560

// A public key.
#define PQMOTE_ML_DSA_65_PUBLIC_KEY_LEN 1952

// A private key, in the long form of FIPS 204.
#define PQMOTE_ML_DSA_65_PRIVATE_KEY_LEN 4032

// A public key.
#define PQMOTE_ML_DSA_87_PUBLIC_KEY_LEN 2592

// A private key, in the long form of FIPS 204.
#define PQMOTE_ML_DSA_87_PRIVATE_KEY_LEN 4896

// Done, or valid. Half of its bits are set, so neither zeroed nor erased memory holds it.
#define PQMOTE_OK 1017484890

// A pointer is NULL or is not aligned, or an output overlaps another argument.
#define PQMOTE_ERROR_POINTER 2

// A buffer is too short.
#define PQMOTE_ERROR_SHORT_BUFFER 3

// The verification has not begun, has ended, or was moved.
#define PQMOTE_ERROR_ORDER 4

// A key or a seed has the wrong length or form, or is one that anyone could guess or sign for.
#define PQMOTE_ERROR_KEY 5

// A signature, a ciphertext, an envelope or an image has the wrong length or form.
#define PQMOTE_ERROR_MALFORMED 6

// The signature is not this key's signature of this message, or the image is not the signed one.
#define PQMOTE_ERROR_MISMATCH 7

// The context string is over 255 bytes, or the scheme has none.
#define PQMOTE_ERROR_CONTEXT 8

// The random number generator failed, or gave blank bytes.
#define PQMOTE_ERROR_RANDOM 9

// The slot could not be read.
#define PQMOTE_ERROR_READ 10

// The signatures that the image or the envelope needs are not in it.
#define PQMOTE_ERROR_UNSIGNED 11

// The format has no place for this scheme, or the image or the envelope uses what is not implemented.
#define PQMOTE_ERROR_UNSUPPORTED 12

// The update is for another vendor, class or slot.
#define PQMOTE_ERROR_WRONG_DEVICE 13

// The update's sequence number is too low.
#define PQMOTE_ERROR_ROLLBACK 14

// The device asks for no signature, or for more than it has keys, or has too many keys.
#define PQMOTE_ERROR_POLICY 15

// The most keys that a `pqmote_device` can have.
#define PQMOTE_MOST_KEYS 8

// The size of a `pqmote_verification`.
#define PQMOTE_VERIFICATION_SIZE 400

// An alignment that suits a `pqmote_verification` on every target.
#define PQMOTE_VERIFICATION_ALIGN 8

// The function with which MCUboot hashes an image.
typedef struct pqmote_image_hash pqmote_image_hash;

// A set of ML-KEM. Naming one is what links its code.
typedef struct pqmote_kem pqmote_kem;

// A signature scheme. Naming one, as in `&PQMOTE_LMS`, is what links its code.
typedef struct pqmote_scheme pqmote_scheme;

// A scheme that can sign. Naming one is what links its code.
typedef struct pqmote_signer pqmote_signer;

// How a call ended. It is a struct so that `if (pqmote_verify(...))` does not compile.
typedef struct {
    // `PQMOTE_OK`, or a `PQMOTE_ERROR_`.
    uint32_t code;
} pqmote_status;

// A cryptographic random number generator. `fill` has the form of Mbed TLS's `f_rng`.
typedef struct {
    // Writes `len` random bytes to `out`.
    int (*fill)(void *user, uint8_t *out, size_t len);
    // Passed to `fill`.
    void *user;
} pqmote_random;

// A public key, as `pqmote pubkey --format c` writes it.
typedef struct {
    // The key decides the scheme. A signature never does.
    const pqmote_scheme *scheme;
    // The raw key.
    const uint8_t *bytes;
    // Its length.
    size_t len;
} pqmote_key;

// Storage that starts with an image, such as a partition of a flash.
typedef struct {
    // Copies `len` bytes from `offset` to `out`. Neither number is aligned to anything.
    int (*read)(const void *user, size_t offset, uint8_t *out, size_t len);
    // Passed to `read`.
    const void *user;
    // Nothing past this many bytes is read.
    size_t size;
} pqmote_slot;

// Who a device is, and whom it trusts.
typedef struct {
    // The keys that may sign. One that is listed twice counts once.
    const pqmote_key *keys;
    // How many there are.
    size_t key_count;
    // How many of them must have signed: at least 1.
    size_t signatures_needed;
    // As `pqmote suit show` prints it.
    uint8_t vendor_id[16];
    // As `pqmote suit show` prints it.
    uint8_t class_id[16];
} pqmote_device;

// What was verified.
typedef struct {
    // Store it once the image has proved itself, as the next `lowest_sequence_number`.
    uint64_t sequence_number;
    // The bytes at the start of the slot that are the image. The rest of the slot is not checked.
    size_t image_len;
} pqmote_update;

// A verification that waits for its message. Declare it with `= {0}`, since memory that was not
// initialised may hold an earlier one. It must not be moved or copied.
typedef struct {
    // Private.
    uint64_t opaque[50];
} pqmote_verification;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// ML-KEM-512 (FIPS 203).
extern const pqmote_kem PQMOTE_ML_KEM_512;

// ML-KEM-768 (FIPS 203).
extern const pqmote_kem PQMOTE_ML_KEM_768;

// ML-KEM-1024 (FIPS 203).
extern const pqmote_kem PQMOTE_ML_KEM_1024;

// MCUboot's default.
extern const pqmote_image_hash PQMOTE_SHA256;

// For MCUboot with ECDSA on P-384.
extern const pqmote_image_hash PQMOTE_SHA384;

// For MCUboot with `MCUBOOT_SHA512`.
extern const pqmote_image_hash PQMOTE_SHA512;

// LMS and HSS with SHA-256 (RFC 8554). A key is HSS or bare, and its signatures have the same form.
extern const pqmote_scheme PQMOTE_LMS;

// The same with SHA-256/192 (RFC 9858).
extern const pqmote_scheme PQMOTE_LMS_SHA256_192;

// The same with SHAKE256.
extern const pqmote_scheme PQMOTE_LMS_SHAKE256;

// The same with SHAKE256/192.
extern const pqmote_scheme PQMOTE_LMS_SHAKE256_192;

// ML-DSA-44 (FIPS 204).
extern const pqmote_scheme PQMOTE_ML_DSA_44;

// ML-DSA-44 in the least stack and flash, for a boot loader.
extern const pqmote_scheme PQMOTE_ML_DSA_44_SMALL;

// ML-DSA-65 (FIPS 204).
extern const pqmote_scheme PQMOTE_ML_DSA_65;

// ML-DSA-65 in the least stack and flash, for a boot loader.
extern const pqmote_scheme PQMOTE_ML_DSA_65_SMALL;

// ML-DSA-87 (FIPS 204).
extern const pqmote_scheme PQMOTE_ML_DSA_87;

// ML-DSA-87 in the least stack and flash, for a boot loader.
extern const pqmote_scheme PQMOTE_ML_DSA_87_SMALL;

// SLH-DSA-SHA2-128s (FIPS 205).
extern const pqmote_scheme PQMOTE_SLH_DSA_SHA2_128S;

// SLH-DSA-SHA2-128f (FIPS 205).
extern const pqmote_scheme PQMOTE_SLH_DSA_SHA2_128F;

// SLH-DSA-SHA2-192s (FIPS 205).
extern const pqmote_scheme PQMOTE_SLH_DSA_SHA2_192S;

// SLH-DSA-SHA2-192f (FIPS 205).
extern const pqmote_scheme PQMOTE_SLH_DSA_SHA2_192F;

// SLH-DSA-SHA2-256s (FIPS 205).
extern const pqmote_scheme PQMOTE_SLH_DSA_SHA2_256S;

// SLH-DSA-SHA2-256f (FIPS 205).
extern const pqmote_scheme PQMOTE_SLH_DSA_SHA2_256F;

// SLH-DSA-SHAKE-128s (FIPS 205).
extern const pqmote_scheme PQMOTE_SLH_DSA_SHAKE_128S;

// SLH-DSA-SHAKE-128f (FIPS 205).
extern const pqmote_scheme PQMOTE_SLH_DSA_SHAKE_128F;

// SLH-DSA-SHAKE-192s (FIPS 205).
extern const pqmote_scheme PQMOTE_SLH_DSA_SHAKE_192S;

// SLH-DSA-SHAKE-192f (FIPS 205).
extern const pqmote_scheme PQMOTE_SLH_DSA_SHAKE_192F;

// SLH-DSA-SHAKE-256s (FIPS 205).
extern const pqmote_scheme PQMOTE_SLH_DSA_SHAKE_256S;

// SLH-DSA-SHAKE-256f (FIPS 205).
extern const pqmote_scheme PQMOTE_SLH_DSA_SHAKE_256F;

// Falcon-512 of NIST's round 3, which is not FN-DSA. A signature is padded or compressed.
extern const pqmote_scheme PQMOTE_FALCON_512;

// Falcon-1024 of NIST's round 3, which is not FN-DSA. A signature is padded or compressed.
extern const pqmote_scheme PQMOTE_FALCON_1024;

// Signs for `PQMOTE_ML_DSA_44`.
extern const pqmote_signer PQMOTE_ML_DSA_44_SIGNER;

// Signs for `PQMOTE_ML_DSA_65`.
extern const pqmote_signer PQMOTE_ML_DSA_65_SIGNER;

// Signs for `PQMOTE_ML_DSA_87`.
extern const pqmote_signer PQMOTE_ML_DSA_87_SIGNER;

// Makes the key pair of a secret, random seed. Wiping the seed and the private key is up to you.
PQMOTE_MUST_USE
pqmote_status pqmote_kem_keygen(const pqmote_kem *kem,
                                const uint8_t *seed,
                                size_t seed_len,
                                uint8_t *private_key,
                                size_t private_key_len,
                                uint8_t *public_key,
                                size_t public_key_len);

// Makes a shared secret with 32 bytes from `random`, and the ciphertext that gives it to the owner of
// `public_key`.
PQMOTE_MUST_USE
pqmote_status pqmote_kem_encapsulate(const pqmote_kem *kem,
                                     const uint8_t *public_key,
                                     size_t public_key_len,
                                     const pqmote_random *random,
                                     uint8_t *ciphertext,
                                     size_t ciphertext_len,
                                     uint8_t *secret,
                                     size_t secret_len);

// Recovers the shared secret of `ciphertext`. An altered ciphertext is no error: as FIPS 203 demands,
// it gives another secret.
PQMOTE_MUST_USE
pqmote_status pqmote_kem_decapsulate(const pqmote_kem *kem,
                                     const uint8_t *private_key,
                                     size_t private_key_len,
                                     const uint8_t *ciphertext,
                                     size_t ciphertext_len,
                                     uint8_t *secret,
                                     size_t secret_len);

// Checks that `slot` starts with an image that `pqmote mcuboot sign` has signed with `key`. It hashes
// the image itself, and looks at neither the stored hash nor the classical signature.
//
// The signature is read into `buffer`, which needs the scheme's `_SIGNATURE_LEN`.
PQMOTE_MUST_USE
pqmote_status pqmote_mcuboot_verify(const pqmote_key *key,
                                    const pqmote_image_hash *hash,
                                    const pqmote_slot *slot,
                                    uint8_t *buffer,
                                    size_t buffer_len);

// Makes the key pair of a secret, random seed. Wiping the seed and the private key is up to you.
PQMOTE_MUST_USE
pqmote_status pqmote_sign_keygen(const pqmote_signer *signer,
                                 const uint8_t *seed,
                                 size_t seed_len,
                                 uint8_t *private_key,
                                 size_t private_key_len,
                                 uint8_t *public_key,
                                 size_t public_key_len);

// Signs `message`, hedged with 32 bytes from `random`, and writes the scheme's `_SIGNATURE_LEN` bytes
// to `signature`. For no context string, pass NULL and 0.
PQMOTE_MUST_USE
pqmote_status pqmote_sign(const pqmote_signer *signer,
                          const uint8_t *private_key,
                          size_t private_key_len,
                          const uint8_t *message,
                          size_t message_len,
                          const uint8_t *context,
                          size_t context_len,
                          const pqmote_random *random,
                          uint8_t *signature,
                          size_t signature_len);

// The `read` of a slot that lies in the address space, at `user`.
int pqmote_read_memory(const void *user, size_t offset, uint8_t *out, size_t len);

// Checks that `device`'s keys have signed `envelope`, that it is for that device, that its sequence
// number is at least `lowest_sequence_number`, and that `slot` starts with its image.
//
// It fills `update` only on success.
PQMOTE_MUST_USE
pqmote_status pqmote_suit_verify(const pqmote_device *device,
                                 const uint8_t *envelope,
                                 size_t envelope_len,
                                 const pqmote_slot *slot,
                                 uint64_t lowest_sequence_number,
                                 pqmote_update *update);

// Checks that `signature` is `key`'s signature of `message`, with no context string.
PQMOTE_MUST_USE
pqmote_status pqmote_verify(const pqmote_key *key,
                            const uint8_t *message,
                            size_t message_len,
                            const uint8_t *signature,
                            size_t signature_len);

// Starts to verify a message that comes in pieces. Success here is no verdict.
//
// The key's bytes and the signature must stay as they are until `pqmote_verify_finish`. Only ML-DSA
// and SLH-DSA have a context string. For none, pass NULL and 0.
PQMOTE_MUST_USE
pqmote_status pqmote_verify_begin(pqmote_verification *verification,
                                  const pqmote_key *key,
                                  const uint8_t *signature,
                                  size_t signature_len,
                                  const uint8_t *context,
                                  size_t context_len);

// Appends `chunk` to the message. An error ends the verification, so that `pqmote_verify_finish`
// fails too: you need not check this status.
pqmote_status pqmote_verify_update(pqmote_verification *verification,
                                   const uint8_t *chunk,
                                   size_t chunk_len);

// Gives the verdict, once. Act on no part of the message before it is `PQMOTE_OK`.
PQMOTE_MUST_USE pqmote_status pqmote_verify_finish(pqmote_verification *verification);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* PQMOTE_H */
