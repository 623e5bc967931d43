// Only a model from a file is checked.
#include "../architectures.h"

#include "../needs.h"

std::vector<const char *> architecture_names() {
    lack("list the architectures, though --model may work,", SP_COMPILE_ERROR);
}
