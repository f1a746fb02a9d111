// Each function of the library from C, against what the host computed. It prints each failure.

#include <stdio.h>
#include <string.h>

#include "pqmote.h"
// After pqmote.h, for uint8_t.
#include "inputs.h"

#define ALL(array) array, sizeof array
#define EXPECT(status, expected) expect((status).code == (expected), __LINE__)
#define EXPECT_SAME(a, b) expect(sizeof a == sizeof b && memcmp(a, b, sizeof a) == 0, __LINE__)

static int failures;

static void expect(int holds, int line) {
    if (!holds) {
        printf("line %d failed\n", line);
        failures++;
    }
}

static const pqmote_key lms = {&PQMOTE_LMS, ALL(lms_key)};
static const pqmote_key ml_dsa = {&PQMOTE_ML_DSA_44, ALL(ml_dsa_key)};
static const pqmote_key small_ml_dsa = {&PQMOTE_ML_DSA_44_SMALL, ALL(ml_dsa_key)};
static const pqmote_key slh_dsa = {&PQMOTE_SLH_DSA_SHA2_128S, ALL(slh_dsa_key)};
static const pqmote_key falcon = {&PQMOTE_FALCON_512, ALL(falcon_key)};

static void verifies(const pqmote_key *key, const uint8_t *signature, size_t len) {
    static pqmote_verification verification;
    EXPECT(pqmote_verify(key, ALL(message), signature, len), PQMOTE_OK);
    EXPECT(pqmote_verify(key, message + 1, sizeof message - 1, signature, len), PQMOTE_ERROR_MISMATCH);
    EXPECT(pqmote_verify(key, NULL, 1, signature, len), PQMOTE_ERROR_POINTER);

    EXPECT(pqmote_verify_finish(&verification), PQMOTE_ERROR_ORDER);
    EXPECT(pqmote_verify_begin(&verification, key, signature, len, NULL, 0), PQMOTE_OK);
    for (size_t at = 0; at < sizeof message; at += 125) {
        pqmote_verify_update(&verification, message + at, 125);
    }
    EXPECT(pqmote_verify_finish(&verification), PQMOTE_OK);
}

static int replay(void *user, unsigned char *out, size_t len) {
    (void)user;
    if (len != sizeof random_bytes) {
        return -1;
    }
    memcpy(out, random_bytes, len);
    return 0;
}

static const pqmote_random replayed = {replay, NULL};

static void signs(void) {
    static uint8_t private_key[PQMOTE_ML_DSA_44_PRIVATE_KEY_LEN];
    static uint8_t public_key[PQMOTE_ML_DSA_44_PUBLIC_KEY_LEN];
    static uint8_t signature[PQMOTE_ML_DSA_44_SIGNATURE_LEN];
    const pqmote_signer *signer = &PQMOTE_ML_DSA_44_SIGNER;
    const pqmote_key key = {&PQMOTE_ML_DSA_44, ALL(public_key)};

    EXPECT(pqmote_sign(signer, ALL(private_key), ALL(message), NULL, 0, &replayed, ALL(signature)), PQMOTE_ERROR_KEY);
    EXPECT(pqmote_sign_keygen(signer, seed, PQMOTE_ML_DSA_SEED_LEN, ALL(private_key), ALL(public_key)), PQMOTE_OK);
    EXPECT(pqmote_sign(signer, ALL(private_key), ALL(message), NULL, 0, &replayed, ALL(signature)), PQMOTE_OK);
    EXPECT_SAME(signature, expected_signature);
    EXPECT(pqmote_verify(&key, ALL(message), ALL(signature)), PQMOTE_OK);
}

// Whether the stack beneath this frame has 8 bytes of the shared secret.
static __attribute__((noinline)) int stack_has_the_secret(void) {
    const volatile uint8_t *top = __builtin_frame_address(0);
    for (const volatile uint8_t *at = top - 8192; at < top - 8; at++) {
        for (size_t part = 0; part < sizeof expected_secret; part += 8) {
            size_t same = 0;
            while (same < 8 && at[same] == expected_secret[part + same]) {
                same++;
            }
            if (same == 8) {
                return 1;
            }
        }
    }
    return 0;
}

static __attribute__((noinline)) uint8_t leak_the_secret(void) {
    volatile uint8_t copy[512];
    for (size_t at = 0; at < sizeof copy; at++) {
        copy[at] = expected_secret[at % sizeof expected_secret];
    }
    return copy[0];
}

static void agrees_on_a_secret(void) {
    static uint8_t private_key[PQMOTE_ML_KEM_768_PRIVATE_KEY_LEN];
    static uint8_t public_key[PQMOTE_ML_KEM_768_PUBLIC_KEY_LEN];
    static uint8_t ciphertext[PQMOTE_ML_KEM_768_CIPHERTEXT_LEN];
    static uint8_t sent[PQMOTE_ML_KEM_SECRET_LEN], received[PQMOTE_ML_KEM_SECRET_LEN];
    const pqmote_kem *kem = &PQMOTE_ML_KEM_768;

    EXPECT(pqmote_kem_keygen(kem, ALL(seed), ALL(private_key), ALL(public_key)), PQMOTE_OK);
    EXPECT(pqmote_kem_encapsulate(kem, ALL(public_key), &replayed, ALL(ciphertext), ALL(sent)), PQMOTE_OK);
    expect(!stack_has_the_secret(), __LINE__);
    EXPECT(pqmote_kem_decapsulate(kem, ALL(private_key), ALL(ciphertext), ALL(received)), PQMOTE_OK);
    expect(!stack_has_the_secret(), __LINE__);
    expect(leak_the_secret() == expected_secret[0] && stack_has_the_secret(), __LINE__);
    EXPECT_SAME(ciphertext, expected_ciphertext);
    EXPECT_SAME(sent, expected_secret);
    EXPECT_SAME(received, expected_secret);
}

