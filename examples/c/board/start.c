// From reset to main on Cortex-M. The console and the exit status go to QEMU by semihosting.

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

extern char data_source[], data_start[], data_end[], bss_start[], bss_end[];
void initialise_monitor_handles(void);
int main(void);

void reset(void) {
#ifdef __ARM_FP
    // CPACR: the floating-point unit is off after a reset.
    *(volatile uint32_t *)0xE000ED88 |= 0xFu << 20;
    __asm volatile("dsb; isb");
#endif
    memcpy(data_start, data_source, (size_t)(data_end - data_start));
    memset(bss_start, 0, (size_t)(bss_end - bss_start));
    initialise_monitor_handles();
    exit(main());
}

static void fault(void) {
    _exit(99);
}

// After the stack pointer come Reset, NMI and HardFault.
__attribute__((used, section(".vectors"))) static void (*const vectors[])(void) = {reset, fault, fault};
