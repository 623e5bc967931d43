#pragma once

#include "cli/grammar.h"

#include <stdio.h>

void sp_help_print(FILE * stream);
void sp_help_print_command(enum sp_command_name command, FILE * stream);
