// The entries of `models`, which describe a profile's synthetic models. Its harness gets each as an argument.
#pragma once

#include "analyzer/config/document.h"

// Lines of the form field=value, or keys.NAME=value. A list is written [a,b].
const char * sp_model_entry_read(struct sp_document * document, const yaml_node_t * node, const char * folder);
