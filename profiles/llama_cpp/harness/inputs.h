// Watches how the inputs of each graph are set.
#pragma once

// From now on each input has an allocation of its own, and each allocation a guard.
void watch_inputs();
