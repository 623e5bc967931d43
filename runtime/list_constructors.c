// Prints constructors.def: a line for each function that has a contract and makes a tensor.
#include "rules/contracts/contract.h"

#include <stdio.h>
#include <string.h>

int main(void) {
    for (const struct sp_contract * const * table = sp_contract_tables; *table; table++) {
        for (const struct sp_contract * row = *table; row->function; row++) {
            // Of two contracts for one function, the first is for the older ggml, and reads fewer arguments.
            if (row->signature[0] == 'c' && (row == *table || strcmp(row[-1].function, row->function) != 0)) {
                printf("SP_CONSTRUCTOR(ggml_%s, \"%s\")\n", row->function, row->signature);
                printf("SP_CONSTRUCTOR(ggml_%s_inplace, \"%s\")\n", row->function, row->signature);
            }
        }
    }
    return fflush(stdout) != 0;
}
