// The entries of `assume` and `cuts`: what a proof takes on the user's word. Each function adds one to its list.
#pragma once

#include "analyzer/config/document.h"
#include "analyzer/instrument/assumption.h"
#include "analyzer/instrument/cut.h"

void sp_assumption_read(struct sp_document * document, const yaml_node_t * node, struct sp_assumptions * assumptions);
void sp_cut_read(struct sp_document * document, const yaml_node_t * node, struct sp_cuts * cuts);
