#include "read/symbols/elf.h"
#include "tests/support/unit.h"

static const char *own_path;

#ifdef FSVG_HAVE_ELF

static const fsvg_elf_symbol *symbol_named(const fsvg_elf_symbols *symbols, const char *name)
{
    for (size_t i = 0; i < symbols->len; i++)
        if (fsvg_str_is(symbols->items[i].name, name))
            return &symbols->items[i];
    fail_msg("no symbol is named %s", name);
    __builtin_trap();
}

static void a_program_finds_its_own_functions(void **state)
{
    (void)state;
    fsvg_error err;
    fsvg_elf *elf;
    const fsvg_elf_symbols *symbols;
    assert_ok(fsvg_elf_open(own_path, &elf, &err));
    assert_ok(fsvg_elf_read_symbols(elf, &symbols, &err));

    const fsvg_elf_symbol *open = symbol_named(symbols, "fsvg_elf_open");
    const fsvg_elf_symbol *close = symbol_named(symbols, "fsvg_elf_close");
    assert_int_equal(close->address - open->address,
                     (uintptr_t)fsvg_elf_close - (uintptr_t)fsvg_elf_open);
    assert_ptr_equal(fsvg_elf_function_at(elf, open->address), open);
    assert_ptr_equal(fsvg_elf_function_at(elf, open->address + open->size - 1), open);
    assert_ptr_not_equal(fsvg_elf_function_at(elf, open->address + open->size), open);
    assert_null(fsvg_elf_function_at(elf, 0));
    assert_null(fsvg_elf_function_at(elf, symbol_named(symbols, "own_path")->address));

    const fsvg_elf_segments *segments = fsvg_elf_loaded_segments(elf);
    size_t holders = 0;
    for (size_t i = 0; i < segments->len; i++)
        holders += open->address - segments->items[i].address < segments->items[i].memory_size;
    assert_int_equal(holders, 1);
    fsvg_elf_close(elf);
}

static void other_files_are_refused(void **state)
{
    (void)state;
    fsvg_error err;
    fsvg_elf *elf;
    assert_int_equal(fsvg_elf_open("Makefile", &elf, &err), FSVG_ERR_FORMAT);
    assert_string_equal(err.message, "Makefile is not an ELF file");
    fsvg_elf_close(elf);
    assert_int_equal(fsvg_elf_open("no such file", &elf, &err), FSVG_ERR_IO);
    fsvg_elf_close(elf);
}

#else

static void a_build_without_libelf_says_so(void **state)
{
    (void)state;
    fsvg_error err;
    fsvg_elf *elf;
    assert_int_equal(fsvg_elf_open(own_path, &elf, &err), FSVG_ERR_USAGE);
    assert_non_null(strstr(err.message, "built without libelf"));
    fsvg_elf_close(elf);
}

#endif

int main(int argc, char **argv)
{
    (void)argc;
    own_path = argv[0];
    const struct CMUnitTest tests[] = {
#ifdef FSVG_HAVE_ELF
        cmocka_unit_test(a_program_finds_its_own_functions),
        cmocka_unit_test(other_files_are_refused),
#else
        cmocka_unit_test(a_build_without_libelf_says_so),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
