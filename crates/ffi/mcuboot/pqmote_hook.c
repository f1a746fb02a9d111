// Makes MCUboot demand pqmote's signature as well as its own. The manual is docs/mcuboot.md.
//
// It needs PQMOTE_MCUBOOT_SCHEME, such as PQMOTE_LMS, and the header pqmote_key.h, which
// `pqmote pubkey --format c` writes.

#include "mcuboot_config/mcuboot_config.h"

#if !defined(MCUBOOT_IMAGE_ACCESS_HOOKS)
#error "MCUboot calls no hook without MCUBOOT_IMAGE_ACCESS_HOOKS"
#endif
#if !defined(MCUBOOT_VALIDATE_PRIMARY_SLOT) && !defined(MCUBOOT_DIRECT_XIP)
#error "Without MCUBOOT_VALIDATE_PRIMARY_SLOT, MCUboot starts the primary slot unchecked"
#endif
#if defined(MCUBOOT_VALIDATE_PRIMARY_SLOT_ONCE)
#error "With MCUBOOT_VALIDATE_PRIMARY_SLOT_ONCE, a mark in the slot stands in for the check"
#endif
#if defined(MCUBOOT_SINGLE_APPLICATION_SLOT) || defined(MCUBOOT_SINGLE_APPLICATION_SLOT_RAM_LOAD)
#error "The loader of MCUBOOT_SINGLE_APPLICATION_SLOT calls no hook"
#endif
#if defined(MCUBOOT_FIRMWARE_LOADER)
#error "The loader of MCUBOOT_FIRMWARE_LOADER calls no hook"
#endif
#if defined(MCUBOOT_BOOT_GO_HOOKS)
#error "With MCUBOOT_BOOT_GO_HOOKS, another hook can start an image unchecked"
#endif
#if defined(MCUBOOT_RAM_LOAD)
#error "With MCUBOOT_RAM_LOAD, a copy in RAM runs, and the hook would check the flash"
#endif
#if defined(MCUBOOT_ENC_IMAGES)
#error "With MCUBOOT_ENC_IMAGES, the hook would hash a ciphertext"
#endif
#if defined(MCUBOOT_DECOMPRESS_IMAGES)
#error "With MCUBOOT_DECOMPRESS_IMAGES, an image changes after it is signed"
#endif
#if defined(MCUBOOT_USE_TLV_ALLOW_LIST)
#error "With MCUBOOT_USE_TLV_ALLOW_LIST, MCUboot refuses every image that has our signature"
#endif
#if defined(MCUBOOT_SIGN_PURE)
#error "With MCUBOOT_SIGN_PURE, MCUboot computes no hash for us to agree with"
#endif
#if !defined(PQMOTE_MCUBOOT_SCHEME)
#error "Define PQMOTE_MCUBOOT_SCHEME as the scheme of your key, such as PQMOTE_LMS"
#endif

#include <stdbool.h>
#include <string.h>

#include "bootutil/image.h"
#include "flash_map_backend/flash_map_backend.h"
// The hook must check the very slot that MCUboot has open, which only the private header shows.
#include "../src/bootutil_priv.h"
#include "bootutil/boot_hooks.h"
#include "bootutil/boot_public_hooks.h"
#include "pqmote.h"
#include "pqmote_key.h"

#if defined(MCUBOOT_SHA512)
#define IMAGE_HASH PQMOTE_SHA512
#elif defined(MCUBOOT_SIGN_EC384)
#define IMAGE_HASH PQMOTE_SHA384
#else
#define IMAGE_HASH PQMOTE_SHA256
#endif

// Falcon has no such constant, and no place in an image.
#define PASTE_LEN(scheme) scheme##_SIGNATURE_LEN
#define SIGNATURE_LEN(scheme) PASTE_LEN(scheme)

struct place {
    const struct flash_area *area;
    uint32_t start;
};

static int read_place(const void *user, size_t offset, uint8_t *out, size_t len) {
    const struct place *place = user;
    MCUBOOT_WATCHDOG_FEED();
    return flash_area_read(place->area, place->start + (uint32_t)offset, out, (uint32_t)len);
}

// MCUboot jumps by its own copy of the header, which a forged trailer can make it take from the other
// slot. Serial recovery has no copy, and starts nothing.
static bool has_the_header_in_use(const struct place *place, const struct image_header *in_use) {
    struct image_header stored;
    return in_use->ih_magic != IMAGE_MAGIC ||
           (read_place(place, 0, (uint8_t *)&stored, sizeof stored) == 0 &&
            memcmp(&stored, in_use, sizeof stored) == 0);
}

