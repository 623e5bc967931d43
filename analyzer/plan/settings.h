// Works out the settings to explore from a configuration and what overrides it.
#pragma once

#include "analyzer/config/config.h"

struct sp_overrides {
    struct sp_bindings ranges; // that outrank each setting's own
    struct sp_strings unused;  // parameters to leave out
    bool full;
};

// Each once. False if one has a name that is not in `known`, unless that is empty.
bool sp_settings_resolve(const struct sp_config * config, const struct sp_overrides * overrides,
                         const struct sp_strings * known, struct sp_settings * settings, struct sp_error * error);
