/* The scripted layer of a report, from templates/report/. */
#ifndef FSVG_RENDER_REPORT_MODULES_H
#define FSVG_RENDER_REPORT_MODULES_H

#include "base/arena.h"

/* Each module comes after those that it imports. */
fsvg_status fsvg_report_modules(fsvg_arena *arena, fsvg_strs *modules);

#endif
