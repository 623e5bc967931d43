#include "rules/contracts/building.h"

#include <string.h>

#define SP_OP(...)
#define SP_CONTRACTS(family) extern const struct sp_contract sp_##family##_contracts[];
#include "rules/ops.def"
#undef SP_CONTRACTS

const struct sp_contract * const sp_contract_tables[] = {
#define SP_CONTRACTS(family) sp_##family##_contracts,
#include "rules/ops.def"
    NULL};

const struct sp_contract * sp_contract_find(const char * function, size_t n_arguments, bool * in_place) {
    static const char prefix[] = "ggml_", suffix[] = "_inplace";
    if (strncmp(function, prefix, sizeof prefix - 1) != 0) {
        return NULL;
    }
    function += sizeof prefix - 1;
    size_t length = strlen(function);
    *in_place = length >= sizeof suffix && strcmp(function + length - (sizeof suffix - 1), suffix) == 0;
    length -= *in_place ? sizeof suffix - 1 : 0;
    for (size_t i = 0; sp_contract_tables[i]; i++) {
        for (const struct sp_contract * row = sp_contract_tables[i]; row->function; row++) {
            if (row->function[0] == function[0] && strncmp(row->function, function, length) == 0 &&
                !row->function[length] && strlen(row->signature) == n_arguments) {
                return row;
            }
        }
    }
    return NULL;
}