// One whole check. It takes nothing from an earlier one: it finds and reads everything again.
static __attribute__((noinline)) uint32_t check(int image, int slot) {
    static const pqmote_key key = {&PQMOTE_MCUBOOT_SCHEME, public_key, sizeof public_key};
    static uint8_t signature[SIGNATURE_LEN(PQMOTE_MCUBOOT_SCHEME)];

    struct boot_loader_state *state = boot_get_loader_state();
    if (state == NULL || image != BOOT_CURR_IMG(state) || slot < 0 || slot >= BOOT_NUM_SLOTS) {
        return PQMOTE_ERROR_READ;
    }
    struct place place = {BOOT_IMG_AREA(state, slot), 0};
    if (place.area == NULL) {
        return PQMOTE_ERROR_READ;
    }
#if defined(MCUBOOT_SWAP_USING_OFFSET)
    // An update starts one sector into its slot.
    place.start = boot_get_state_secondary_offset(state, place.area);
#endif
    uint32_t size = flash_area_get_size(place.area);
    if (place.start > size) {
        return PQMOTE_ERROR_READ;
    }
    if (!has_the_header_in_use(&place, boot_img_hdr(state, (size_t)slot))) {
        return PQMOTE_ERROR_MISMATCH;
    }
    const pqmote_slot reader = {read_place, &place, size - place.start};
    return pqmote_mcuboot_verify(&key, &IMAGE_HASH, &reader, signature, sizeof signature).code;
}

// What two checks have said. One skipped instruction disturbs only one of them.
struct results {
    volatile uint32_t first, second_inverted;
};

static bool are_both_valid(const struct results *results) {
    return results->first == PQMOTE_OK && results->second_inverted == ~(uint32_t)PQMOTE_OK;
}

// Halts unless the results bear the verdict out. Without a hardening profile FIH_SUCCESS is 0, which a
// skip can leave in any register. So the verdict passes through here in the one that returns it.
static __attribute__((noinline)) int borne_out(int verdict, const struct results *results) {
    if (FIH_NOT_EQ(verdict, FIH_FAILURE) &&
        (FIH_NOT_EQ(verdict, FIH_BOOT_HOOK_REGULAR) || !are_both_valid(results))) {
        FIH_PANIC;
    }
    return verdict;
}

// It never says FIH_SUCCESS, so MCUboot still checks its own signature.
fih_ret boot_image_check_hook(int img_index, int slot) {
    FIH_DECLARE(verdict, FIH_FAILURE);
    struct results results = {0, 0};

    results.first = check(img_index, slot);
    results.second_inverted = ~check(img_index, slot);
    if (are_both_valid(&results)) {
        FIH_SET(verdict, FIH_BOOT_HOOK_REGULAR);
    }
    FIH_RET(borne_out(verdict, &results));
}

// Not weak: a hook that gave MCUboot another header than the one in flash would mislead the check.
int boot_read_image_header_hook(int img_index, int slot, struct image_header *img_head) {
    (void)img_index, (void)slot, (void)img_head;
    return BOOT_HOOK_REGULAR;
}

// MCUboot links all of its hooks or none. These do nothing, and yours replace them.

__attribute__((weak)) int boot_perform_update_hook(int img_index, struct image_header *img_head,
                                                   const struct flash_area *area) {
    (void)img_index, (void)img_head, (void)area;
    return BOOT_HOOK_REGULAR;
}

__attribute__((weak)) int boot_read_swap_state_primary_slot_hook(int image_index,
                                                                 struct boot_swap_state *state) {
    (void)image_index, (void)state;
    return BOOT_HOOK_REGULAR;
}

__attribute__((weak)) int boot_copy_region_post_hook(int img_index, const struct flash_area *area,
                                                     size_t size) {
    (void)img_index, (void)area, (void)size;
    return 0;
}

__attribute__((weak)) int boot_serial_uploaded_hook(int img_index, const struct flash_area *area,
                                                    size_t size) {
    (void)img_index, (void)area, (void)size;
    return 0;
}

__attribute__((weak)) int boot_img_install_stat_hook(int image_index, int slot,
                                                     int *img_install_stat) {
    (void)image_index, (void)slot, (void)img_install_stat;
    return BOOT_HOOK_REGULAR;
}

__attribute__((weak)) int boot_reset_request_hook(bool force) {
    (void)force;
    return 0;
}
