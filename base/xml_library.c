#include "base/xml_library.h"

#include <pthread.h>

fsvg_status fsvg_load_libxml(fsvg_libxml *lib, fsvg_error *err)
{
    FSVG_TRY(fsvg_load_library(FSVG_LIBXML_SONAME, "libxml2, which reads XML",
                               FSVG_LIBXML_FUNCTIONS(FSVG_FUNCTION_NAME), lib, err));
    /* Its own check of whether it is initialised is not safe between threads. */
    static pthread_mutex_t initialising = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&initialising);
    lib->xmlInitParser();
    pthread_mutex_unlock(&initialising);
    return FSVG_OK;
}
