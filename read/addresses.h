/* The addresses of scripts, without what can be secret in them. */
#ifndef FSVG_READ_ADDRESSES_H
#define FSVG_READ_ADDRESSES_H

#include "model/profile.h"

/* Cuts the credentials, query and fragment out of every URL in the text, and keeps a closing
 * `:LINE:COLUMN`. `*clean` is `text` itself if there were none, and otherwise lies in `arena`. */
fsvg_status fsvg_clean_addresses(fsvg_arena *arena, fsvg_str text, fsvg_str *clean);
/* The same for text that is one address, which may be relative. */
fsvg_status fsvg_clean_address(fsvg_arena *arena, fsvg_str address, fsvg_str *clean);

/* Does so in names, files, labels and notes, and merges what becomes equal. */
fsvg_status fsvg_clean_profile_addresses(fsvg_profile *profile);

#endif
