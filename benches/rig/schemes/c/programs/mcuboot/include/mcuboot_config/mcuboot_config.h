// A stand-in for the names of MCUboot that the hook uses. Its other headers here only include this one.
//
// The verdicts are those without a hardening profile, where success is 0: the easiest to hit by a fault.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef int fih_ret;
extern const fih_ret FIH_FAILURE, FIH_BOOT_HOOK_REGULAR;
#define FIH_SET(variable, value) variable = value
#define FIH_DECLARE(variable, value) fih_ret variable = value
#define FIH_NOT_EQ(a, b) ((a) != (b))
#define FIH_RET(value) return value
#define FIH_PANIC for (;;)
#define BOOT_HOOK_REGULAR 1
#define MCUBOOT_WATCHDOG_FEED() (void)0

struct boot_swap_state;
#define IMAGE_MAGIC 0x96F3B83D
struct image_header {
    uint32_t ih_magic, rest[7];
};
struct flash_area {
    uint32_t start, size;
};
#define flash_area_get_size(area) ((area)->size)
int flash_area_read(const struct flash_area *area, uint32_t offset, void *out, uint32_t len);

#define BOOT_NUM_SLOTS 2
struct boot_loader_state {
    const struct flash_area *areas[BOOT_NUM_SLOTS];
    struct image_header header;
};
#define boot_img_hdr(state, slot) (&(state)->header)
#define BOOT_CURR_IMG(state) 0
#define BOOT_IMG_AREA(state, slot) ((state)->areas[slot])
struct boot_loader_state *boot_get_loader_state(void);
uint32_t boot_get_state_secondary_offset(struct boot_loader_state *state, const struct flash_area *area);

fih_ret boot_image_check_hook(int img_index, int slot);
