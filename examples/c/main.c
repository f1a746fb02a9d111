// Checks the LMS signature of the MCUboot image in a slot of the flash.

#include <stdio.h>

#include "pqmote.h"
#include "pqmote_key.h"

int main(void) {
    static const pqmote_key key = {&PQMOTE_LMS, public_key, sizeof public_key};
    static const pqmote_slot slot = {pqmote_read_memory, (const void *)SLOT_START, SLOT_SIZE};
    static uint8_t signature[PQMOTE_LMS_SIGNATURE_LEN];

    pqmote_status status =
        pqmote_mcuboot_verify(&key, &PQMOTE_SHA256, &slot, signature, sizeof signature);
    switch (status.code) {
    case PQMOTE_OK:
        puts("accepted");
        return 0;
    case PQMOTE_ERROR_MISMATCH:
        puts("refused: the signature does not match");
        return 1;
    case PQMOTE_ERROR_UNSIGNED:
        puts("refused: no post-quantum signature");
        return 1;
    default:
        printf("refused: error %u\n", (unsigned)status.code);
        return 1;
    }
}
