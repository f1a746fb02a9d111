// A hook that checks once, which some faults must get past.

#include "mcuboot_config/mcuboot_config.h"
#include "pqmote.h"
#include "pqmote_key.h"

fih_ret boot_image_check_hook(int img_index, int slot) {
    static const pqmote_key key = {&PQMOTE_LMS, public_key, sizeof public_key};
    static const pqmote_slot place = {pqmote_read_memory, (const void *)0x20400, 0x1C00};
    static uint8_t buffer[PQMOTE_LMS_SIGNATURE_LEN];
    (void)img_index, (void)slot;
    pqmote_status status = pqmote_mcuboot_verify(&key, &PQMOTE_SHA256, &place, buffer, sizeof buffer);
    return status.code == PQMOTE_OK ? FIH_BOOT_HOOK_REGULAR : FIH_FAILURE;
}
