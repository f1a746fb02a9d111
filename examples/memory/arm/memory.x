/* QEMU's mps2-an386, a Cortex-M4. Put your chip's memories here. */
MEMORY {
  FLASH : ORIGIN = 0x00000000, LENGTH = 4M
  RAM   : ORIGIN = 0x20000000, LENGTH = 128K
}
