#pragma once

#include "common/gpu.h"

// Adds a check that main runs.
bool Register(int (*check)());
