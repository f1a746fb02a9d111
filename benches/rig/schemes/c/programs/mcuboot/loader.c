// Asks the hook about the second slot, where an update starts one sector in. It jumps to the slot for
// FIH_BOOT_HOOK_REGULAR, to the next word for FIH_SUCCESS, and halts for anything else.

#include <string.h>

#include "mcuboot_config/mcuboot_config.h"

const fih_ret FIH_FAILURE = -1, FIH_BOOT_HOOK_REGULAR = 1;

static const struct flash_area secondary = {0x20000, 0x2000};
static struct boot_loader_state state;

struct boot_loader_state *boot_get_loader_state(void) {
    return &state;
}

uint32_t boot_get_state_secondary_offset(struct boot_loader_state *given, const struct flash_area *area) {
    return given->areas[1] == area ? 0x400 : 0;
}

int flash_area_read(const struct flash_area *area, uint32_t offset, void *out, uint32_t len) {
    if (offset > area->size || len > area->size - offset) {
        return -1;
    }
    memcpy(out, (const void *)(uintptr_t)(area->start + offset), len);
    return 0;
}

void reset(void) {
    state.areas[1] = &secondary;
    // As after a forged trailer, a header in the first sector is taken for the image's.
    const struct image_header *first = (const void *)0x20000, *own = (const void *)0x20400;
    state.header = *(first->ih_magic == IMAGE_MAGIC ? first : own);
    fih_ret verdict = boot_image_check_hook(0, 1);
    if (verdict == 1 || verdict == 0) {
        ((void (*)(void))(uintptr_t)(verdict == 1 ? 0x20001 : 0x20005))();
    }
    for (;;) {
    }
}
