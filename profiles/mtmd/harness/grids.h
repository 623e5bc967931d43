#pragma once

// From here on a trace takes each of a model's resolutions in turn for the best one.
void try_every_grid();
