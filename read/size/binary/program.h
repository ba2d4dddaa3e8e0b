/* Gathers what is known of an ELF file, from itself, its debug file and its linker map, and has it
 * divided. */
#ifndef FSVG_READ_SIZE_BINARY_PROGRAM_H
#define FSVG_READ_SIZE_BINARY_PROGRAM_H

#include "read/size/binary/object.h"

/* `member` is its name in an archive, or empty. */
fsvg_status fsvg_weigh_program(fsvg_size_reader *reader, fsvg_hierarchy *tree, fsvg_elf *elf,
                               fsvg_str member);

#endif
