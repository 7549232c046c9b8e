/* The runtime library, as bytes inside warpsim. The Makefile gives its path. */
    .section .rodata
    .globl RUNTIME_ARCHIVE, RUNTIME_ARCHIVE_END
RUNTIME_ARCHIVE:
    .incbin ARCHIVE
RUNTIME_ARCHIVE_END:
    .section .note.GNU-stack, "", %progbits
