// The GPUs that a command line may name. They exist only while it is parsed.
#pragma once

void show_cards(bool are_there);
