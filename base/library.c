#include "base/library.h"

#include <dlfcn.h>
#include <string.h>

fsvg_status fsvg_load_library(const char *soname, const char *description, const char *names,
                              void *pointers, fsvg_error *err)
{
    void *library = dlopen(soname, RTLD_LAZY);
    for (char *pointer = pointers; *names; names += strlen(names) + 1, pointer += sizeof(void *)) {
        void *address = library ? dlsym(library, names) : NULL;
        if (!address)
            return fsvg_fail(err, FSVG_ERR_IO, "cannot load %s: %s", description, dlerror());
        memcpy(pointer, &address, sizeof address);
    }
    return FSVG_OK;
}
