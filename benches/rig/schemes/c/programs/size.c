// Verifies LMS and does nothing else, or with EMPTY not even that.

#include "pqmote.h"

static volatile struct {
    const uint8_t *key, *message, *signature;
    size_t key_len, message_len, signature_len;
    uint32_t code;
} job;

void reset(void) {
#ifndef EMPTY
    const pqmote_key key = {&PQMOTE_LMS, job.key, job.key_len};
    job.code = pqmote_verify(&key, job.message, job.message_len, job.signature, job.signature_len).code;
#endif
    while (job.code != PQMOTE_OK) {
    }
}