static void checks_an_update(void) {
    static uint8_t flash[sizeof message + 100];
    const pqmote_slot slot = {pqmote_read_memory, ALL(flash)};
    const pqmote_slot short_slot = {pqmote_read_memory, flash, sizeof message - 1};
    pqmote_key keys[] = {lms, small_ml_dsa, slh_dsa};
    pqmote_device device = {0};
    pqmote_update update = {0};

    memcpy(flash, ALL(message));
    EXPECT(pqmote_suit_verify(&device, ALL(envelope), &slot, 0, &update), PQMOTE_ERROR_POLICY);
    device = (pqmote_device){.keys = keys, .key_count = 3, .signatures_needed = 2};
    memcpy(device.vendor_id, ALL(vendor_id));
    EXPECT(pqmote_suit_verify(&device, ALL(envelope), &slot, 0, &update), PQMOTE_ERROR_WRONG_DEVICE);
    memcpy(device.class_id, ALL(class_id));
    EXPECT(pqmote_suit_verify(&device, ALL(envelope), &slot, 8, &update), PQMOTE_ERROR_ROLLBACK);
    EXPECT(pqmote_suit_verify(&device, ALL(envelope), &slot, 1ull << 32, &update), PQMOTE_ERROR_ROLLBACK);
    EXPECT(pqmote_suit_verify(&device, envelope, 100, &slot, 0, &update), PQMOTE_ERROR_MALFORMED);
    EXPECT(pqmote_suit_verify(&device, ALL(envelope), &short_slot, 0, &update), PQMOTE_ERROR_MISMATCH);
    EXPECT(pqmote_suit_verify(&device, ALL(envelope), &slot, 0, NULL), PQMOTE_ERROR_POINTER);
    expect(update.image_len == 0, __LINE__);
    EXPECT(pqmote_suit_verify(&device, ALL(envelope), &slot, 7, &update), PQMOTE_OK);
    expect(update.sequence_number == 7 && update.image_len == sizeof message, __LINE__);

    flash[500] ^= 1;
    EXPECT(pqmote_suit_verify(&device, ALL(envelope), &slot, 7, &update), PQMOTE_ERROR_MISMATCH);
    flash[500] ^= 1;
    // One key in two forms is not two keys.
    keys[0] = ml_dsa;
    EXPECT(pqmote_suit_verify(&device, ALL(envelope), &slot, 7, &update), PQMOTE_ERROR_UNSIGNED);
}

static void checks_an_image(const pqmote_image_hash *hash, const uint8_t *image, size_t len) {
    static uint8_t buffer[PQMOTE_ML_DSA_44_SIGNATURE_LEN];
    const pqmote_slot slot = {pqmote_read_memory, image, len};
    EXPECT(pqmote_mcuboot_verify(&ml_dsa, hash, &slot, ALL(buffer)), PQMOTE_OK);
    EXPECT(pqmote_mcuboot_verify(&ml_dsa, &PQMOTE_SHA256, &slot, ALL(buffer)), PQMOTE_ERROR_MISMATCH);
    EXPECT(pqmote_mcuboot_verify(&lms, hash, &slot, ALL(buffer)), PQMOTE_ERROR_UNSIGNED);
}

// This takes memmove from libc, and a division and a product of doubles from libgcc, beside pqmote.
static void uses_the_system_libraries(void) {
    volatile uint64_t large = 1ull << 40, three = 3;
    volatile double half = 0.5;
    volatile size_t len = 3;
    char text[] = "abcd";
    memmove(text + 1, text, len);
    expect(large % three == 1 && half * half < 0.3 && strcmp(text, "aabc") == 0, __LINE__);
}

int main(void) {
    expect(sizeof(pqmote_verification) == PQMOTE_VERIFICATION_SIZE, __LINE__);
    expect(PQMOTE_VERIFICATION_ALIGN % __alignof__(pqmote_verification) == 0, __LINE__);
    verifies(&lms, ALL(lms_signature));
    verifies(&ml_dsa, ALL(ml_dsa_signature));
    verifies(&small_ml_dsa, ALL(ml_dsa_signature));
    verifies(&slh_dsa, ALL(slh_dsa_signature));
    verifies(&falcon, ALL(falcon_signature));
    signs();
    agrees_on_a_secret();
    checks_an_update();
    checks_an_image(&PQMOTE_SHA384, ALL(sha384_image));
    checks_an_image(&PQMOTE_SHA512, ALL(sha512_image));
    uses_the_system_libraries();
    puts(failures == 0 ? "passed" : "failed");
    return failures;
}
